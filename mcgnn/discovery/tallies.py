"""What is counted about each phrase and each couple of phrases. Counts add, so a corpus can be read in parts."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from mcgnn.core.pairs import SIDES, Side
from mcgnn.discovery.statements import Said

MOST_KEPT = 100_000  # phrases of a side, and couples; beyond that the rarest are forgotten


@dataclass(slots=True)
class Usage:
    """One phrase in one language."""

    words: tuple[str, ...]
    count: int = 0
    form: float = 0  # summed
    whole: int = 0  # uses with no neighbour that could lengthen it
    linked: int = 0  # uses that are firmly linked, alone or inside a longer phrase
    before: Counter[str] = field(default_factory=Counter)
    after: Counter[str] = field(default_factory=Counter)
    spellings: Counter[str] = field(default_factory=Counter)
    displayed: Counter[str] = field(default_factory=Counter)  # those in a heading or at the start of a sentence
    guesses: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # keys on the other side
    said: dict[Said, int] = field(default_factory=dict)  # the number of the first passage that says so
    abbreviation: str = ""
    short: str = ""


@dataclass(slots=True)
class Couple:
    """A Chinese and an English phrase that were linked."""

    count: int = 0
    aligned: int = 0  # the uses that discovery linked by itself
    strength: float = 0  # summed over those
    mutual: int = 0
    glossed: int | None = None
    suggested: Counter[str] = field(default_factory=Counter)  # by source
    confidence: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # summed
    categories: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True)
class Tallies:
    words: Counter[Side] = field(default_factory=Counter)
    vocabulary: dict[Side, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    usages: dict[Side, dict[str, Usage]] = field(default_factory=lambda: {side: {} for side in SIDES})
    couples: dict[tuple[str, str], Couple] = field(default_factory=dict)  # a lone suggestion has "" for the other side

    def prune(self) -> None:
        """Keep memory bounded, however long the corpus."""
        zh, en = self.usages["zh"], self.usages["en"]
        if max(len(zh), len(en), len(self.couples)) <= MOST_KEPT:
            return
        self.couples = dict(heapq.nlargest(MOST_KEPT // 2, self.couples.items(), key=lambda item: _weight(item[1])))
        for at, side in enumerate(SIDES):
            usages, linked = self.usages[side], {keys[at] for keys in self.couples}
            common = heapq.nlargest(
                MOST_KEPT // 5, usages, key=lambda key: usages[key].count + 3 * len(usages[key].said)
            )
            kept = linked.union(common)
            self.usages[side] = {key: usage for key, usage in usages.items() if key in kept}


def _weight(couple: Couple) -> float:
    return couple.strength + couple.suggested.total() + 5 * (couple.glossed is not None)
