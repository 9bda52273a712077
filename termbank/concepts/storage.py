"""Concepts between records and rows. Callers check the rules and hold `writing()`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from operator import attrgetter
from typing import Any, cast

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from mcgnn.core.pairs import Side
from termbank import chinese, taxonomy
from termbank.db import search
from termbank.db.bulk import Rows, chunks, next_ids
from termbank.formats.terms.records import BROADER, NARROWER, RELATED, ConceptRecord, Passage, TermRecord
from termbank.keys import KEY_LENGTH, lead_of, term_key
from termbank.models import ChangedTerm, Classification, Concept, Relation, Term, Termbase
from termbank.models.termbase import new_uid

EVERY_TERM = ("zh", "")
MANY_TERMS = 400  # past this, looking at every pair is quicker than searching for each term

_TERM_FIELDS = [field.name for field in fields(TermRecord)]
_term_values = attrgetter(*_TERM_FIELDS)
_CONCEPT_FIELDS = ["uid", "state", "note", "source", "everyday", "definitions", "contexts", "cited", "no_context"]


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other writer of the termbase runs beside. Lock pairs before it, never inside it."""
    with transaction.atomic():
        _lock()
        yield


def hold() -> None:
    """`writing()` until the caller's own transaction ends. On SQLite, that transaction has the only lock already."""
    if connection.features.has_select_for_update:
        _lock()


def _lock() -> None:
    if not Termbase.objects.select_for_update().values_list("pk"):
        Termbase.objects.select_for_update().get_or_create(pk=1)


def note_changed(terms: Iterable[tuple[str, str]]) -> None:
    """Remember the (language, text) of terms whose suggestions may now differ."""
    changed = set(terms)
    ChangedTerm.objects.bulk_create(
        ChangedTerm(language=language, text=text)
        for language, text in (changed if len(changed) <= MANY_TERMS else [EVERY_TERM])
    )


def load(concept_ids: Iterable[int]) -> dict[int, ConceptRecord]:
    """The records of those that exist, in the order asked for."""
    records: dict[int, ConceptRecord] = {}
    for ids in chunks(concept_ids, 500):
        records |= _load(ids)
    return records


def load_terms(concept_ids: Iterable[int]) -> dict[int, ConceptRecord]:
    """Records with only what it takes to find them in a text, which load several times as fast."""
    terms: dict[tuple[int, bool], list[TermRecord]] = defaultdict(list)
    for ids in chunks(concept_ids, 5000):
        rows = Term.objects.filter(concept__in=ids).order_by("pk")
        for pk, everyday, language, text in rows.values_list("concept", "concept__everyday", "language", "text"):
            terms[pk, everyday].append(TermRecord(cast(Side, language), text))
    return {pk: ConceptRecord(tuple(own), everyday=everyday) for (pk, everyday), own in terms.items()}


def stream(concepts: QuerySet[Concept]) -> Iterator[tuple[int, ConceptRecord]]:
    for ids in chunks(list(concepts.values_list("pk", flat=True)), 500):
        yield from _load(ids).items()


def insert(records: Sequence[ConceptRecord], *, automatic: bool = False, from_review: bool = False) -> list[int]:
    """Add concepts, without their relations."""
    if not records:
        return []
    added = dict(zip(next_ids(Concept, len(records)), map(completed, records), strict=True))
    rows = [{"id": pk, **_columns(record)} for pk, record in added.items()]
    same = {"automatic": automatic, "from_review": automatic or from_review, "version": 1}
    Rows(Concept, list(rows[0]), (list(row.values()) for row in rows), **same).insert()
    _add_parts(added)
    return list(added)


def overwrite(records: Mapping[int, ConceptRecord]) -> None:
    """Store an editor's versions of concepts, without their relations."""
    records = {pk: completed(record) for pk, record in records.items()}
    for pk, record in records.items():
        Concept.stored.filter(pk=pk).update(**_columns(record), automatic=False)
    Term.objects.filter(concept__in=list(records)).delete()
    Classification.objects.filter(concept__in=list(records)).delete()
    _add_parts(records)


def classify(categories: Mapping[int, Sequence[str]]) -> None:
    """Add concepts' categories. One that was merged away since the caller read it gives way to its successor."""
    current = taxonomy.load().current if categories else {}
    rows = ((pk, code) for pk, codes in categories.items() for code in dict.fromkeys(current[code] for code in codes))
    Rows(Classification, ["concept", "category"], rows).insert()


def remove(concept_ids: Collection[int]) -> None:
    """Delete concepts, with their history and those that were merged into them."""
    if concept_ids:
        note_changed(Term.objects.filter(concept__in=concept_ids).values_list("language", "text"))
        Concept.stored.filter(merged_into__in=concept_ids).delete()
        Concept.stored.filter(pk__in=concept_ids).delete()


def completed(record: ConceptRecord) -> ConceptRecord:
    """With an id, and with pinyin and a traditional form wherever they were left empty."""
    if record.uid and all(term.pinyin and term.traditional for term in record.zh):
        return record
    terms = tuple(
        replace(
            term,
            pinyin=term.pinyin or chinese.pinyin_of(term.text),
            traditional=term.traditional or chinese.traditional_of(term.text),
        )
        if term.language == "zh" and not (term.pinyin and term.traditional)
        else term
        for term in record.terms
    )
    return replace(record, terms=terms, uid=record.uid or new_uid())


def sort_key(record: ConceptRecord) -> str:
    return chinese.sort_key((record.zh[0].pinyin if record.zh else "") or record.title)[:KEY_LENGTH]


def _columns(record: ConceptRecord) -> dict[str, Any]:
    return {
        **{name: getattr(record, name) for name in _CONCEPT_FIELDS},
        "definitions": [asdict(passage) for passage in record.definitions],
        "contexts": [asdict(passage) for passage in record.contexts],
        "sort_key": sort_key(record),
        "search_text": search.concept_text(record.terms),
    }


def _add_parts(records: Mapping[int, ConceptRecord]) -> None:
    terms = (
        (pk, term_key(term.language, term.text), lead_of(term.language, term.text), *_term_values(term))
        for pk, record in records.items()
        for term in record.terms
    )
    Rows(Term, ["concept", "key", "lead", *_TERM_FIELDS], terms).insert()
    classify({pk: record.categories for pk, record in records.items() if record.categories})


def _load(ids: list[int]) -> dict[int, ConceptRecord]:
    terms: dict[int, list[TermRecord]] = defaultdict(list)
    for pk, *values in Term.objects.filter(concept__in=ids).order_by("pk").values_list("concept", *_TERM_FIELDS):
        terms[pk].append(TermRecord(*values))
    categories: dict[int, list[str]] = defaultdict(list)
    for pk, code in Classification.objects.filter(concept__in=ids).order_by("pk").values_list("concept", "category"):
        categories[pk].append(code)
    relations: dict[int, list[tuple[str, str]]] = defaultdict(list)
    rows = Relation.objects.filter(Q(concept__in=ids) | Q(target__in=ids))
    for low, low_uid, high, high_uid, broader in rows.values_list(
        "concept", "concept__uid", "target", "target__uid", "broader"
    ):
        relations[low].append((BROADER if broader else RELATED, high_uid))
        relations[high].append((NARROWER if broader else RELATED, low_uid))
    found = {}
    for row in Concept.stored.filter(pk__in=ids).values("pk", *_CONCEPT_FIELDS):
        pk = row.pop("pk")
        nested = {
            "terms": tuple(terms[pk]),
            "categories": tuple(categories[pk]),
            "relations": tuple(sorted(relations[pk])),
            "cited": tuple(map(tuple, row["cited"])),
            **{name: tuple(Passage(**one) for one in row[name]) for name in ("definitions", "contexts")},
        }
        found[pk] = ConceptRecord(**{**row, **nested})
    return {pk: found[pk] for pk in ids if pk in found}
