"""Every act of an editor leaves the concepts that it changed in the history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from django.db.models import F

from termbank.concepts import proposing, rules, storage
from termbank.formats.terms.records import ConceptRecord
from termbank.models import Concept, ConceptChange, User


@contextmanager
def recorded(concept_ids: Collection[int], user: User | None, action: str) -> Iterator[dict[int, ConceptRecord]]:
    """Yields the concepts as they are, and afterwards records those that differ. The caller holds `writing()`.

    A concept that a link or a file made has no history until its first change, which also records its origin.
    """
    before = storage.load(concept_ids)
    yield before
    after = {pk: record for pk, record in storage.load(before).items() if record != before[pk]}
    known = set(ConceptChange.objects.filter(concept__in=list(after)).values_list("concept", flat=True))
    append({pk: before[pk] for pk in after if pk not in known}, None, ConceptChange.Action.ORIGIN)
    append(after, user, action)
    Concept.stored.filter(pk__in=list(after)).update(version=F("version") + 1, automatic=False)
    storage.note_changed(
        (term.language, term.text)
        for pk, record in after.items()
        if _for_suggestions(record) != _for_suggestions(before[pk])
        for term in (*before[pk].terms, *record.terms)
    )
    proposing.follow_couples(
        {couple for pk, record in after.items() for couple in rules.couples_of(before[pk]) - rules.couples_of(record)}
    )


def append(records: Mapping[int, ConceptRecord], user: User | None, action: str) -> None:
    ConceptChange.objects.bulk_create(
        ConceptChange(concept_id=pk, user=user, action=action, record=record.to_json())
        for pk, record in records.items()
    )


def versions(concept_ids: Collection[int]) -> dict[int, list[ConceptRecord]]:
    found: dict[int, list[ConceptRecord]] = defaultdict(list)
    for pk, record in ConceptChange.objects.filter(concept__in=concept_ids).values_list("concept", "record"):
        found[pk].append(ConceptRecord.from_json(record))
    return found


def _for_suggestions(record: ConceptRecord) -> object:
    return record.state, record.everyday, record.categories[:1], [term.text for term in record.terms]
