"""The encoder's subword pieces, and which of them stand for each unit."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from mcgnn.core.units import Unit

# Hashes and addresses can run to any number of pieces; the first few say enough.
_MAX_PIECES_IN_UNIT = 12


class Pieces(NamedTuple):
    """The encoder's input for a pair. `members` lists (unit, piece) places; a piece may cover several units."""

    ids: list[int]
    types: list[int]
    members: list[tuple[int, int]]


class PieceTokenizer:
    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.alone = lru_cache(maxsize=32768)(self._alone)

    def costs(self, text: str, units: Sequence[Unit]) -> list[int]:
        """At most how many pieces each unit adds to the encoder's input."""
        costs = [0] * len(units)
        starts, ends = _edges(units)
        for start, end in self._tokenizer.encode(text, add_special_tokens=False).offsets:
            for unit in range(bisect_right(ends, start), bisect_left(starts, end)):
                costs[unit] += 1
        return [min(max(cost, 1), _MAX_PIECES_IN_UNIT) for cost in costs]

    def encode(self, zh: str, en: str, zh_units: Sequence[Unit], en_units: Sequence[Unit]) -> Pieces:
        """Units are numbered through the Chinese, one separator and the English. Pieces of no unit are left out."""
        encoding = self._tokenizer.encode(zh, en)
        sides = ((*_edges(zh_units), 0), (*_edges(en_units), len(zh_units) + 1))
        counts = [0] * (len(zh_units) + 1 + len(en_units))
        pieces = Pieces([], [], [])
        for piece, kind, side, (start, end) in zip(
            encoding.ids, encoding.type_ids, encoding.sequence_ids, encoding.offsets, strict=True
        ):
            if side is None:
                covered = [len(zh_units)]
            else:
                starts, ends, first = sides[side]
                covered = list(range(first + bisect_right(ends, start), first + bisect_left(starts, end)))
            if covered and counts[covered[0]] < _MAX_PIECES_IN_UNIT:
                for unit in covered:
                    counts[unit] += 1
                    pieces.members.append((unit, len(pieces.ids)))
                pieces.ids.append(piece)
                pieces.types.append(kind)
        return pieces

    def _alone(self, unit: str) -> list[int]:
        """The pieces of a unit out of context, from which its static vector is made."""
        encoding = self._tokenizer.encode(unit, add_special_tokens=False)
        ids = [piece for piece, token in zip(encoding.ids, encoding.tokens, strict=True) if token != "▁"]
        return ids[:_MAX_PIECES_IN_UNIT]


def _edges(units: Sequence[Unit]) -> tuple[list[int], list[int]]:
    return [unit.start for unit in units], [unit.end for unit in units]


def pruned(definition: str) -> tuple[str, list[int] | None]:
    """Drop a WordPiece vocabulary's words in other scripts, which are over half of a multilingual encoder's weights.

    Single characters all stay, so any text can still be spelt. Returns the old id of each piece, if any was dropped.
    """
    tokenizer = json.loads(definition)
    if tokenizer["model"].get("type") != "WordPiece":
        return definition, None
    prefix = tokenizer["model"]["continuing_subword_prefix"]
    last_special = max((token["id"] for token in tokenizer["added_tokens"]), default=0)
    kept = sorted(
        (number, piece)
        for piece, number in tokenizer["model"]["vocab"].items()
        if number <= last_special or piece.isascii() or len(piece.removeprefix(prefix)) == 1
    )
    tokenizer["model"]["vocab"] = {piece: number for number, (_, piece) in enumerate(kept)}
    return json.dumps(tokenizer, ensure_ascii=False), [number for number, _ in kept]
