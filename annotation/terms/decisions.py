"""Accepting a row of the Terms page, rejecting a term pair, and taking either back. Each is safe to repeat."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from annotation.models import Batch
from annotation.terms import batches
from annotation.terms.grouping import is_abbreviation
from annotation.terms.occurrences import Term
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, State
from termbank import suggestions
from termbank.concepts import accepting, storage
from termbank.corpus import revisions
from termbank.db.transactions import in_turns
from termbank.formats.terms.records import ABBREVIATION, TermRecord
from termbank.keys import term_key
from termbank.models import Candidate, Concept, Link, Pair, Role, User
from termbank.models.decisions import Decision, Verdict
from termbank.people import access

Keys = tuple[str, str]  # of a Chinese and an English term; one may be empty
Kind = Verdict.Kind


def keys_of(zh: str, en: str) -> Keys:
    return term_key("zh", zh), term_key("en", en)


def verdicts_in(corpus_id: int | None) -> QuerySet[Verdict]:
    return Verdict.objects.filter(Q(corpus=None) | Q(corpus=corpus_id))


def terms_of(decision: Decision) -> list[TermRecord]:
    heads = [TermRecord("zh", decision.zh), TermRecord("en", decision.en)]
    others = [TermRecord(term["side"], term["text"], kind=term["kind"]) for term in decision.others]
    return [
        replace(term, kind=ABBREVIATION) if is_abbreviation(term.text) else term for term in heads + others if term.text
    ]


def accept(decision: Decision, offered: Collection[Keys] = (), unticked: batches.Places | None = None) -> Decision:
    """Its terms become one concept of the corpus. Those of the `offered` pairs that they do not make are left out.

    `unticked` are places where the words are not the term. They are rejected in their sentences.
    """
    assert decision.corpus_id
    batches.check(decision.corpus_id, unticked or {})
    terms = terms_of(decision)
    zh, en = ({"", *(term_key(side, term.text) for term in terms if term.language == side)} for side in SIDES)
    accepted = set(product(zh, en)) - {("", "")}
    with storage.writing():
        if (stored := _stored(decision)) is None:
            decision.act = accepting.accept(decision.corpus_id, terms, decision.author, decision.category).act
            stored = _store(decision, Kind.ACCEPTED, accepted, decision.corpus_id)
            _store(decision, Kind.LEFT_OUT, set(offered) - accepted, decision.corpus_id)
    if not stored.undone:
        _suggest_again(stored, _rejected_among(accepted, stored.corpus_id))
        if unticked:
            names = {"corpus_id": stored.corpus_id, "author": stored.author, "zh": stored.zh, "en": stored.en}
            batches.apply(Batch(id=_places_id(stored), action=Batch.Action.REJECT, **names), unticked)
    return stored


def reject(decision: Decision) -> Decision:
    """It holds in every corpus, unless a reviewer rejects what a curator has approved: then only in their own."""
    assert decision.corpus_id
    keys = keys_of(decision.zh, decision.en)
    curates = (access.role_in(decision.author, decision.corpus_id) or Role.VIEWER) >= Role.CURATOR
    with storage.writing():
        if (stored := _stored(decision)) is None:
            standing = verdicts_in(decision.corpus_id).filter(zh_key=keys[0], en_key=keys[1])
            if all(keys) and (other := standing.filter(kind=Kind.ACCEPTED).first()):
                cause = _("%(name)s has accepted it for this corpus. Take that back first.")
                raise InputError(cause % {"name": other.decision.author})
            only_here = not curates and _holders(keys).filter(state=Concept.State.APPROVED).exists()
            new = [] if standing.filter(kind=Kind.REJECTED).exists() else [keys]
            stored = _store(decision, Kind.REJECTED, new, decision.corpus_id if only_here else None)
    _reindex(Pair.objects.filter(pk__in=_suggested(keys).values("pair")))
    return stored


def apply_batch(batch: Batch, places: batches.Places, in_view: int | None = None) -> Batch:
    """A batch that rejects all there is of a term pair rejects the pair itself. `in_view` is decided by hand."""
    batch = batches.apply(batch, places)
    keys = keys_of(batch.zh, batch.en)
    if batch.action == Batch.Action.REJECT and batch.pairs and not (batch.unticked or batch.undone):
        still_open = _suggested(keys).filter(pair__corpus=batch.corpus_id).exclude(pair=in_view or 0)
        confirmed = Link.objects.filter(zh_key=keys[0], en_key=keys[1])
        accepted = verdicts_in(batch.corpus_id).filter(kind=Kind.ACCEPTED, zh_key=keys[0], en_key=keys[1])
        if not any(found.exists() for found in (still_open, confirmed, accepted, _holders(keys))):
            names = {"corpus_id": batch.corpus_id, "author": batch.author, "zh": batch.zh, "en": batch.en}
            decision = reject(Decision(change_set=batch.id, action=Decision.Action.REJECT, **names))
            if Batch.objects.filter(pk=batch.pk, undone=True).exists():  # an undo came in between
                _erase(decision, batch.author)
    return batch


def undo_batch(user: User, batch: Batch) -> Batch:
    batch = batches.undo(user, batch)
    if decision := Decision.objects.filter(change_set=batch.id, corpus=batch.corpus_id).first():
        _erase(decision, user)
    return batch


def take_back(user: User, corpus_id: int, change_set: uuid.UUID) -> None:
    """Its author or a curator may. A rejection can be taken back in any corpus, since it holds in all."""
    within_reach = Q(corpus=corpus_id) | Q(verdicts__corpus=None, action=Decision.Action.REJECT)
    if (decision := Decision.objects.filter(within_reach, change_set=change_set).first()) is None:
        raise Http404
    access.require(user, corpus_id, Role.REVIEWER if decision.author_id == user.pk else Role.CURATOR)
    _erase(decision, user)
    for batch in Batch.objects.filter(pk__in=[change_set, _places_id(decision)], author=decision.author_id):
        if (access.role_in(user, batch.corpus_id) or 0) >= (Role.REVIEWER if batch.author == user else Role.CURATOR):
            batches.undo(user, batch)


def _erase(decision: Decision, user: User) -> None:
    verdicts = Verdict.objects.filter(decision=decision)
    touched = _rejected_among(set(verdicts.values_list("zh_key", "en_key")), decision.corpus_id)
    with transaction.atomic():
        if decision.act:
            accepting.take_back(decision.act, user)
        verdicts.delete()
        Decision.objects.filter(pk=decision.pk).update(undone=True)
    # A rejection's pair is known without its verdict, so a second call finishes what an interrupted one began.
    _suggest_again(decision, touched if decision.act else {keys_of(decision.zh, decision.en)})


def _stored(decision: Decision) -> Decision | None:
    stored = Decision.objects.filter(change_set=decision.change_set).first()
    fields = ("corpus_id", "author_id", "action", "zh", "en")
    if stored and any(getattr(stored, field) != getattr(decision, field) for field in fields):
        raise InputError(_("This id belongs to another decision."))
    return stored


def _store(decision: Decision, kind: str, pairs: Iterable[Keys], corpus_id: int | None) -> Decision:
    if not decision.pk:
        decision.save()
    Verdict.objects.bulk_create(
        Verdict(decision=decision, corpus_id=corpus_id, kind=kind, zh_key=zh, en_key=en) for zh, en in pairs
    )
    return decision


def _rejected_among(pairs: set[Keys], corpus_id: int | None) -> set[Keys]:
    rejected = verdicts_in(corpus_id).filter(kind=Kind.REJECTED, zh_key__in={zh for zh, _en in pairs})
    return pairs & set(rejected.values_list("zh_key", "en_key"))


def _suggest_again(decision: Decision, pairs: Collection[Keys]) -> None:
    """Bring the query tables in line for sentences that hold these term pairs, whose rejection came or went."""
    texts = {(term.language, term_key(term.language, term.text)): term.text for term in terms_of(decision)}
    for zh, en in pairs:
        term = Term(texts.get(("zh", zh), zh), texts.get(("en", en), en))
        _reindex(term.among(Pair.objects.exclude(state=State.REVIEWED)))


def _reindex(pairs: QuerySet[Pair]) -> None:
    for pair_ids in in_turns(list(pairs.values_list("pk", flat=True))):
        with transaction.atomic():
            suggestions.reindex(revisions.locked(pair_ids))


def _suggested(keys: Keys) -> QuerySet[Candidate]:
    return Candidate.objects.filter(zh_key=keys[0], en_key=keys[1])


def _holders(keys: Keys) -> QuerySet[Concept]:
    concepts = Concept.objects.all()
    for side, key in zip(SIDES, keys, strict=True):
        concepts = concepts.filter(terms__language=side, terms__key=key) if key else concepts
    return concepts


def _places_id(decision: Decision) -> uuid.UUID:
    return uuid.uuid5(decision.change_set, "places")
