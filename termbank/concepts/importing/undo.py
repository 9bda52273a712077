"""Undoing the import of a glossary. Whatever an editor did since stays, and so does what another import supplied."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.progress import Progress, silent
from termbank import suggestions, taxonomy
from termbank.concepts import history, kinds, proposing, relations, rules, storage
from termbank.concepts.importing import jobs, linking, parts, supplies
from termbank.concepts.importing.linking import Tie
from termbank.db.transactions import in_turns
from termbank.formats.terms.records import RELATED
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Concept, ConceptChange, ConceptComment, Job, Relation, User
from termbank.models.glossary_files import SuppliedRelation, Supply, TermImport
from termbank.models.termbase import Acceptance
from termbank.people import access, audit


@dataclass(frozen=True)
class Effect:
    """What an undo would do. The first three share out the concepts that the import made."""

    removed: QuerySet[Concept]
    edited: QuerySet[Concept]
    supplied: QuerySet[Concept]
    changed: QuerySet[Concept]


def effect(batch: TermImport) -> Effect:
    own = batch.supplies.all()
    concepts = Concept.objects.order_by("sort_key", "pk")
    made = concepts.filter(pk__in=own.filter(before__isnull=True).values("concept"))
    others = Exists(Supply.objects.filter(concept=OuterRef("pk")).exclude(term_import=batch))
    changed = concepts.filter(pk__in=own.filter(after__isnull=False).values("concept"))
    untouched = made.exclude(_worked_on())
    return Effect(untouched.exclude(others), made.filter(_worked_on()), untouched.filter(others), changed)


def start(batch: TermImport, user: User) -> Job:
    access.require_editor(user)
    if batch.undone:
        raise UserError(_("This import has been undone already."))
    return queue.enqueue(kinds.UNDO_IMPORT, {"term_import": batch.pk}, user=user, lock=jobs.LOCK)


def run_undo(run: Run, term_import: int) -> Outcome:
    try:
        message = undo(TermImport.objects.get(pk=term_import), run.job.user, run.progress)
    finally:
        suggestions.request_update(run.job.user)
    return Outcome(message, {"url": reverse("termbase")})


def undo(batch: TermImport, user: User | None, progress: Progress = silent) -> str:
    """Each turn forgets the supplies that it has dealt with, so an undo that is cut off goes on where it was."""
    planned = effect(batch)
    going, edited = (set(found.values_list("pk", flat=True)) for found in (planned.removed, planned.edited))
    rows = batch.relations.order_by("removed", "pk").values_list("concept", "kind", "other", "removed")
    for ties in in_turns([Tie(*row) for row in rows], progress, gettext_noop("Relating")):
        with linking.changing(ties, going, user):
            _untie(ties, batch, going, edited)
    concept_ids = list(batch.supplies.order_by("concept").values_list("concept", flat=True).distinct())
    counts = {"removed": 0, "changed": 0, "kept": len(edited) + planned.supplied.count()}
    for chunk in in_turns(concept_ids, progress, gettext_noop("Undoing")):
        with storage.writing():
            removed, changed = _take_back(chunk, batch, user)
        counts["removed"] += removed
        counts["changed"] += changed
    proposing.withdraw_unfounded()
    TermImport.objects.filter(pk=batch.pk).update(undone=True)
    audit.record(user, "terms.undo", batch.name, **counts)
    return _("Concepts removed: %(removed)d. Changed back: %(changed)d. Kept: %(kept)d.") % counts


def _worked_on() -> Q:
    """For a query on concepts: those that an editor has changed, discussed, accepted, merged into or related."""
    concept = OuterRef("pk")
    ends = {"concept": OuterRef("concept"), "other": OuterRef("target")}
    turned = {"concept": OuterRef("target"), "other": OuterRef("concept")}
    by_hand = Relation.objects.filter(
        ~Exists(SuppliedRelation.objects.filter(**ends)), ~Exists(SuppliedRelation.objects.filter(**turned))
    )
    return Q(
        Exists(ConceptChange.objects.filter(concept=concept).exclude(action__in=parts.NOT_BY_EDITORS))
        | Exists(ConceptComment.objects.filter(concept=concept))
        | Exists(Acceptance.objects.filter(concept=concept))
        | Exists(by_hand.filter(concept=concept))
        | Exists(by_hand.filter(target=concept))
    ) | Q(pk__in=Concept.stored.exclude(merged_into=None).values("merged_into"))


def _untie(ties: list[Tie], batch: TermImport, going: Collection[int], edited: Collection[int]) -> None:
    for tie in ties:
        batch.relations.filter(tie.supply, removed=tie.removed).delete()
        ends = {tie.concept, tie.other}
        stays_whole = any(pk in edited for pk in ends) and not any(pk in going for pk in ends)
        if tie.removed and Concept.objects.filter(pk__in=ends).count() == len(ends):
            with suppress(InputError):  # an editor has related them otherwise since
                relations.add(tie.concept, tie.kind, tie.other)
        elif not (tie.removed or stays_whole or SuppliedRelation.objects.filter(tie.supply, removed=False).exists()):
            Relation.objects.filter(tie.relation, broader=tie.kind != RELATED).delete()


def _take_back(concept_ids: list[int], batch: TermImport, user: User | None) -> tuple[int, int]:
    """Returns how many concepts were removed, and how many changed."""
    in_use = Concept.objects.filter(pk__in=concept_ids)
    now = storage.load(in_use.values_list("pk", flat=True))
    touched = set(in_use.filter(_worked_on()).values_list("pk", flat=True))
    chains, categories = supplies.of(now), taxonomy.load()
    left = {pk: supplies.without(batch, chains[pk], now[pk], categories, is_touched=pk in touched) for pk in now}
    gone = [pk for pk, one in left.items() if one.record is None]
    changed = {}
    for pk, one in left.items():
        if one.record and one.record != replace(now[pk], relations=()):
            with suppress(InputError):  # an editor has deleted all the terms that it had before
                changed[pk] = rules.checked(one.record, categories)
    batch.supplies.filter(concept__in=concept_ids).delete()
    supplies.rewrite({pk: step for one in left.values() for pk, step in one.steps.items()})
    with history.recorded(changed, user, ConceptChange.Action.IMPORT):
        storage.overwrite(changed)
    Concept.objects.filter(pk__in=[pk for pk, one in left.items() if one.is_automatic]).update(automatic=True)
    storage.remove(gone)
    proposing.follow_couples({couple for pk in gone for couple in rules.couples_of(now[pk])})
    return len(gone), len(changed)
