"""How well a run of Chinese sentences and a run of English ones fit together, on the scale of a log-odds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.int64]

# How many Chinese and English sentences a pair may have.
SHAPES = np.array(
    [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2), (1, 4), (4, 1), (1, 5), (5, 1), (1, 6), (6, 1)]
)
LONGEST = int(SHAPES.max())


@dataclass(frozen=True)
class Weights:
    similarity: float = 20.0
    threshold: float = 0.5  # of the usual similarity: a pair above it earns, and one below it costs
    length: float = 1.0
    merge: float = 1.5  # for each sentence beyond one a side
    omission: float = 3.0
    paragraph: float = 2.0  # for each paragraph boundary inside a pair
    usual_similarity: float = 0.65
    length_ratio: float = 1.0
    caution: float = 2.0  # by how much the scores overstate the odds, for judging doubt

    def softened(self) -> "Weights":
        costs = ("similarity", "length", "merge", "omission", "paragraph")
        return replace(self, **{name: getattr(self, name) / self.caution for name in costs})


@dataclass(frozen=True)
class Text:
    """One side's sentences, with one row of each array for each."""

    vectors: Floats
    lengths: Floats
    breaks: Floats  # how many paragraph boundaries the gap after a sentence is worth

    def __len__(self) -> int:
        return len(self.lengths)

    def prepared(self) -> "Text":
        """Take out what all sentences of a text share, and scale the vectors so that their sums stand for runs."""
        vectors = _unit(self.vectors)
        vectors -= vectors.sum(0) / (len(self) + 20)  # the mean of a few sentences says little
        return replace(self, vectors=_unit(vectors) * np.sqrt(self.lengths, dtype=np.float32)[:, None])

    def part(self, rows: Sequence[int]) -> "Text":
        return Text(self.vectors[rows], self.lengths[rows], self.breaks[rows])

    def coarser(self, factor: int) -> "Text":
        starts = np.arange(0, len(self), factor)
        return Text(np.add.reduceat(self.vectors, starts), np.add.reduceat(self.lengths, starts), np.zeros(len(starts)))

    def backwards(self) -> "Text":
        return Text(self.vectors[::-1].copy(), self.lengths[::-1], np.roll(self.breaks[::-1], -1))

    @cached_property
    def runs(self) -> Floats:
        """[feature, k, end] for the k sentences before `end`: norm, length, breaks inside."""
        count = len(self)
        runs = np.ones((3, LONGEST + 1, count + 1))
        totals = [np.concatenate([[0], np.cumsum(each)]) for each in (self.lengths, self.breaks)]
        sums = np.zeros_like(self.vectors)
        for k in range(1, min(LONGEST, count) + 1):
            sums[k - 1 :] += self.vectors[: count - k + 1]
            runs[0, k, k:] = np.sqrt(np.einsum("nd,nd->n", sums[k - 1 :], sums[k - 1 :])) + 1e-9
            runs[1:, k, k:] = [total[k:] - total[:-k] for total in totals]
            runs[2, k, k:] -= self.breaks[k - 1 :]
        return runs


def similarities(zh: Text, en: Text, row: int, columns: Integers) -> Floats:
    """[shape, column]: the cosine of each pair that ends after `row` Chinese and `column` English sentences."""
    first = max(int(columns[0]) - LONGEST, 0)
    products = zh.vectors[max(row - LONGEST, 0) : row] @ en.vectors[first : columns[-1]].T
    sums = np.zeros((LONGEST + 1, products.shape[1] + 1))
    sums[1 : len(products) + 1, 1:] = products[::-1].cumsum(0, dtype=float).cumsum(1)
    a, b = SHAPES[:, :1], SHAPES[:, 1:]
    dots = sums[a, columns - first] - sums[a, np.maximum(columns - first - b, 0)]
    cosines: Floats = dots / (zh.runs[0, a, row] * en.runs[0, b, columns])
    return cosines


def scores(zh: Text, en: Text, row: int, columns: Integers, weights: Weights) -> Floats:
    a, b = SHAPES[:, :1], SHAPES[:, 1:]
    _, zh_length, zh_breaks = zh.runs[:, a, row]
    _, en_length, en_breaks = en.runs[:, b, columns]
    fit = similarities(zh, en, row, columns) / weights.usual_similarity - weights.threshold
    # As in Gale and Church (1993), the spread grows with the root of the length; the tails are heavier than theirs.
    zh_length = zh_length * weights.length_ratio
    deviation = (zh_length - en_length) ** 2 / (3 * (zh_length + en_length) + 30)
    total: Floats = (
        weights.similarity * fit
        - weights.length * 3 * np.log1p(deviation / 3)
        - weights.merge * (a + b - 2)
        - weights.paragraph * (zh_breaks + en_breaks)
    )
    return total


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return units
