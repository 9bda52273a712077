"""The relations that a file states, stored after its concepts."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.progress import Progress
from termbank.concepts import history, relations, storage
from termbank.concepts.importing import parts
from termbank.db.bulk import chunks
from termbank.db.transactions import in_turns
from termbank.formats.notes import Notes
from termbank.formats.terms.records import BROADER, NARROWER, RELATED
from termbank.models import Concept, ConceptChange, Relation, User
from termbank.models.glossary_files import SuppliedRelation, TermImport


@dataclass(frozen=True)
class Stated:
    """What an entry says of another concept, by its uid. An edit that is applied `overrules` editors."""

    concept: int
    kind: str
    uid: str
    place: str
    removed: bool = False
    overrules: bool = False


@dataclass(frozen=True)
class Tie:
    """`kind` says what `other` is to `concept`."""

    concept: int
    kind: str
    other: int
    removed: bool = False
    overrules: bool = False
    place: str = ""

    @property
    def relation(self) -> Q:
        return Q(concept=self.concept, target=self.other) | Q(concept=self.other, target=self.concept)

    @property
    def supply(self) -> Q:
        return Q(concept=self.concept, other=self.other) | Q(concept=self.other, other=self.concept)


def resolved(stated: Sequence[Stated], ids: dict[str, int], notes: Notes) -> list[Tie]:
    """`ids` are those that the file's uids turned out to be. Each relation comes once, and removals first."""
    for uids in chunks({one.uid for one in stated} - ids.keys(), 2000):
        ids = relations.ids_of(uids) | ids
    unsure = {(one.concept, one.kind) for one in stated if one.uid not in ids}
    ties: dict[tuple[frozenset[int], bool], Tie] = {}
    for one in stated:
        if one.uid not in ids:
            notes.add(_("Relations left out: %(cause)s") % {"cause": _("the other concept is not known")}, one.place)
        elif not (one.removed and (one.concept, one.kind) in unsure):
            tie = Tie(one.concept, one.kind, ids[one.uid], one.removed, one.overrules, one.place)
            if tie.kind == NARROWER:
                tie = replace(tie, concept=tie.other, kind=BROADER, other=tie.concept)
            ties.setdefault((frozenset((tie.concept, tie.other)), tie.removed), tie)
    return sorted(ties.values(), key=lambda tie: not tie.removed)


def store(ties: Sequence[Tie], batch: TermImport, made: Collection[int], notes: Notes, progress: Progress) -> None:
    """`made` are the concepts that this import made, which need no history yet."""

    def write(step: list[Tie]) -> None:
        ends = {pk for tie in step for pk in (tie.concept, tie.other)}
        uids = dict(Concept.stored.filter(pk__in=ends).values_list("pk", "uid"))
        edits = parts.edits([tie.concept for tie in step if tie.concept not in made])
        for tie in (tie for tie in step if tie.concept in uids and tie.other in uids):
            dropped = {
                uid for edit in edits[tie.concept] for _kind, uid in {*edit.before.relations} - {*edit.after.relations}
            }
            try:
                if _stored(tie, was_dropped=uids[tie.other] in dropped):
                    batch.relations.create(
                        concept_id=tie.concept, other_id=tie.other, kind=tie.kind, removed=tie.removed
                    )
            except InputError as error:
                notes.add(_("Relations left out: %(cause)s") % {"cause": error.cause.rstrip(".。")}, tie.place)

    in_recorded_turns(ties, write, made, batch.user, progress)


def in_recorded_turns(
    ties: Sequence[Tie],
    write: Callable[[list[Tie]], None],
    silent: Collection[int],
    user: User | None,
    progress: Progress,
) -> None:
    """A version holds all of a concept's relations, so one with many enters the history at its first and last turn."""

    def ends(some: Sequence[Tie]) -> Counter[int]:
        return Counter(pk for tie in some for pk in (tie.concept, tie.other) if pk not in silent)

    total, done = ends(ties), Counter[int]()
    for step in in_turns(ties, progress, gettext_noop("Relating")):
        now = ends(step)
        due = {pk for pk, count in now.items() if done[pk] in (0, total[pk] - count)}
        with storage.writing(), history.recorded(due, user, ConceptChange.Action.IMPORT):
            write(step)
            Concept.stored.filter(pk__in=now.keys() - due).update(version=F("version") + 1)
        done.update(now)


def _stored(tie: Tie, *, was_dropped: bool) -> bool:
    """Whether the import has a share in the outcome."""
    existing = Relation.objects.filter(tie.relation)
    if tie.removed:
        return bool(existing.filter(broader=tie.kind != RELATED).delete()[0])
    if existing.exists():
        return SuppliedRelation.objects.filter(tie.supply, removed=False).exists()
    if was_dropped and not tie.overrules:
        return False
    relations.add(tie.concept, tie.kind, tie.other)
    return True
