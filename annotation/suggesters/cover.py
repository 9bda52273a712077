"""Asking many times whether something overlaps a pair's spans, in time that does not grow with their number."""

from collections.abc import Iterable

from mcgnn.core.pairs import Side, Span


class Cover:
    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._at: dict[tuple[Side, int], Span] = {}
        self.add(spans)

    def add(self, spans: Iterable[Span]) -> None:
        self._at.update(((span.side, point), span) for span in spans for point in range(span.start, span.end))

    def overlapping(self, span: Span) -> set[Span]:
        return {found for point in range(span.start, span.end) if (found := self._at.get((span.side, point)))}

    def touches(self, span: Span) -> bool:
        return any((span.side, point) in self._at for point in range(span.start, span.end))
