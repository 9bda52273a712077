"""Every act of an editor leaves the concepts that it changed in the history."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from django.db.models import F, Max

from termbank.concepts import proposing, rules, storage
from termbank.db.bulk import chunks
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
    if not after:
        return
    _catch_up({pk: before[pk] for pk in after})
    append(after, user, action)
    touch(after)
    storage.note_changed(
        (term.language, term.text)
        for pk, record in after.items()
        if _for_suggestions(record) != _for_suggestions(before[pk])
        for term in (*before[pk].terms, *record.terms)
    )
    proposing.follow_couples(
        {
            couple
            for pk, record in after.items()
            if record.terms != before[pk].terms
            for couple in rules.couples_of(before[pk]) - rules.couples_of(record)
        }
    )


def touch(concept_ids: Iterable[int]) -> None:
    """Count a change without recording it, as for the far end of a relation.

    A record lists all of a concept's relations, so a row for each of its children would grow with their square.
    """
    for some in chunks(concept_ids, 2000):
        Concept.stored.filter(pk__in=some).update(version=F("version") + 1, automatic=False)


def append(records: Mapping[int, ConceptRecord], user: User | None, action: str) -> None:
    ConceptChange.objects.bulk_create(
        ConceptChange(concept_id=pk, user=user, action=action, record=record.to_json())
        for pk, record in records.items()
    )


def _catch_up(records: Mapping[int, ConceptRecord]) -> None:
    """Record what the history lacks of these versions, so that the change to come can be undone."""
    newest = ConceptChange.objects.filter(concept__in=list(records)).values("concept").annotate(last=Max("pk"))
    rows = ConceptChange.objects.filter(pk__in=newest.values("last")).values_list("concept", "record__relations")
    known = {pk: tuple(map(tuple, relations)) for pk, relations in rows}
    append({pk: record for pk, record in records.items() if pk not in known}, None, ConceptChange.Action.ORIGIN)
    behind = {pk: records[pk] for pk, relations in known.items() if relations != records[pk].relations}
    append(behind, None, ConceptChange.Action.RELATE)


def _for_suggestions(record: ConceptRecord) -> object:
    return record.state, record.everyday, record.categories[:1], [term.text for term in record.terms]
