"""What the glossary, the training labels and general language say about a span as a whole.

The network reads the same glossary, but unit by unit, and it is trained to get by without it.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from statistics import fmean

import numpy as np
import wordfreq
from numpy.typing import NDArray

from mcgnn.core.pairs import Side
from mcgnn.features.examples import Example
from mcgnn.nn.linker import Extent
from mcgnn.text.languages import LANGUAGES

_RAREST = 1e-6  # the short word lists stop here


def of_spans(example: Example, extents: Sequence[Extent]) -> NDArray[np.float64]:
    """[spans, 8]: whether the span is a known term, how reliable a one, and the same if its translation is there;
    the best known term around it, at its end, and across its edge; whether it is one unit; and its words' rarity.
    """
    start, end = np.array(extents).reshape(-1, 2).T[..., None]
    hints = [(one.start, one.end, one.hint.reliability, one.paired) for one in example.hints]
    first, last, reliability, paired = np.array(hints).reshape(-1, 4).T
    same = (first == start) & (last == end)
    around = (first <= start) & (end <= last) & ~same
    at_end = (start < first) & (last == end)
    across = ((first < start) & (start < last) & (last < end)) | ((start < first) & (first < end) & (end < last))
    weight = reliability * (1 + paired) / 2
    known, own, own_paired, larger, head, crossing = (
        values.max(1, initial=0)
        for values in (
            same,
            same * reliability,
            same * reliability * paired,
            around * weight,
            at_end * weight,
            across * weight,
        )
    )
    rarities = [_rarity(example.side_of(extent[0]), example.text(*extent)) for extent in extents]
    return np.stack(
        [known, own, own_paired, larger, head * (1 - own), crossing, (end - start == 1)[:, 0], rarities], -1
    )


def of_couples(example: Example, zh: Sequence[Extent], en: Sequence[Extent]) -> NDArray[np.float64]:
    """[Chinese, English]: the lesser reliability of two known terms that translate each other, or else 0."""
    hints = {(one.start, one.end): one.hint for one in example.hints if one.paired}
    rows, columns = ([(at, hints[extent]) for at, extent in enumerate(side) if extent in hints] for side in (zh, en))
    found = np.zeros((len(zh), len(en)))
    for row, first in rows:
        for column, second in columns:
            if first.concepts & second.concepts:
                found[row, column] = min(first.reliability, second.reliability)
    return found


@cache
def _frequencies(side: Side) -> dict[str, float]:
    return wordfreq.get_frequency_dict(side, "small")


@lru_cache(maxsize=16384)
def _rarity(side: Side, text: str) -> float:
    """-0.5 for words that are one in a thousand, up to 0.5 for those that are one in a million or fewer."""
    words = LANGUAGES[side].key(text).split() or [text]
    return fmean(-math.log10(_frequencies(side).get(word, _RAREST)) for word in words) / 3 - 1.5
