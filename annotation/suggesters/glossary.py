"""Suggests the terms of the user's termbase and of the starter glossary, and links those that translate each other."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from annotation.suggesters.pairing import Linked, link
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Pair, Side, Span, in_order
from mcgnn.text.languages import LANGUAGES
from mcgnn.text.matching import Match, Matcher, longest
from termbank import starter
from termbank.suggestions import Proposal, ranking

# Confidences are ranks for the queue and the merge, not probabilities.
PROPOSED_LINK, STARTER_LINK, LONE_APPROVED, LONE = 0.85, 0.75, 0.55, 0.45


@cache
def starter_matcher() -> Matcher:
    return Matcher(starter.entries())


@cache
def _everyday_keys() -> frozenset[str]:
    keys: dict[bool, set[str]] = {True: set(), False: set()}
    for entry in starter.entries():
        keys[entry.everyday].update(LANGUAGES[side].key(term) for side in SIDES for term in getattr(entry, side))
    return frozenset(keys[True] - keys[False])


class GlossarySuggester:
    """The user's `approved` entries outrank the `proposed` ones, and both outrank the starter's.

    A starter entry is not used if it shares both terms with an `obsolete` one.
    """

    name = ranking.GLOSSARY
    version = ""  # the glossary changes with every save, so `annotation.suggesters.termbase` compares proposals instead

    def __init__(
        self,
        approved: Sequence[Entry] = (),
        proposed: Sequence[Entry] = (),
        *,
        use_starter: bool = True,
        obsolete: Iterable[Entry] = (),
    ) -> None:
        own = [*approved, *proposed]
        self._approved = {id(entry) for entry in approved}
        self._own = Matcher(own) if own else None
        self._is_own = {id(entry) for entry in own}
        self._use_starter = use_starter
        self._overruled = {id(twin) for entry in obsolete for twin in starter_twins(entry)} if use_starter else set()

    def suggest(self, pairs: Iterable[Pair]) -> Iterator[Proposal]:
        return (Proposal(self.spans(pair.zh, pair.en)) for pair in pairs)

    def spans(self, zh: str, en: str) -> tuple[Span, ...]:
        found = [self.matches(zh, "zh"), self.matches(en, "en")]
        entries = [{id(entry) for match in matches for entry in match.entries} for matches in found]
        chosen = [
            longest(match for match in matches if self._stands_alone(match) or _is_in(match, other))
            for matches, other in zip(found, reversed(entries), strict=True)
        ]
        groups = link(chosen[0], chosen[1], {"zh": len(zh), "en": len(en)}, self.is_own)
        linked = {id(match) for group in groups for match in group.matches}
        lone = [match for match in chosen[0] + chosen[1] if id(match) not in linked and self._stands_alone(match)]
        groups.sort(key=lambda group: group.matches[0].start)
        texts = {"zh": zh, "en": en}
        spans = [span for number, group in enumerate(groups, 1) for span in self._spans(group, texts, number)]
        spans += (span for match in lone for span in self._spans(Linked([match], match.entries[0]), texts, None))
        return in_order(spans)

    def matches(self, text: str, side: Side) -> list[Match]:
        """Every known term in the text, nested ones too, each with the user's entries before the starter's."""
        found = {(match.start, match.end): match for match in self._own.all_matches(text, side)} if self._own else {}
        for match in starter_matcher().all_matches(text, side) if self._use_starter else ():
            if self._overruled:
                match = match._replace(entries=tuple(e for e in match.entries if id(e) not in self._overruled))
            if own := found.get((match.start, match.end)):
                found[match.start, match.end] = own._replace(entries=own.entries + match.entries)
            elif match.entries:
                found[match.start, match.end] = match
        return list(found.values())

    def is_own(self, entry: Entry) -> bool:
        return id(entry) in self._is_own

    def _stands_alone(self, match: Match) -> bool:
        """An everyday word, or a single character, is a term only where its counterpart is on the other side."""
        first = match.entries[0]
        if len(match.key) < 2 or (first.everyday and self.is_own(first)):
            return False
        return match.key not in _everyday_keys() or (match.side == "zh" and id(first) in self._approved)

    def _spans(self, group: Linked, texts: Mapping[str, str], align_id: int | None) -> Iterator[Span]:
        own, approved = self.is_own(group.entry), id(group.entry) in self._approved
        if align_id:
            confidence = ranking.APPROVED_LINK if approved else PROPOSED_LINK if own else STARTER_LINK
        else:
            confidence = LONE_APPROVED if approved else LONE
        known = (entry.category for entry in (group.entry, *group.matches[0].entries))
        category = next(filter(None, known), "")
        for side, start, end, _key, _entries in group.matches:
            yield Span(
                side,
                start,
                end,
                texts[side][start:end],
                category,
                align_id,
                source=ranking.GLOSSARY if own else ranking.STARTER,
                confidence=confidence,
                link_confidence=confidence if align_id else None,
            )


def starter_twins(entry: Entry) -> list[Entry]:
    """The starter's entries that share a Chinese and an English term with this one."""
    sharing: dict[Side, list[Entry]] = defaultdict(list)
    for side, terms in zip(SIDES, (entry.zh, entry.en), strict=True):
        for term in terms:
            for match in starter_matcher().all_matches(term, side):
                if match.end - match.start == len(term):
                    sharing[side] += match.entries
    return [twin for twin in sharing["zh"] if twin in sharing["en"]]


def _is_in(match: Match, entry_ids: Collection[int]) -> bool:
    return any(id(entry) in entry_ids for entry in match.entries)
