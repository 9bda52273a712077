"""The relations that a file states, stored after its concepts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.progress import Progress
from termbank.concepts import history, relations, storage
from termbank.concepts.importing import parts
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
    ids = relations.ids_of({one.uid for one in stated} - ids.keys()) | ids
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
    for step in in_turns(ties, progress, gettext_noop("Relating")):
        with changing(step, made, batch.user):
            ends = {pk for tie in step for pk in (tie.concept, tie.other)}
            uids = dict(Concept.objects.filter(pk__in=ends).values_list("pk", "uid"))
            dropped = {
                (pk, uid)
                for pk, edits in parts.edits([pk for pk in ends if pk not in made]).items()
                for edit in edits
                for _kind, uid in {*edit.overruled.relations} - {*edit.after.relations}
            }
            for tie in (tie for tie in step if tie.concept in uids and tie.other in uids):
                was_dropped = bool({(tie.concept, uids[tie.other]), (tie.other, uids[tie.concept])} & dropped)
                try:
                    if _stored(tie, was_dropped=was_dropped):
                        ids = {"concept_id": tie.concept, "other_id": tie.other}
                        batch.relations.create(**ids, kind=tie.kind, removed=tie.removed)
                except InputError as error:
                    notes.add(_("Relations left out: %(cause)s") % {"cause": error.cause.rstrip(".。")}, tie.place)


@contextmanager
def changing(ties: Sequence[Tie], silent: Collection[int], user: User | None) -> Iterator[None]:
    """One turn. A version lists all of a concept's relations, so only a narrower concept gets a new one."""
    ends = {pk for tie in ties for pk in (tie.concept, tie.other) if pk not in silent}
    narrower = {tie.concept for tie in ties if tie.kind == BROADER} & ends
    with storage.writing(), history.recorded(narrower, user, ConceptChange.Action.IMPORT):
        before = _relations_of(ties)
        yield
        history.touch({pk for couple in before ^ _relations_of(ties) for pk in couple} & (ends - narrower))


def _relations_of(ties: Sequence[Tie]) -> set[tuple[int, int]]:
    ends = {pk for tie in ties for pk in (tie.concept, tie.other)}
    return set(Relation.objects.filter(concept__in=ends, target__in=ends).values_list("concept", "target"))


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
