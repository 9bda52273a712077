"""The units that take one label each: Chinese characters and English words."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from mcgnn.core.pairs import Side, Span


class Unit(NamedTuple):
    start: int
    end: int
    text: str


def units_of(text: str, side: Side, spans: Iterable[Span] = ()) -> list[Unit]:
    """Cut one side's text into units, so that each of `spans` begins and ends with a unit.

    White space is no unit, except in a run that holds the first or last character of a span. A combining mark or
    variation selector stays with its base. On the English side, punctuation marks and Han characters stand alone.
    """
    cuts: set[int] = set()
    edges: set[int] = set()
    for span in spans:
        cuts.update((span.start, span.end))
        for edge in (span.start, span.end - 1):
            if text[edge].isspace():
                edges.update(range(len(text[:edge].rstrip()), len(text) - len(text[edge:].lstrip())))

    bounds: list[list[int]] = []
    in_word = False
    for at, character in enumerate(text):
        if character.isspace() and at not in edges:
            continue
        attached = bool(bounds) and bounds[-1][1] == at and at not in cuts and not text[at - 1].isspace()
        is_mark = unicodedata.category(character)[0] == "M"
        is_letter = side == "en" and character.isalnum() and unicodedata.east_asian_width(character) != "W"
        if attached and (is_mark or (is_letter and in_word)):
            bounds[-1][1] = at + 1
        else:
            bounds.append([at, at + 1])
            in_word = is_letter
    return [Unit(start, end, text[start:end]) for start, end in bounds]
