"""Finds a glossary's terms in text with one Aho-Corasick automaton for each side."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import ahocorasick
import opencc

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.folding import english_key

_HAN = "\u2e80-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\U000e0100-\U000e01ef"
# A word, or any other character except a hyphen that joins two words.
_TOKEN = re.compile(rf"[^\W_{_HAN}]+(?:[{_MARKS}]+[^\W_{_HAN}]*)*|(?!(?<=\w)[-\u2010\u2013]\w)\S[{_MARKS}]*")
_MARK = re.compile(f"[{_MARKS}]")
_LATIN = re.compile("[a-z\u00df-\u02af]{2}")
_ABBREVIATION = re.compile("[A-Z]{2,}")


class Match(NamedTuple):
    """`text[start:end]` is a variant of each of `entries`, which keep the glossary's order. `key` is its `key_of`."""

    side: Side
    start: int
    end: int
    key: str
    entries: tuple[Entry, ...]


class Matcher:
    """Ignores letter case, width, English plurals and hyphens, and the choice of Chinese script.

    A match never cuts an English word, on either side. An abbreviation such as "IS" needs its capitals.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        entries = tuple(entries)
        self._automata = {side: _compile(entries, side) for side in SIDES}

    def matches(self, text: str, side: Side) -> list[Match]:
        """The longest matches, left to right and without overlaps."""
        return longest(self.all_matches(text, side))

    def all_matches(self, text: str, side: Side) -> list[Match]:
        """Nested and overlapping matches too, for a caller that rejects some before it takes the `longest`."""
        automaton = self._automata[side]
        if not len(automaton):
            return []
        found = (_in_chinese if side == "zh" else _in_english)(automaton, text)
        return [
            Match(side, start, end, term.key, entries)
            for start, end, term in found
            if (entries := term.entries if text[start:end][:2].isupper() else term.in_lower_case)
        ]


def longest(matches: Iterable[Match]) -> list[Match]:
    """Where matches on one side overlap, the longer wins, and then the earlier."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda match: (match.start - match.end, match.start)):
        if taken.isdisjoint(places := range(match.start, match.end)):
            taken.update(places)
            kept.append(match)
    return sorted(kept, key=lambda match: match.start)


def key_of(term: str, side: Side) -> str:
    """What the spellings that match one another have in common."""
    if side == "zh":
        return term.strip().translate(_CHARACTERS)
    return " ".join(map(_word_key, _TOKEN.findall(term)))


class _Term(NamedTuple):
    key: str
    entries: tuple[Entry, ...]
    in_lower_case: tuple[Entry, ...]


class _Characters(dict[int, str]):
    """A table for `str.translate` that gives one character for one, so that offsets hold."""

    def __missing__(self, code: int) -> str:
        folded = unicodedata.normalize("NFKC", chr(code)).lower()
        if unicodedata.category(chr(code)) == "Lo":
            folded = _simplifier().convert(folded)
        self[code] = folded if len(folded) == 1 else chr(code)
        return self[code]


_CHARACTERS = _Characters()


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


@lru_cache(maxsize=65536)
def _word_key(word: str) -> str:
    return english_key(word).replace(" ", "")


def _compile(entries: Iterable[Entry], side: Side) -> ahocorasick.Automaton:
    terms: dict[str, tuple[list[Entry], list[Entry]]] = {}
    for entry in entries:
        for variant in entry.zh if side == "zh" else entry.en:
            if key := key_of(variant, side):
                for listed in terms.setdefault(key, ([], []))[: 1 if _ABBREVIATION.fullmatch(variant) else 2]:
                    if not listed or listed[-1] is not entry:
                        listed.append(entry)
    automaton = ahocorasick.Automaton()
    for key, (every, in_lower_case) in terms.items():
        automaton.add_word(key if side == "zh" else f" {key} ", _Term(key, tuple(every), tuple(in_lower_case)))
    automaton.make_automaton()
    return automaton


def _in_chinese(automaton: ahocorasick.Automaton, text: str) -> Iterator[tuple[int, int, _Term]]:
    folded = text.translate(_CHARACTERS)
    for last, term in automaton.iter(folded):
        start, end = last + 1 - len(term.key), last + 1
        if not (_LATIN.match(folded, last) or (start and _LATIN.match(folded, start - 1))):
            while _MARK.match(text, end):
                end += 1
            yield start, end, term


def _in_english(automaton: ahocorasick.Automaton, text: str) -> Iterator[tuple[int, int, _Term]]:
    starts: dict[int, int] = {}
    ends: dict[int, int] = {}
    words = []
    at = 0
    for token in _TOKEN.finditer(text):
        words.append(word := _word_key(token[0]))
        starts[at] = token.start()
        at += len(word) + 1
        ends[at] = token.end()
    for last, term in automaton.iter(f" {' '.join(words)} "):
        yield starts[last - len(term.key) - 1], ends[last], term
