"""Where a term pair occurs in a corpus, and what has been decided about each place."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import QuerySet

from annotation.models import Batch
from annotation.review import blind
from annotation.suggesters import pairing
from annotation.suggesters.cover import Cover
from mcgnn.core import pairs as core
from mcgnn.core.glossary import Entry
from mcgnn.text.matching import Match, Matcher
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.db import search
from termbank.keys import term_key
from termbank.models import Pair

PAGE, COUNTED = 500, 5000  # pairs

Group = tuple[core.Span, ...]


class Status(StrEnum):
    SUGGESTED = "suggested"
    FOUND = "found"  # both texts are there, but no suggester proposed them as a pair
    OVERLAPS = "overlaps"  # found, but it cuts across a longer suggestion
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    OTHERWISE = "otherwise"  # a person has marked this text in another way, or passed it over


@dataclass(frozen=True, slots=True)
class Occurrence:
    pair: Pair
    spans: Group
    status: Status
    unticked: bool = False  # in an earlier batch


class Term:
    """A term pair, or a lone term with the other text empty."""

    def __init__(self, zh: str, en: str) -> None:
        self.texts = {side: text.strip() for side, text in zip(core.SIDES, (zh, en), strict=True) if text.strip()}
        self.keys = {side: term_key(side, text) for side, text in self.texts.items()}
        self.matcher = Matcher([Entry((zh,), (en,))])

    def pairs_in(self, corpus_id: int) -> QuerySet[Pair]:
        """All that may hold it. Pairs that wait for blind review are left out: they would be shown with answers."""
        return self.among(Pair.objects.filter(corpus_id=corpus_id).exclude(blind.awaiting()))

    def among(self, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        for term in self.texts.items():
            pairs = search.pairs_with_any(pairs, [term])
        return pairs

    def count(self, corpus_id: int) -> int:
        """Its uses, in the first few thousand pairs that may hold it."""
        return sum(
            min(len(self.matcher.matches(text, side)) for side, text in zip(self.texts, texts, strict=True))
            for texts in self.pairs_in(corpus_id).values_list(*self.texts)[:COUNTED]
        )

    def occurrences(self, pair: Pair, decided: Annotation, suggested: Group) -> list[tuple[Group, Status]]:
        found = [(group, Status.ACCEPTED) for group in self._groups(decided.spans)]
        found += [(group, Status.SUGGESTED) for group in self._groups(suggested)]
        known = Cover(span for group, _status in found for span in group)
        marked, proposed = Cover(decided.spans), Cover(suggested)
        by_status: dict[Status, list[Match]] = {}
        for side in self.keys:
            for match in self.matcher.matches(getattr(pair, side), side):
                if not known.touches(span := _span(pair, match)):
                    by_status.setdefault(_status(span, decided, marked, proposed), []).append(match)
        left: list[Match] = []
        for status in (Status.FOUND, Status.OVERLAPS, Status.REJECTED, Status.OTHERWISE):
            # A mention with no partner of its own status takes on that of a less free one.
            left += by_status.get(status, [])
            if groups := self._paired(pair, left):
                found += [(core.in_order(_span(pair, match) for match in group), status) for group in groups]
                left = []
        return sorted(found, key=lambda one: one[0][0].start)

    def _groups(self, spans: Group) -> list[Group]:
        wanted = set(self.keys.items())
        return [g for g in core.groups_of(spans) if {(s.side, term_key(s.side, s.text)) for s in g} == wanted]

    def _paired(self, pair: Pair, matches: Sequence[Match]) -> list[list[Match]]:
        if len(self.keys) == 1:
            return [[match] for match in matches]
        zh, en = (sorted(match for match in matches if match.side == side) for side in core.SIDES)
        return [linked.matches for linked in pairing.link(zh, en, {"zh": len(pair.zh), "en": len(pair.en)})]


def find(corpus_id: int, term: Term, *, after: int = 0, size: int | None = None) -> tuple[list[Occurrence], int | None]:
    """Those of `size` pairs in reading order, and the `after` of the next page if there may be one."""
    size = size or PAGE
    holding = term.pairs_in(corpus_id).filter(position__gt=after).order_by("position")
    pairs = list(holding.select_related("revision", "document").defer("search_text")[:size])
    categories = taxonomy.load()
    suggested = suggestions.open_for(pairs, categories)
    unticked = _unticked(corpus_id, term)
    found = [
        Occurrence(pair, group, status, any((pair.pk, *span.place) in unticked for span in group))
        for pair in pairs
        for group, status in term.occurrences(pair, annotation_of(pair.revision, categories), suggested[pair.pk])
    ]
    return found, pairs[-1].position if len(pairs) == size else None


def _unticked(corpus_id: int, term: Term) -> Collection[tuple[object, ...]]:
    batches = Batch.objects.filter(corpus=corpus_id, undone=False).exclude(unticked=[])
    return {
        tuple(place)
        for zh, en, places in batches.values_list("zh", "en", "unticked")
        if (term_key("zh", zh), term_key("en", en)) == (term.keys.get("zh", ""), term.keys.get("en", ""))
        for place in places
    }


def _span(pair: Pair, match: Match) -> core.Span:
    return core.Span(match.side, match.start, match.end, getattr(pair, match.side)[match.start : match.end], "")


def _status(span: core.Span, decided: Annotation, marked: Cover, proposed: Cover) -> Status:
    if span.place in decided.rejected:
        return Status.REJECTED
    if decided.state is core.State.REVIEWED or marked.touches(span):
        return Status.OTHERWISE
    reaches_out = (other.start < span.start or other.end > span.end for other in proposed.overlapping(span))
    return Status.OVERLAPS if any(reaches_out) else Status.FOUND
