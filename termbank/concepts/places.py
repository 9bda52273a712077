"""A concept's places: the pairs in whose text it stands, whether or not anyone marked it there.

A term inside a longer one counts. One language alone is enough only for a term that has no other sense, so "the
initial stage" is no place of 声母 / initial. What a reviewer turned down in a sentence does not count there.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.matching import Matcher
from termbank import starter
from termbank.concepts import text_index
from termbank.concepts.text_index import TextIndex, Word
from termbank.db import search
from termbank.db.bulk import chunks
from termbank.formats.terms.records import ConceptRecord, TermRecord
from termbank.keys import term_key
from termbank.models import Pair

_MOST_TERMS_SEARCHED = 200
_MOST_PAIRS_READ = 800


class Hit(NamedTuple):
    start: int
    end: int
    term: TermRecord


@dataclass(frozen=True, slots=True)
class Place:
    """Where a concept's terms stand in a pair. It `counts` unless the words may be meant in another sense."""

    pair: Pair
    zh: tuple[Hit, ...]
    en: tuple[Hit, ...]
    counts: bool = True

    def hits(self, side: Side) -> tuple[Hit, ...]:
        return self.zh if side == "zh" else self.en


def pair_ids(corpus_id: int, records: Mapping[int, ConceptRecord]) -> dict[int, list[int]]:
    """The pairs that count for each concept, in the order of the book. Quick enough for any page."""
    index, rows = rows_in(corpus_id, records)
    return {pk: [index.ids[row] for row in own] for pk, own in rows.items()}


def rows_in(corpus_id: int, records: Mapping[int, ConceptRecord]) -> tuple[TextIndex, dict[int, list[int]]]:
    index = text_index.of_corpus(corpus_id)
    index.look_for(word for record in records.values() for word in words_of(record))
    refused = _turned_down(text_index.prose().filter(corpus=corpus_id), index)
    return index, {pk: counted_rows(index, record, refused) for pk, record in records.items()}


def find(corpus_id: int, records: Mapping[int, ConceptRecord], *, doubtful: bool = False) -> dict[int, list[Place]]:
    """Each concept's places with their offsets, in the order of the book. For a whole glossary, call it in a job.

    With `doubtful`, also the pairs in which a term stands without counting.
    """
    index, counted_in = rows_in(corpus_id, records)
    counted = {pk: {index.ids[row] for row in own} for pk, own in counted_in.items()}
    rows = {row for record in records.values() for word in words_of(record) for row in index.rows(word)}
    finder = Finder(records)
    found: dict[int, list[Place]] = {pk: [] for pk in records}
    for chunk in chunks((index.ids[row] for row in sorted(rows)), 2000):
        for pair in load_pairs(chunk):
            for pk, (zh, en) in finder.hits_in(pair).items():
                if (counts := pair.pk in counted[pk]) or doubtful:
                    found[pk].append(Place(pair, zh, en, counts))
    return found


def among(record: ConceptRecord, pairs: QuerySet[Pair]) -> list[int]:
    """The pairs that count for one concept, corpus by corpus. `pairs` are those of whole corpora.

    For all but a frequent term it reads only what the search index offers, so that looking a term up is always quick.
    """
    found = []
    for corpus_id, count in corpora_offering(record, pairs).items():
        if count > _MOST_PAIRS_READ:
            found += pair_ids(corpus_id, {0: record})[0]
        else:
            own = _offered(record, pairs).filter(corpus=corpus_id)
            index = TextIndex(own)
            index.look_for(words_of(record))
            found += [index.ids[row] for row in counted_rows(index, record, _turned_down(own, index))]
    return found


def corpora_offering(record: ConceptRecord, pairs: QuerySet[Pair]) -> dict[int, int]:
    """The corpora in which a concept may occur, each with the most places that it can have there."""
    return dict(_offered(record, pairs).order_by("corpus").values_list("corpus").annotate(count=Count("pk")))


def _offered(record: ConceptRecord, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    words = [word for word in words_of(record) if _worth_searching(word, record)]
    pairs = pairs.filter(aside=False)
    return search.pairs_with_any(pairs, words) if len(words) <= _MOST_TERMS_SEARCHED else pairs


def load_pairs(ids: Sequence[int]) -> list[Pair]:
    """In the order asked for, each with its corpus, its document and its agreed revision."""
    pairs = Pair.stored.select_related("corpus", "document", "revision").defer("search_text").in_bulk(ids)
    return [pairs[pk] for pk in ids if pk in pairs]


class Finder:
    """Finds some concepts' terms in any pair."""

    def __init__(self, records: Mapping[int, ConceptRecord]) -> None:
        self._owners: dict[Word, list[tuple[int, TermRecord]]] = defaultdict(list)
        for pk, record in records.items():
            for term in record.terms:
                self._owners[Word(term.language, term.text)].append((pk, term))
        self._matcher = Matcher(
            Entry((text,), ()) if side == "zh" else Entry((), (text,)) for side, text in self._owners
        )

    def hits_in(self, pair: Pair) -> dict[int, tuple[tuple[Hit, ...], tuple[Hit, ...]]]:
        """The Chinese and the English hits of each concept. Of a concept's own hits that overlap, the longer stays."""
        revision = pair.revision
        refused = _refused_places(revision.rejected, revision.terms) if revision else ()
        found: dict[int, dict[Side, list[Hit]]] = defaultdict(lambda: {"zh": [], "en": []})
        for side in SIDES:
            matches = self._matcher.all_matches(getattr(pair, side), side)
            for match in sorted(matches, key=lambda match: (match.start, -match.end)):
                for entry in () if (side, match.start, match.end) in refused else match.entries:
                    for pk, term in self._owners[Word(side, (entry.zh or entry.en)[0])]:
                        own = found[pk][side]
                        if not own or own[-1].end <= match.start:
                            own.append(Hit(match.start, match.end, term))
        return {pk: (tuple(hits["zh"]), tuple(hits["en"])) for pk, hits in found.items()}


def words_of(record: ConceptRecord) -> list[Word]:
    return [Word(term.language, term.text) for term in record.terms]


def counted_rows(
    index: TextIndex, record: ConceptRecord, refused: Mapping[tuple[Side, str], set[int]] | None = None
) -> list[int]:
    """The rule. Two Chinese characters alone count once the corpus has shown that it uses the concept."""
    rows = {word: set(index.rows(word)) for word in words_of(record)}
    for word in rows if refused else ():
        rows[word] -= (refused or {}).get((word.side, term_key(*word)), set())
    zh, en = (set[int]().union(*(own for word, own in rows.items() if word.side == side)) for side in SIDES)
    sure = zh & en if record.zh and record.en else zh | en
    likely: set[int] = set()
    for word, own in rows.items():
        if _is_unmistakable(word, record):
            sure |= own
        elif word.side == "zh" or not _is_everyday(word, record):
            other = index.keys["en" if word.side == "zh" else "zh"]
            sure.update(row for row in own if not other[row])
            if word.side == "zh" and len(word.text) == 2 and not record.everyday:
                likely |= own
    return sorted(sure | likely) if sure else []


def _is_unmistakable(word: Word, record: ConceptRecord) -> bool:
    key = term_key(*word)
    is_long = len(key) > 2 if word.side == "zh" else " " in key or (len(key) > 1 and word.text.isupper())
    return is_long and not _is_everyday(word, record)


def _is_everyday(word: Word, record: ConceptRecord) -> bool:
    return record.everyday or (word.side == "en" and term_key(*word) in _everyday_english())


@cache
def _everyday_english() -> frozenset[str]:
    return frozenset(term_key("en", text) for entry in starter.entries() if entry.everyday for text in entry.en)


def _worth_searching(word: Word, record: ConceptRecord) -> bool:
    """An everyday English word counts only beside the Chinese term, which is searched for anyway."""
    return word.side == "zh" or not record.zh or not _is_everyday(word, record)


def _turned_down(pairs: QuerySet[Pair], index: TextIndex) -> dict[tuple[Side, str], set[int]]:
    """For each side and key, the rows in which every stretch with that key was turned down."""
    found: dict[tuple[Side, str], set[int]] = defaultdict(set)
    decided = pairs.filter(revision__rejected__0__isnull=False)
    revisions = dict(decided.values_list("revision", "pk"))
    for chunk in chunks([pk for revision, pk in revisions.items() if revision not in index.refusals], 2000):
        rows = Pair.stored.filter(pk__in=chunk).values_list("revision", *SIDES, "revision__rejected", "revision__terms")
        for revision, zh, en, rejected, terms in rows:
            index.refusals[revision] = _refused_keys({"zh": zh, "en": en}, _refused_places(rejected, terms))
    row_of = {pk: row for row, pk in enumerate(index.ids)} if revisions else {}
    for revision, pk in revisions.items():
        for key in index.refusals.get(revision, ()) if pk in row_of else ():
            found[key].add(row_of[pk])
    return found


def _refused_places(rejected: Iterable[Sequence[Any]], terms: list[dict[str, Any]]) -> set[tuple[Side, int, int]]:
    """A suggestion that was only resized is still there, inside the longer term."""
    return {
        (side, start, end)
        for side, start, end in rejected
        if not any(term["side"] == side and term["start"] < end and start < term["end"] for term in terms)
    }


def _refused_keys(texts: Mapping[Side, str], refused: Collection[tuple[Side, int, int]]) -> set[tuple[Side, str]]:
    found = set()
    for side, start, end in refused:
        text = texts[side][start:end]
        matches = Matcher([Entry((text,), (text,))]).all_matches(texts[side], side)
        if all((side, match.start, match.end) in refused for match in matches):
            found.add((side, term_key(side, text)))
    return found
