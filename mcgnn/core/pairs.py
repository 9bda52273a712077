"""A sentence pair and its annotation. Offsets are code points, end exclusive."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal

Side = Literal["zh", "en"]
SIDES: tuple[Side, Side] = ("zh", "en")
Place = tuple[Side, int, int]


class State(StrEnum):
    UNREVIEWED = "unreviewed"
    PARTLY_REVIEWED = "partly_reviewed"
    REVIEWED = "reviewed"


@dataclass(frozen=True, slots=True)
class Span:
    """One mention of a term. Spans of a pair that share an `align_id` form a link."""

    side: Side
    start: int
    end: int
    text: str
    category: str
    align_id: int | None = None
    no_equivalent: bool = False
    source: str = ""
    confidence: float | None = None
    link_confidence: float | None = None

    @property
    def place(self) -> Place:
        return self.side, self.start, self.end

    def overlaps(self, other: "Span") -> bool:
        return self.side == other.side and self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Link:
    """Spans that translate each other: at least one on each side."""

    align_id: int
    zh: tuple[Span, ...]
    en: tuple[Span, ...]

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.zh + self.en


@dataclass(frozen=True, slots=True)
class Pair:
    """`labelled` tells "no terms here" from "nobody looked"; `extra` carries a record's other keys unchanged.

    Of a partly reviewed pair, only this is known: its spans are terms, and its `rejected` places are not.
    """

    zh: str
    en: str
    spans: tuple[Span, ...] = ()
    id: str = ""
    document: str = ""
    state: State | None = None
    labelled: bool = True
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    line: int | None = field(default=None, compare=False)
    rejected: tuple[Place, ...] = ()

    def text(self, side: Side) -> str:
        return self.zh if side == "zh" else self.en

    def spans_on(self, side: Side) -> tuple[Span, ...]:
        return tuple(span for span in self.spans if span.side == side)

    @property
    def links(self) -> tuple[Link, ...]:
        return links_of(self.spans)

    @property
    def is_partial(self) -> bool:
        return self.state is State.PARTLY_REVIEWED

    def with_spans(self, spans: Iterable[Span]) -> "Pair":
        return replace(self, spans=in_order(spans), labelled=True)


def in_order(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Chinese first, then left to right."""
    return tuple(sorted(spans, key=lambda span: (span.side != "zh", span.start, span.end)))


def links_of(spans: Iterable[Span]) -> tuple[Link, ...]:
    members: dict[int, tuple[list[Span], list[Span]]] = {}
    for span in spans:
        if span.align_id is not None:
            members.setdefault(span.align_id, ([], []))[span.side == "en"].append(span)
    return tuple(Link(align_id, tuple(zh), tuple(en)) for align_id, (zh, en) in members.items())


def groups_of(spans: Iterable[Span]) -> list[tuple[Span, ...]]:
    """The things a reviewer decides on: each link's spans together, and each unlinked span alone."""
    ordered = in_order(spans)
    return [link.spans for link in links_of(ordered)] + [(span,) for span in ordered if span.align_id is None]


def from_groups(groups: Iterable[Iterable[Span]]) -> tuple[Span, ...]:
    """The inverse of `groups_of`. Links are numbered from 1 in Chinese order; a one-sided group is left unlinked."""
    spans: list[Span] = []
    count = 0
    for group in sorted(filter(None, map(in_order, groups)), key=lambda group: group[0].start):
        if group[0].side != group[-1].side:
            count += 1
            spans += (replace(span, align_id=count) for span in group)
        else:
            spans += (replace(span, align_id=None, link_confidence=None) for span in group)
    return in_order(spans)
