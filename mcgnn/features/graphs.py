"""What the graphs know of the training set: its vocabulary and its weighted co-occurrences (equations 18-20)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]

UNKNOWN = 0


class Edges(NamedTuple):
    """`ends` is [2, edges], source above target; `values` holds a weight or a type for each edge."""

    ends: Indices
    values: NDArray[Any]


@dataclass(frozen=True)
class Vocabulary:
    """Numbers its items from 1; anything else is `UNKNOWN`."""

    items: tuple[str, ...]

    @staticmethod
    def of(sentences: Iterable[Iterable[str]], min_count: int = 1) -> "Vocabulary":
        counts = Counter(item for sentence in sentences for item in sentence)
        return Vocabulary(tuple(sorted(item for item, count in counts.items() if count >= min_count)))

    def __len__(self) -> int:
        return len(self.items) + 1

    def ids(self, items: Iterable[str]) -> Indices:
        return np.array([self._numbers.get(item, UNKNOWN) for item in items], dtype=np.int64)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.items, 1)}


@dataclass(frozen=True)
class Cooccurrences:
    """The adjacency matrix of equation 20, as sorted `keys` (row and column in one number) with their `weights`."""

    keys: Indices
    weights: Floats

    @staticmethod
    def of(sentences: Iterable[Indices], window: int, threshold: float, min_count: int = 1) -> "Cooccurrences":
        found = [np.empty(0, np.int64)]
        for ids in sentences:
            first, second = ids[neighbours(len(ids), window)]
            found.append(_key(first, second)[(first != UNKNOWN) & (second != UNKNOWN)])
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        rows, columns = keys >> 32, keys & 0xFFFFFFFF
        # TfidfTransformer's defaults: a smoothed inverse frequency, then rows of unit length.
        weights = counts * (np.log((1 + len(np.unique(rows))) / (1 + np.bincount(columns)[columns])) + 1)
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        weights = np.maximum(weights, weights[np.searchsorted(keys, _key(columns, rows))])
        kept = (weights > threshold) & (counts >= min_count)
        return Cooccurrences(keys[kept], weights[kept].astype(np.float32))

    def edges(self, ids: Indices, window: int) -> Edges:
        """The units of one sentence that are within a window of each other, and were linked in training."""
        ends = neighbours(len(ids), window)
        keys = _key(*ids[ends])
        places = np.searchsorted(self.keys, keys)
        known = places < len(self.keys)
        known[known] = self.keys[places[known]] == keys[known]
        return Edges(ends[:, known], self.weights[places[known]])


def edges_within(units: Sequence[str], window: int) -> Edges:
    """The inductive graph: units within a window of each other, weighted by their count in this sentence alone."""
    ends = neighbours(len(units), window)
    _, which, counts = np.unique(
        _key(*Vocabulary.of([units]).ids(units)[ends]), return_inverse=True, return_counts=True
    )
    return Edges(ends, counts[which].astype(np.float32))


def neighbours(length: int, window: int) -> Indices:
    """[2, edges]: every ordered couple of different places that are at most `window` apart."""
    distance = np.abs(np.subtract.outer(np.arange(length), np.arange(length)))
    return np.array(np.nonzero((distance > 0) & (distance <= window)))


def _key(rows: Indices, columns: Indices) -> Indices:
    return rows << 32 | columns
