"""Word alignment from a pretrained multilingual encoder (after SimAlign, Jalili Sabet et al. 2020)."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor
from torch.nn import functional

from mcgnn.core.alignment import Alignment
from mcgnn.core.pairs import SIDES, Pair
from mcgnn.discovery.statements import without_glosses
from mcgnn.nn.reading import Reader

LAYER = 6  # words match best across languages in the middle of the encoder, so its upper half is not even loaded
MOST_PIECES = 512

_SHARPNESS = 25.0  # turns cosines into a soft alignment
_WEAKEST = 0.1


class WordAligner:
    def __init__(self, folder: Path) -> None:
        self.reader = Reader(folder, LAYER)

    def __call__(self, pairs: Sequence[Pair]) -> list[list[Alignment]]:
        """For up to a few hundred pairs. One that is too long for the encoder gets none, and is aligned by counting."""
        encode, limit = self.reader.tokenizer.encode, min(MOST_PIECES, self.reader.most_pieces)
        sides = [[encode(without_glosses(pair.text(side), side)) for side in SIDES] for pair in pairs]
        readable = {at: own for at, own in enumerate(sides) if all(2 < len(side) <= limit for side in own)}
        states = self.reader([side.ids for own in readable.values() for side in own])
        found: list[list[Alignment]] = [[] for _ in pairs]
        for (at, (zh, en)), *vectors in zip(readable.items(), states[::2], states[1::2], strict=True):
            # Without the marks that open and close a sentence.
            zh_vectors, en_vectors = (functional.normalize(own[1:-1], dim=-1) for own in vectors)
            found[at] = _aligned(zh_vectors, en_vectors, zh.offsets[1:-1], en.offsets[1:-1])
        return found


def _aligned(
    zh: Tensor, en: Tensor, zh_places: Sequence[tuple[int, int]], en_places: Sequence[tuple[int, int]]
) -> list[Alignment]:
    similar = _SHARPNESS * zh @ en.T
    shares = (similar.softmax(0) + similar.softmax(1)) / 2
    strong = shares > _WEAKEST
    return [
        Alignment._make((*zh_places[row], *en_places[column], round(share, 2)))
        for (row, column), share in zip(strong.nonzero().tolist(), shares[strong].tolist(), strict=True)
    ]
