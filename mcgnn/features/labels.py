"""The two label schemes: B and I for each category, or for each category and link number (composite)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcgnn.features.graphs import Indices


class Mention(NamedTuple):
    """A span counted in the units of a whole example; `end` is exclusive."""

    start: int
    end: int
    category: str
    align_id: int | None


@dataclass(frozen=True)
class LabelScheme:
    """Tag 0 is O, and kind k has the tags 2k + 1 (B) and 2k + 2 (I). `numbers` is the paper's n, or 1."""

    categories: tuple[str, ...]
    numbers: int = 1

    def __len__(self) -> int:
        return 2 * len(self.categories) * self.numbers + 1

    def category_of(self, kind: int) -> str:
        return self.categories[kind // self.numbers]

    def tags(self, mentions: Sequence[Mention], length: int) -> Indices:
        """A mention with no category gets the first."""
        tags = np.zeros(length, dtype=np.int64)
        for mention, number in zip(mentions, link_numbers(mentions), strict=True):
            category = self.categories.index(mention.category) if mention.category else 0
            kind = category * self.numbers + min(number, self.numbers - 1)
            tags[mention.start : mention.end] = 2 * kind + 2
            tags[mention.start] = 2 * kind + 1
        return tags

    def possible(self, mentions: Sequence[Mention], length: int) -> NDArray[np.bool_]:
        """[length, tags]: the tags that each unit may have, if these mentions are all that is known."""
        tags = np.arange(len(self))
        begins, continues = tags % 2 == 1, (tags > 0) & (tags % 2 == 0)
        categories = np.array(self.categories)[np.maximum(tags - 1, 0) // (2 * self.numbers)]
        possible = np.ones((length, len(self)), dtype=np.bool_)
        for start, end, category, _ in mentions:
            possible[start] &= begins & ((categories == category) | (not category))
            possible[start + 1 : end] &= continues
            possible[end : end + 1] &= ~continues
        return possible


def link_numbers(mentions: Iterable[Mention]) -> list[int]:
    """Number each category's links and lone spans from 0, in order of appearance."""
    used: Counter[str] = Counter()
    numbered: dict[tuple[str, int], int] = {}
    numbers = []
    for mention in mentions:
        group = (mention.category, mention.align_id or -1 - mention.start)
        if group not in numbered:
            numbered[group] = used[mention.category]
            used[mention.category] += 1
        numbers.append(numbered[group])
    return numbers


def runs_of(tags: Sequence[int]) -> list[tuple[int, int, int]]:
    """(start, end, kind) of each span in a legal sequence of tags."""
    runs: list[tuple[int, int, int]] = []
    for at, tag in enumerate(tags):
        if tag % 2:
            runs.append((at, at + 1, tag // 2))
        elif tag:
            runs[-1] = (runs[-1][0], at + 1, runs[-1][2])
    return runs
