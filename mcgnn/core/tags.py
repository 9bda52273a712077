"""Spans as one BIO tag per unit, and back."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mcgnn.core.pairs import Side, Span
from mcgnn.core.units import Unit


class Tag(NamedTuple):
    prefix: str
    category: str = ""
    align_id: int | None = None

    @property
    def label(self) -> str:
        return f"{self.prefix}-{self.category}" if self.category else self.prefix


OUTSIDE = Tag("O")


def tags_of(units: Sequence[Unit], spans: Iterable[Span]) -> list[Tag]:
    """`units` come from `units_of` with these same spans."""
    starts = [unit.start for unit in units]
    tags = [OUTSIDE] * len(units)
    for span in spans:
        first = bisect_left(starts, span.start)
        for at in range(first, bisect_left(starts, span.end)):
            tags[at] = Tag("B" if at == first else "I", span.category, span.align_id)
    return tags


def spans_of(text: str, side: Side, units: Sequence[Unit], tags: Sequence[Tag]) -> list[Span]:
    """`tags` is a legal sequence: every I continues a span."""
    runs: list[tuple[int, int, Tag]] = []
    for unit, tag in zip(units, tags, strict=True):
        if tag.prefix == "B":
            runs.append((unit.start, unit.end, tag))
        elif tag.prefix == "I":
            runs[-1] = (runs[-1][0], unit.end, runs[-1][2])
    return [Span(side, start, end, text[start:end], tag.category, tag.align_id) for start, end, tag in runs]
