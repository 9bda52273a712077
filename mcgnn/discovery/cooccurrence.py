"""Word alignment learnt from the text alone: words that keep standing in the same pairs translate each other.

It is IBM model 1, trained in both directions at once so that they agree (Liang, Taskar and Klein 2006), with a
preference for the diagonal and for links next to other links.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcgnn.discovery.words import Sentence

Matrix = NDArray[np.float32]  # [Chinese words, English words], each from 0 to 1

ROUNDS = 5
STEM = 6  # letters
_UNALIGNED = 0.1
_DIAGONAL = 2.0
_NEIGHBOURS = 10.0
_SMOOTHING = 0.003
_TRUST = 20.0


def align(pairs: Sequence[tuple[Sentence, Sentence]], hints: Sequence[Matrix]) -> list[Matrix]:
    """`hints` are links that are likely for other reasons. Memory grows with the sum of the matrices' sizes."""
    if not pairs:
        return []
    stems = [[word.key[:STEM] for word in en.words] for _zh, en in pairs]
    by_word = _train([[word.key for word in zh.words] for zh, _en in pairs], stems, hints)
    # Rare words share characters with common ones, which tells what they mean.
    parts = [[[word.key] if word.kind == "L" else list(word.key) for word in zh.words] for zh, _en in pairs]
    sizes = [np.array([len(units) for units in words]) for words in parts]
    by_character = _train(
        [[unit for units in words for unit in units] for words in parts],
        stems,
        [np.repeat(hint, size, axis=0) for hint, size in zip(hints, sizes, strict=True)],
    )
    return [
        (words + np.minimum(np.add.reduceat(characters, size.cumsum() - size) / np.sqrt(size)[:, None], 1)).astype(
            np.float32
        )
        / 2
        for words, characters, size in zip(by_word, by_character, sizes, strict=True)
    ]


def _train(zh: Sequence[Sequence[str]], en: Sequence[Sequence[str]], hints: Sequence[Matrix]) -> list[Matrix]:
    """Every pair's matrix is a stretch of one flat array, with a cell for each Chinese unit and English unit."""
    (zh_ids, zh_places), (en_ids, en_places) = _numbered(zh), _numbered(en)
    heights, widths = np.array([len(units) for units in zh]), np.array([len(units) for units in en])
    row_widths = np.repeat(widths, heights)
    row = np.repeat(np.arange(len(zh_ids), dtype=np.int32), row_widths)
    shift = row_widths.cumsum() - row_widths - np.repeat(widths.cumsum() - widths, heights)
    column = (np.arange(len(row)) - shift[row]).astype(np.int32)
    couples, couple = np.unique(zh_ids[row] * len(en_ids) + en_ids[column], return_inverse=True)
    zh_of, en_of = np.divmod(couples, len(en_ids))

    base = np.exp(-_DIAGONAL * np.abs(zh_places[row] - en_places[column]))
    base *= 1 + _TRUST * np.concatenate([hint.ravel() for hint in hints])
    ends = (heights * widths).cumsum()
    prior = base
    counts: NDArray[Any] = np.ones(len(couples))
    for number in range(ROUNDS):
        directions = []
        for unit, ids, given in ((row, zh_ids, en_of), (column, en_ids, zh_of)):
            table = counts / (np.bincount(given, counts) + _SMOOTHING * ids.max() + 1e-9)[given]
            weights = (table if number else counts).astype(np.float32)[couple] * prior
            unaligned = _UNALIGNED * np.bincount(unit, prior) * (np.bincount(ids) / len(ids))[ids]
            weights /= (np.bincount(unit, weights) + unaligned).astype(np.float32)[unit]
            directions.append(weights)
        agreed = np.sqrt(directions[0] * directions[1])
        counts = np.bincount(couple, agreed if number < 2 else directions[0] * directions[1])
        if 1 < number < ROUNDS - 1:
            prior = base * (1 + _NEIGHBOURS * _around(agreed, row_widths[row]))
    links = (directions[0] + directions[1]) / 2
    return [cells.reshape(height, -1) for cells, height in zip(np.split(links, ends[:-1]), heights, strict=True)]


def _around(cells: Matrix, widths: NDArray[np.int64]) -> Matrix:
    """The sum of each cell's eight neighbours. At a matrix's edge some belong elsewhere, which does little harm."""
    beside = np.roll(cells, 1) + np.roll(cells, -1)
    three, places = beside + cells, np.arange(len(cells))
    total: Matrix = beside + three.take(places - widths, mode="clip") + three.take(places + widths, mode="clip")
    return total


def _numbered(sentences: Sequence[Sequence[str]]) -> tuple[NDArray[np.int64], Matrix]:
    """Each unit's number in the vocabulary, and how far into its sentence it stands."""
    numbers: dict[str, int] = {}
    ids = [numbers.setdefault(unit, len(numbers)) for units in sentences for unit in units]
    places = [(at + 0.5) / len(units) for units in sentences for at in range(len(units))]
    return np.array(ids, np.int64), np.array(places, np.float32)
