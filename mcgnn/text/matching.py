"""Finds a glossary's terms in text with one Aho-Corasick automaton for each side."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import ahocorasick

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.languages import LANGUAGES

_ABBREVIATION = re.compile("[A-Z]{2,}")


class Match(NamedTuple):
    """`text[start:end]` is a variant of each of `entries`, which keep the glossary's order."""

    side: Side
    start: int
    end: int
    key: str
    entries: tuple[Entry, ...]


class Matcher:
    """Finds each stretch of a text that has a term's key. An abbreviation such as "IS" also needs its capitals."""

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
        keyed, space = LANGUAGES[side].keyed(text), LANGUAGES[side].space
        found = []
        for last, term in automaton.iter(f"{space}{keyed.key}{space}"):
            end = last + 1 - 2 * len(space)
            if place := keyed.place(end - len(term.key), end):
                in_capitals = text[slice(*place)][:2].isupper()
                if entries := term.entries if in_capitals else term.in_lower_case:
                    found.append(Match(side, *place, term.key, entries))
        return found


def longest(matches: Iterable[Match]) -> list[Match]:
    """Where matches on one side overlap, the longer wins, and then the earlier."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda match: (match.start - match.end, match.start)):
        if taken.isdisjoint(places := range(match.start, match.end)):
            taken.update(places)
            kept.append(match)
    return sorted(kept, key=lambda match: match.start)


class _Term(NamedTuple):
    key: str
    entries: tuple[Entry, ...]
    in_lower_case: tuple[Entry, ...]


def _compile(entries: Iterable[Entry], side: Side) -> ahocorasick.Automaton:
    terms: dict[str, tuple[list[Entry], list[Entry]]] = {}
    for entry in entries:
        for variant in entry.zh if side == "zh" else entry.en:
            if key := LANGUAGES[side].key(variant):
                for listed in terms.setdefault(key, ([], []))[: 1 if _ABBREVIATION.fullmatch(variant) else 2]:
                    if not listed or listed[-1] is not entry:
                        listed.append(entry)
    automaton = ahocorasick.Automaton()
    space = LANGUAGES[side].space  # around each key, so that parts of English words are not even reported
    for key, (every, in_lower_case) in terms.items():
        automaton.add_word(f"{space}{key}{space}", _Term(key, tuple(every), tuple(in_lower_case)))
    automaton.make_automaton()
    return automaton
