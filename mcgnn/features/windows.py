"""Cuts a long pair into overlapping windows, each with the same share of both sides, and joins their results."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import ceil

from mcgnn.core.pairs import SIDES, Pair, Side, Span
from mcgnn.core.units import Unit
from mcgnn.text.languages import LANGUAGES

Costs = Callable[[str, Sequence[Unit]], list[int]]

_RESERVED = 8  # for special pieces, and for words that are cut otherwise at a window's edge
_MARGIN = 0.25  # of a window, at each end: context for its core, and room for a counterpart that comes early or late


@dataclass(frozen=True)
class Window:
    """`pair` is the part of the whole that begins at `offsets`. The `cores` of a pair's windows tile its text."""

    pair: Pair
    offsets: dict[Side, int]
    cores: dict[Side, range]

    def in_whole(self, span: Span) -> Span:
        offset = self.offsets[span.side]
        return replace(span, start=span.start + offset, end=span.end + offset) if offset else span

    def owns(self, side: Side, start: int) -> bool:
        """Whether this window answers for what begins at `start` of its own text."""
        return start + self.offsets[side] in self.cores[side]


def windows_of(pair: Pair, limit: int, costs: Costs) -> list[Window]:
    """A window has `limit` pieces at most, give or take a word, and only the spans that lie wholly inside it."""
    room = limit - _RESERVED
    if len(pair.zh) + len(pair.en) > room:
        units = {side: LANGUAGES[side].units(pair.text(side)) for side in SIDES}
        totals = {side: [0, *accumulate(costs(pair.text(side), units[side]))] for side in SIDES}
        if (total := totals["zh"][-1] + totals["en"][-1]) > room:
            return list(_cut(pair, units, totals, ceil(total / (room * (1 - 2 * _MARGIN)))))
    return [Window(pair, {"zh": 0, "en": 0}, {side: range(len(pair.text(side))) for side in SIDES})]


def _cut(pair: Pair, units: dict[Side, list[Unit]], totals: dict[Side, list[int]], count: int) -> Iterator[Window]:
    margin = _MARGIN / (1 - 2 * _MARGIN)
    starts = {side: [*(unit.start for unit in units[side]), len(pair.text(side))] for side in SIDES}
    for number in range(count):
        extents: dict[Side, range] = {}
        cores: dict[Side, range] = {}
        for side in SIDES:
            places, total = starts[side], totals[side]
            begin, end = (bisect_left(total, total[-1] * at / count) for at in (number, number + 1))
            first = bisect_left(total, total[-1] * (number - margin) / count)
            last = bisect_right(total, total[-1] * (number + 1 + margin) / count) - 1
            extents[side] = range(places[min(first, begin)], places[max(last, end)])
            cores[side] = range(places[begin], places[end])
        spans = tuple(
            replace(span, start=span.start - extents[span.side].start, end=span.end - extents[span.side].start)
            for span in pair.spans
            if span.start in extents[span.side] and span.end - 1 in extents[span.side]
        )
        zh, en = (pair.text(side)[extents[side].start : extents[side].stop] for side in SIDES)
        rejected = tuple(
            (side, start - extents[side].start, end - extents[side].start)
            for side, start, end in pair.rejected
            if start in extents[side] and end - 1 in extents[side]
        )
        part = Pair(zh, en, spans, state=pair.state, rejected=rejected)
        yield Window(part, {side: extents[side].start for side in SIDES}, cores)


def joined(results: Iterable[tuple[Window, list[list[Span]]]]) -> list[list[Span]]:
    """One set of groups from those of each window. A group belongs to the window that owns its first span."""
    owned = [
        [window.in_whole(span) for span in group]
        for window, groups in results
        for group in groups
        if window.owns(group[0].side, group[0].start)
    ]
    taken: set[tuple[Side, int]] = set()
    kept = []
    for group in sorted(owned, key=lambda group: (len(group) == 1, -(group[0].link_confidence or 0))):
        free = [span for span in group if taken.isdisjoint(_places(span))]
        taken.update(place for span in free for place in _places(span))
        kept += [free] if len({span.side for span in free}) == len(SIDES) else [[span] for span in free]
    return kept


def _places(span: Span) -> Iterator[tuple[Side, int]]:
    return ((span.side, at) for at in range(span.start, span.end))
