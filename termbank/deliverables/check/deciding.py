"""Deciding a finding. A decision replaces the one before it, so sending it twice is safe and an empty one undoes."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import F
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Side
from termbank.concepts import editing, rules, storage
from termbank.deliverables.check import freshness
from termbank.formats.terms.records import ADMITTED, DEPRECATED, PREFERRED, TermRecord
from termbank.keys import term_key
from termbank.models import Concept, Role, User
from termbank.models.deliverables import Check, Rendering, Ruling
from termbank.people import access

Action = Ruling.Action
Change = Sequence[str]  # a term's text, its old status and its new one; the old is empty if the term was added

_STATUSES: dict[str, str] = {Action.REPLACE: DEPRECATED, Action.ADOPT: PREFERRED, Action.ALLOW: ADMITTED}


def decide(corpus_id: int, finding_id: int, user: User, action: str, comment: str = "") -> None:
    access.get_corpus(user, corpus_id, Role.CURATOR)
    comment = rules.text(comment)
    with storage.writing():
        row = get_object_or_404(Rendering.objects.select_related("concept"), corpus=corpus_id, pk=finding_id)
        if action in (Action.ADOPT, Action.ALLOW) and not row.text:
            raise InputError(_("No rendering was found here, so there is none to use or allow."))
        ruling = Ruling.objects.filter(rendering=row).first() or Ruling(corpus_id=corpus_id, rendering=row)
        if action != ruling.action:
            _change_concept(row, ruling, action, user)
        ruling.action, ruling.comment, ruling.author, ruling.changed = action, comment, user, timezone.now()
        if action or comment:
            ruling.save()
        elif ruling.pk:
            ruling.delete()


def _change_concept(row: Rendering, ruling: Ruling, action: str, user: User) -> None:
    concept = Concept.objects.filter(pk=row.concept.merged_into_id or row.concept_id)
    pk, version = concept.values_list("pk", "version").get()
    side: Side = "zh" if row.language == "zh" else "en"
    record = editing.get(pk)
    terms = _undone(record.terms_in(side), ruling.changes)
    ruling.changes = _changes(terms, side, row.text, action)
    former = [term_key(side, text) for text, old, _new in ruling.changes if old == PREFERRED]
    ruling.displaced = Rendering.objects.filter(
        corpus=row.corpus_id, concept=row.concept_id, language=side, key__in=former
    ).first()
    statuses = {text: new for text, _old, new in ruling.changes}
    terms = [replace(term, status=statuses.get(term.text, term.status)) for term in terms]
    terms += [TermRecord(side, text, new) for text, old, new in ruling.changes if not old]
    if set(terms) != set(record.terms_in(side)):
        before = freshness.terms_basis(concept)
        others = [term for term in record.terms if term.language != side]
        editing.update(pk, replace(record, terms=(*others, *terms)), user, version=version)
        Check.objects.filter(pk=row.corpus_id).update(basis=F("basis") + freshness.terms_basis(concept) - before)


def _changes(terms: Sequence[TermRecord], side: Side, text: str, action: str) -> list[Change]:
    if not (text and (status := _STATUSES.get(action))):
        return []
    same = [term for term in terms if term_key(side, term.text) == term_key(side, text)]
    if any(term.status == PREFERRED for term in same):
        if action == Action.REPLACE:
            raise InputError(_("“%(term)s” has become the glossary's rendering. Reload the page.") % {"term": text})
        return []
    changed = same[:1] if action == Action.ADOPT else same
    changes: list[Change] = [(term.text, term.status, status) for term in changed if term.status != status]
    changes += [] if same else [(text, "", status)]
    if action == Action.ADOPT:
        changes += [(term.text, PREFERRED, DEPRECATED) for term in terms if term.status == PREFERRED]
    return changes


def _undone(terms: Sequence[TermRecord], changes: Sequence[Change]) -> list[TermRecord]:
    """Once someone has changed one of the terms again, all stay as they are."""
    if not {(text, new) for text, _old, new in changes} <= {(term.text, term.status) for term in terms}:
        return list(terms)
    earlier = {text: old for text, old, _new in changes}
    restored = (replace(term, status=earlier.get(term.text, term.status)) for term in terms)
    return [term for term in restored if term.status]
