"""The best path through two texts, by dynamic programming.

A point (row, column) means that so many Chinese and English sentences are used up. As in Vecalign (Thompson and Koehn
2019), coarser copies of the texts are aligned first and only a band around their path is searched, so time and
memory grow linearly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mcgnn.alignment import scoring
from mcgnn.alignment.scoring import SHAPES, Floats, Integers, Text, Weights

FULL_SEARCH = 400  # sentences on the shorter side, up to which no band is needed
FACTOR = 4
MARGIN = 6  # coarse sentences on each side of the coarse path
LEAST_SIMILARITY = 0.4  # what counts as usual at the least, or unrelated texts would look like a free translation

# Blocks of sentences overlap only in part, and their boundaries mean nothing.
_COARSE = Weights(threshold=0.3, length=0, merge=1, omission=0)

Point = tuple[int, int]
Band = tuple[Integers, Integers]  # the first and last column of each row


@dataclass(frozen=True, slots=True)
class Bead:
    """Which sentences make one pair, and how likely it is to be right, from 0 to 1."""

    zh: Sequence[int]
    en: Sequence[int]
    confidence: float
    closeness: float  # the similarity of its sides, as a share of the usual


def align(zh: Text, en: Text, weights: Weights, step: Callable[[], None]) -> tuple[list[Bead], Weights]:
    """The pairs of two prepared texts, and the weights as they suit these. `step` is called now and then, to cancel."""
    band = _band(zh, en, step)
    weights = _calibrated(zh, en, _path(zh, en, band, replace(weights, length=0), step), weights)
    return beads(zh, en, weights, step, band), weights


def beads(zh: Text, en: Text, weights: Weights, step: Callable[[], None], band: Band | None = None) -> list[Bead]:
    band = band or _band(zh, en, step)
    path = _path(zh, en, band, weights, step)
    forward, _moves = _sweep(zh, en, band, weights.softened(), np.logaddexp, step)
    mirrored = (len(en) - band[1][::-1], len(en) - band[0][::-1])
    backward, _moves = _sweep(zh.backwards(), en.backwards(), mirrored, weights.softened(), np.logaddexp, step)

    def share_of_paths(row: int, column: int) -> float:
        through = forward[row][column - band[0][row]] + backward[len(zh) - row][band[1][row] - column]
        return min(float(np.exp(through - forward[-1][-1])), 1.0)

    found = []
    for start, end in pairwise(path):
        confidence, closeness = min(share_of_paths(*start), share_of_paths(*end)), 0.0
        if start[0] < end[0] and start[1] < end[1]:
            closeness = _similarity(zh, en, start, end) / weights.usual_similarity
            confidence *= float(np.clip(closeness * 2 - 0.5, 0, 1))
        found.append(Bead(range(start[0], end[0]), range(start[1], end[1]), confidence, closeness))
    return found


def _band(zh: Text, en: Text, step: Callable[[], None]) -> Band:
    rows = np.arange(len(zh) + 1)
    if min(len(zh), len(en)) <= FULL_SEARCH:
        return np.zeros_like(rows), np.full_like(rows, len(en))
    coarse = zh.coarser(FACTOR), en.coarser(FACTOR)
    path = np.array(_path(*coarse, _band(*coarse, step), _COARSE, step)) * FACTOR
    reach = MARGIN * FACTOR
    before = np.maximum(np.searchsorted(path[:, 0], rows - reach) - 1, 0)
    after = np.minimum(np.searchsorted(path[:, 0], rows + reach, "right"), len(path) - 1)
    return np.maximum(path[before, 1] - reach, 0), np.minimum(path[after, 1] + reach, len(en))


def _calibrated(zh: Text, en: Text, path: list[Point], weights: Weights) -> Weights:
    """Learn from a first path how close this translation is, and how much longer. A short text changes little."""
    pairs = [(start, end) for start, end in pairwise(path) if start[0] < end[0] and start[1] < end[1]]
    pairs = pairs[:: len(pairs) // 500 + 1]
    similarity = [_similarity(zh, en, start, end) for start, end in pairs] + [weights.usual_similarity] * 3
    ratios = [en.lengths[start[1] : end[1]].sum() / zh.lengths[start[0] : end[0]].sum() for start, end in pairs]
    return replace(
        weights,
        usual_similarity=max(float(np.median(similarity)), LEAST_SIMILARITY),
        length_ratio=float(np.median(ratios + [weights.length_ratio] * 3)),
    )


def _similarity(zh: Text, en: Text, start: Point, end: Point) -> float:
    one, other = zh.vectors[start[0] : end[0]].sum(0), en.vectors[start[1] : end[1]].sum(0)
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def _path(zh: Text, en: Text, band: Band, weights: Weights, step: Callable[[], None]) -> list[Point]:
    _totals, moves = _sweep(zh, en, band, weights, np.maximum, step)
    steps = [*SHAPES.tolist(), (1, 0), (0, 1)]
    path = [(len(zh), len(en))]
    while path[-1] != (0, 0):
        row, column = path[-1]
        rows, columns = steps[moves[row][column - band[0][row]]]
        path.append((row - rows, column - columns))
    return path[::-1]


def _sweep(
    zh: Text, en: Text, band: Band, weights: Weights, combine: np.ufunc, step: Callable[[], None]
) -> tuple[list[Floats], list[np.ndarray]]:
    """For each point, the combined score of the paths to it, and the last move of the best."""
    totals: list[Floats] = []
    moves: list[np.ndarray] = []
    back = np.array([*SHAPES.tolist(), (1, 0)])
    for row, (first, last) in enumerate(zip(*band, strict=True)):
        if not row % 1000:
            step()
        columns = np.arange(first, last + 1)
        origin = first - scoring.LONGEST
        earlier = np.full((scoring.LONGEST + 1, last + 1 - origin), -np.inf)
        for up in range(1, min(row, scoring.LONGEST) + 1):
            start, end = max(band[0][row - up], origin), band[1][row - up] + 1
            if start < end:
                earlier[up, start - origin : end - origin] = totals[row - up][start - band[0][row - up] :]
        options = earlier[back[:, :1], columns - origin - back[:, 1:]]
        if row:
            options[:-1] += scoring.scores(zh, en, row, columns, weights)
            options[-1] -= weights.omission
        else:
            options[0, 0] = 0
        # Leaving out English sentences moves along the row, which a running combination does for all columns at once.
        toll = weights.omission * (columns - first)
        arriving = combine.reduce(options) + toll
        running = combine.accumulate(arriving)
        totals.append(running - toll)
        moves.append(np.where(running > arriving, len(back), options.argmax(0)).astype(np.int8))
    return totals, moves
