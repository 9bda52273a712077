"""Which pairs hold a term, answered from the pairs' keys in memory.

A stored table would need a job after each import and each edit of a term, and be wrong until the job had run. This
is checked against the database whenever it is asked for, so it is never behind, and reading it writes nothing.
"""

import re
import threading
from array import array
from bisect import bisect_right
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import ahocorasick
from django.db.models import Count, QuerySet, Sum

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.languages import LANGUAGES
from mcgnn.text.matching import Matcher
from termbank.db.bulk import chunks
from termbank.keys import has_han, term_key
from termbank.models import Corpus, Pair

MAX_KEPT_PAIRS = 400_000  # of all the corpora in memory; the last one used always stays

_LONGEST_FRAGMENT = 70
_STOP = re.compile(r"[。：:；;！？?!，,]|\.$")

_kept: OrderedDict[int, tuple[Any, "TextIndex"]] = OrderedDict()
_building = threading.Lock()


class Word(NamedTuple):
    """A term as it is looked for."""

    side: Side
    text: str


class TextIndex:
    """A row is a pair's place in `ids`, which are in the order of the book."""

    def __init__(self, pairs: QuerySet[Pair]) -> None:
        self.ids: list[int] = []
        self.keys: dict[Side, list[str]] = {side: [] for side in SIDES}
        self.fragments: set[int] = set()  # headings, table cells and the like
        marked: set[int] = set()
        self.emphasis: dict[int, set[tuple[Side, str]]] = {}  # the sides and keys of what a row emphasises
        for pk, zh, en, extra in pairs.order_by("position", "pk").values_list("pk", *SIDES, "extra").iterator():
            if extra.get("heading"):
                marked.add(len(self.ids))
            if extra.get("heading") or (max(len(zh), len(en)) < _LONGEST_FRAGMENT and not _STOP.search(zh + en)):
                self.fragments.add(len(self.ids))
            if extra.get("emphasis"):
                self.emphasis[len(self.ids)] = _emphasised({"zh": zh, "en": en}, extra["emphasis"])
            self.ids.append(pk)
            self.keys["zh"].append(LANGUAGES["zh"].key(zh))
            self.keys["en"].append(LANGUAGES["en"].key(en))
        self.headings = marked or self.fragments
        # What others have worked out, which holds for as long as the text does.
        self.frequencies: dict[tuple[str, int], int] = {}  # by a concept's uid and version
        self.refusals: dict[int, set[tuple[Side, str]]] = {}  # by revision
        self._rows: dict[Word, Sequence[int]] = {}

    def rows(self, word: Word) -> Sequence[int]:
        self.look_for([word])
        return self._rows[word]

    def look_for(self, words: Iterable[Word]) -> None:
        """One pass over the text finds any number of words, so ask for all at once."""
        new = {word for word in words if word not in self._rows}
        for side in {word.side for word in new}:
            keys = {word: LANGUAGES[side].key(word.text) for word in new if word.side == side}
            found = self._scan(side, set(keys.values()) - {""})
            rows: dict[Word, Sequence[int]] = {word: found.get(key, ()) for word, key in keys.items()}
            doubted = {word: own for word, own in rows.items() if own and _needs_its_text(word)}
            self._rows.update(rows | self._confirmed(side, doubted))

    def _scan(self, side: Side, keys: set[str]) -> dict[str, Sequence[int]]:
        if not keys:
            return {}
        space = LANGUAGES[side].space
        automaton = ahocorasick.Automaton()
        for key in keys:
            automaton.add_word(f"{space}{key}{space}", key)
        automaton.make_automaton()
        ends = list(accumulate(len(key) + 3 for key in self.keys[side]))
        found: dict[str, array[int]] = defaultdict(lambda: array("i"))
        for last, key in automaton.iter(" " + " \n ".join(self.keys[side]) + " "):
            rows, row = found[key], bisect_right(ends, last)
            if not rows or rows[-1] != row:
                rows.append(row)
        return dict(found)

    def _confirmed(self, side: Side, doubted: dict[Word, Sequence[int]]) -> dict[Word, Sequence[int]]:
        matcher = Matcher(Entry((word.text,), (word.text,)) for word in doubted)
        row_of = {self.ids[row]: row for rows in doubted.values() for row in rows}
        found: dict[Word, set[int]] = {word: set() for word in doubted}
        for chunk in chunks(row_of, 2000):
            for pk, text in Pair.stored.filter(pk__in=chunk).values_list("pk", side):
                for match in matcher.all_matches(text, side):
                    for entry in match.entries:
                        found[Word(side, entry.zh[0])].add(row_of[pk])
        return {word: array("i", sorted(rows)) for word, rows in found.items()}


def prose() -> QuerySet[Pair]:
    """Examples, formulas and references are no place of a term."""
    return Pair.objects.filter(aside=False)


def of_corpus(corpus_id: int) -> TextIndex:
    pairs = prose().filter(corpus=corpus_id)
    # A pair's text never changes and its id is never used again, so the same ids are the same text.
    stamp = (
        Corpus.stored.filter(pk=corpus_id).values_list("created").first(),
        pairs.aggregate(count=Count("pk"), ids=Sum("pk")),
    )
    with _building:
        known = _kept.pop(corpus_id, None)
        index = known[1] if known and known[0] == stamp else TextIndex(pairs)
        _kept[corpus_id] = stamp, index
        while len(_kept) > 1 and sum(len(one.ids) for _stamp, one in _kept.values()) > MAX_KEPT_PAIRS:
            _kept.popitem(last=False)
    return index


def _needs_its_text(word: Word) -> bool:
    """A key shows neither an abbreviation's capitals, nor where a Latin word in Chinese text begins and ends."""
    return word.text.isupper() or (word.side == "zh" and not (has_han(word.text[0]) and has_han(word.text[-1])))


def _emphasised(texts: dict[Side, str], stretches: Any) -> set[tuple[Side, str]]:
    try:
        return {(side, term_key(side, texts[side][start:end])) for side, start, end in stretches}
    except (KeyError, TypeError, ValueError):  # a file may use the name for something else
        return set()
