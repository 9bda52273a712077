"""Broader, narrower and related concepts. Whoever changes them holds `writing()`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcgnn.core.errors import InputError
from termbank.concepts import storage
from termbank.db.bulk import chunks
from termbank.formats.terms.records import BROADER, NARROWER, RELATED, RELATIONS, ConceptRecord
from termbank.models import Concept, Relation

LABELS = {BROADER: gettext_lazy("broader"), NARROWER: gettext_lazy("narrower"), RELATED: gettext_lazy("related")}

End = tuple[str, int]  # what the other concept is to this one, and its id


@dataclass(frozen=True)
class Related:
    kind: str
    concept_id: int
    uid: str
    title: str

    @property
    def label(self) -> str:
        return str(LABELS[self.kind])


def of(record: ConceptRecord) -> list[Related]:
    """In the order of their kinds, and then of their titles."""
    ids = ids_of(uid for _kind, uid in record.relations)
    others = storage.load_terms(ids.values())
    found = [Related(kind, ids[uid], uid, others[ids[uid]].title) for kind, uid in record.relations if uid in ids]
    return sorted(found, key=lambda one: (one.kind, one.title))


def ids_of(uids: Iterable[str]) -> dict[str, int]:
    """A concept that was merged away answers with the one that took it in."""
    return {
        uid: merged_into or pk
        for some in chunks(set(uids), 5000)
        for uid, pk, merged_into in Concept.stored.filter(uid__in=some).values_list("uid", "pk", "merged_into")
    }


def neighbours(concept_id: int) -> set[int]:
    return {other for _kind, other in _ends(concept_id)}


def replace_all(concept_id: int, wanted: Collection[End]) -> set[int]:
    """Give a concept exactly these relations. Returns the concepts at the far end of those that changed."""
    had = _ends(concept_id)
    gone = had.keys() - set(wanted)
    for some in chunks(had[end] for end in gone):
        Relation.objects.filter(pk__in=some).delete()
    new = [end for end in wanted if end not in had]
    for error in add_all(concept_id, new):
        raise error
    return {other for _kind, other in (*gone, *new)}


def add(concept_id: int, kind: str, other_id: int) -> None:
    for error in add_all(concept_id, [(kind, other_id)]):
        raise error


def add_all(concept_id: int, wanted: Collection[End]) -> list[InputError]:
    """Add those that are allowed, and say why each of the rest is not."""
    refused = [
        InputError(_("There is no relation “%(name)s”.") % {"name": kind})
        for kind, _other in wanted
        if kind not in RELATIONS
    ]
    taken = neighbours(concept_id) if wanted else set()
    for kind in RELATIONS:
        others = [other for one, other in wanted if one == kind]
        circular = _reached(concept_id, upward=kind == NARROWER) if others and kind != RELATED else set()
        rows = []
        for other in others:
            if other == concept_id:
                refused.append(InputError(_("A concept cannot be related to itself.")))
            elif other in taken:
                refused.append(InputError(_("Two concepts can be related in one way only.")))
            elif other in circular:
                refused.append(InputError(_("A concept cannot be both broader and narrower than another.")))
            else:
                taken.add(other)
                low, high = (other, concept_id) if kind == NARROWER else (concept_id, other)
                rows.append(Relation(concept_id=low, target_id=high, broader=kind != RELATED))
        Relation.objects.bulk_create(rows)
    return refused


def _of(concept_id: int) -> QuerySet[Relation]:
    return Relation.objects.filter(Q(concept=concept_id) | Q(target=concept_id))


def _ends(concept_id: int) -> dict[End, int]:
    """Each with the id of its row."""
    return {
        ((BROADER if broader else RELATED, high) if low == concept_id else (NARROWER if broader else RELATED, low)): pk
        for pk, low, high, broader in _of(concept_id).values_list("pk", "concept", "target", "broader")
    }


def _reached(concept_id: int, *, upward: bool) -> set[int]:
    """All the concepts above this one, or all below it."""
    start, end = ("concept", "target") if upward else ("target", "concept")
    steps = Relation.objects.filter(broader=True).values_list(end, flat=True)
    found: set[int] = set()
    level = {concept_id}
    while level:
        level = {pk for some in chunks(level, 5000) for pk in steps.filter(**{f"{start}__in": some})} - found
        found |= level
    return found
