"""Where a term pair occurs in a corpus, and what has been decided about each place."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import QuerySet

from annotation.review import blind
from mcgnn.core import pairs as core
from mcgnn.core.glossary import Entry
from mcgnn.text.matching import Matcher
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.db import search
from termbank.keys import term_key
from termbank.models import Pair

PAGE = 500  # pairs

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


class Term:
    """A term pair, or a lone term with the other text empty."""

    def __init__(self, zh: str, en: str) -> None:
        texts = zip(core.SIDES, (zh, en), strict=True)
        self.keys = {side: term_key(side, text) for side, text in texts if text.strip()}
        self.zh = zh.strip()
        self.matcher = Matcher([Entry((zh,), (en,))])

    def pairs_in(self, corpus_id: int) -> QuerySet[Pair]:
        """All that may hold it. Pairs that wait for blind review are left out: a batch would show them answers."""
        pairs = Pair.objects.filter(corpus_id=corpus_id).exclude(blind.awaiting(blind.policy_of(corpus_id)))
        if self.zh:
            return search.pairs_containing(pairs, self.zh)
        word = max(self.keys["en"].split(), key=len, default="")
        return search.pairs_containing(pairs, word[: max(3, len(word) - 2)])  # corpus and corpora share only a stem

    def occurrences(self, pair: Pair, decided: Annotation, suggested: Group) -> list[Occurrence]:
        found = [Occurrence(pair, group, Status.ACCEPTED) for group in self._among(decided.spans)]
        found += [Occurrence(pair, group, Status.SUGGESTED) for group in self._among(suggested)]
        known = [span for occurrence in found for span in occurrence.spans]
        by_status: dict[Status, list[core.Span]] = {}
        for side in self.keys:
            text = getattr(pair, side)
            for match in self.matcher.matches(text, side):
                span = core.Span(side, match.start, match.end, text[match.start : match.end], "")
                if not any(map(span.overlaps, known)):
                    by_status.setdefault(_status(span, decided, suggested), []).append(span)
        left: list[core.Span] = []
        for status in (Status.FOUND, Status.OVERLAPS, Status.REJECTED, Status.OTHERWISE):
            # A mention with no partner of its own status takes on that of a less free one.
            left += by_status.get(status, [])
            if groups := self._paired(left):
                found += [Occurrence(pair, group, status) for group in groups]
                left = []
        return sorted(found, key=lambda occurrence: occurrence.spans[0].start)

    def _among(self, spans: Group) -> list[Group]:
        wanted = set(self.keys.items())
        return [g for g in core.groups_of(spans) if {(s.side, term_key(s.side, s.text)) for s in g} == wanted]

    def _paired(self, spans: Sequence[core.Span]) -> list[Group]:
        """In order of appearance; where one side says it once and the other more often, all share a link."""
        sides = [[span for span in core.in_order(spans) if span.side == side] for side in self.keys]
        if len(sides) == 2 and min(map(len, sides)) == 1:
            return [core.in_order(spans)]
        return list(zip(*sides, strict=False))


def find(corpus_id: int, term: Term, *, after: int = 0) -> tuple[list[Occurrence], int | None]:
    """One page in reading order, and the `after` of the next page if there may be one."""
    holding = term.pairs_in(corpus_id).filter(position__gt=after).order_by("position")
    pairs = list(holding.select_related("revision", "document").defer("search_text")[:PAGE])
    categories = taxonomy.load()
    suggested = suggestions.open_for(pairs, categories)
    found = [
        occurrence
        for pair in pairs
        for occurrence in term.occurrences(pair, annotation_of(pair.revision, categories), suggested[pair.pk])
    ]
    return found, pairs[-1].position if len(pairs) == PAGE else None


def _status(span: core.Span, decided: Annotation, suggested: Group) -> Status:
    if span.place in decided.rejected:
        return Status.REJECTED
    if decided.state is core.State.REVIEWED or any(map(span.overlaps, decided.spans)):
        return Status.OTHERWISE
    reaches_out = (other.overlaps(span) and (other.start < span.start or other.end > span.end) for other in suggested)
    return Status.OVERLAPS if any(reaches_out) else Status.FOUND
