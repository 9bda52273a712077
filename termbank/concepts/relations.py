"""Broader, narrower and related concepts. Whoever changes them holds `writing()`."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcgnn.core.errors import InputError
from termbank.concepts import storage
from termbank.formats.terms.records import BROADER, NARROWER, RELATED, RELATIONS, ConceptRecord
from termbank.models import Concept, Relation

LABELS = {BROADER: gettext_lazy("broader"), NARROWER: gettext_lazy("narrower"), RELATED: gettext_lazy("related")}


@dataclass(frozen=True)
class Related:
    kind: str
    concept_id: int
    other: ConceptRecord

    @property
    def label(self) -> str:
        return str(LABELS[self.kind])


def of(record: ConceptRecord) -> list[Related]:
    ids = ids_of(uid for _kind, uid in record.relations)
    others = storage.load(ids.values())
    return [Related(kind, ids[uid], others[ids[uid]]) for kind, uid in record.relations if uid in ids]


def ids_of(uids: Iterable[str]) -> dict[str, int]:
    """A concept that was merged away answers with the one that took it in."""
    rows = Concept.stored.filter(uid__in=set(uids)).values_list("uid", "pk", "merged_into")
    return {uid: merged_into or pk for uid, pk, merged_into in rows}


def neighbours(concept_id: int) -> set[int]:
    return {pk for ends in _of(concept_id).values_list("concept", "target") for pk in ends} - {concept_id}


def clear(concept_id: int) -> None:
    _of(concept_id).delete()


def add(concept_id: int, kind: str, other_id: int) -> None:
    """`kind` says what the other concept is to this one."""
    if kind not in RELATIONS:
        raise InputError(_("There is no relation “%(name)s”.") % {"name": kind})
    if concept_id == other_id:
        raise InputError(_("A concept cannot be related to itself."))
    if other_id in neighbours(concept_id):
        raise InputError(_("Two concepts can be related in one way only."))
    low, high = (other_id, concept_id) if kind == NARROWER else (concept_id, other_id)
    if kind != RELATED and low in _above(high):
        raise InputError(_("A concept cannot be both broader and narrower than another."))
    Relation.objects.create(concept_id=low, target_id=high, broader=kind != RELATED)


def _of(concept_id: int) -> QuerySet[Relation]:
    return Relation.objects.filter(Q(concept=concept_id) | Q(target=concept_id))


def _above(concept_id: int) -> set[int]:
    found: set[int] = set()
    level = {concept_id}
    while level:
        level = set(Relation.objects.filter(concept__in=level, broader=True).values_list("target", flat=True)) - found
        found |= level
    return found
