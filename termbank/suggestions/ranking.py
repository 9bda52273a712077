"""How several suggesters' proposals and people's decisions become one set of open suggestions.

Proposals are taken from best to worst, each if its place is still free. docs/suggestions.md gives the order.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from mcgnn.core.pairs import Place, Span, State, groups_of, in_order
from termbank.annotations import Annotation
from termbank.suggestions import table
from termbank.suggestions.table import GLOSSARY, IMPORTED, MODEL

__all__ = ["APPROVED_LINK", "GLOSSARY", "IMPORTED", "MODEL", "REVIEWED", "STARTER", "open_suggestions"]

STARTER = "starter"  # the source of a glossary suggestion that rests on the model-written starter alone
REVIEWED = "reviewed"  # the source that exports give to a span that a person decided on
APPROVED_LINK = 0.9  # the glossary's confidence in a link of an approved concept, which no model may pass over

Group = tuple[Span, ...]


def open_suggestions(
    decided: Annotation, proposals: Mapping[str, Sequence[Span]], weighed: Collection[Place] = ()
) -> tuple[Span, ...]:
    """What is left to decide. The spans overlap no decision and no other, and their links have unused numbers.

    At the `weighed` places the model knew the glossary's link, so its judgement stands.
    """
    if decided.state is State.REVIEWED:
        return ()
    found: list[Span] = []
    taken = {point for span in decided.spans for point in _points(span)}
    numbers = {span.align_id for span in decided.spans if span.align_id}
    spare_numbers = (number for number in count(1) if number not in numbers)
    for group in _ranked(proposals, weighed):
        free = [span for span in group if span.place not in decided.rejected and taken.isdisjoint(_points(span))]
        if len(free) == len(group) or _is_link(free):
            if free[0].align_id in numbers:
                number = next(spare_numbers)
                free = [replace(span, align_id=number) for span in free]
            if free[0].align_id:
                numbers.add(free[0].align_id)
            found += free
            for span in free:
                taken.update(_points(span))
    return in_order(found)


def _ranked(proposals: Mapping[str, Sequence[Span]], weighed: Collection[Place]) -> Iterator[Group]:
    """Given labels, then links, then lone terms; within each, in the table's order."""
    links: list[tuple[table.Listing, Group]] = []
    lone: list[tuple[table.Listing, Group]] = []
    listings = sorted(map(table.named, proposals), key=table.SUGGESTERS.index)
    for listing in listings:
        for group in groups_of(s if s.source else replace(s, source=listing.name) for s in proposals[listing.name]):
            if listing.given:
                yield group
            else:
                (links if _is_link(group) else lone).append((listing, group))
    judged = {_places(group): group for listing, group in links if listing.calibrated}
    links = [(listing, group) for listing, group in links if _places(group) in judged or not _yields(group, weighed)]
    covering = {point: span for group in judged.values() for span in group for point in _points(span)}
    for listing, group in links:
        if listing.calibrated or not any(_inside(span, covering) for span in group):
            # The model's version of the same link has real confidences, but cannot overrule the user's category.
            twin = judged.get(_places(group), group)
            yield twin if group[0].source == STARTER or twin[0].category == group[0].category else group
    yield from (group for listing, group in links if not listing.calibrated)
    yield from (group for listing, group in lone if listing.calibrated or _is_likely(group[0].confidence))
    if not any(listing.calibrated for listing in listings):
        yield from (group for _listing, group in lone)


def _yields(group: Group, weighed: Collection[Place]) -> bool:
    return (group[0].link_confidence or 0) < APPROVED_LINK and all(span.place in weighed for span in group)


def _is_likely(confidence: float | None) -> bool:
    return confidence is None or confidence >= 0.5


def _places(group: Group) -> tuple[object, ...]:
    return tuple(span.place for span in group)


def _is_link(spans: Sequence[Span]) -> bool:
    return bool(spans) and spans[0].side != spans[-1].side


def _points(span: Span) -> range:
    """Its characters, as numbers that differ between the sides."""
    return range(span.start, span.end) if span.side == "zh" else range(-span.start - 1, -span.end - 1, -1)


def _inside(span: Span, covering: Mapping[int, Span]) -> bool:
    """A short term never displaces a longer one that holds it."""
    other = covering.get(_points(span)[0])
    return other is not None and span.end <= other.end and other.place != span.place
