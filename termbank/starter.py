"""The model-written glossary and pairs that ship with Termbank. They never enter the termbase's tables."""

from pathlib import Path

from mcgnn.core import jsonl
from mcgnn.core.pairs import Pair
from mcgnn.core.starter import entries

__all__ = ["FOLDER", "entries", "pairs", "training_pairs"]

FOLDER = Path(__file__).parent / "data" / "starter"


def pairs() -> list[Pair]:
    """Tidy pairs, dense with terms. They are also the demo."""
    return _read("pairs.jsonl")


def training_pairs() -> list[Pair]:
    """Those, and pairs that are as loose and as sparse as real translations."""
    return pairs() + _read("untidy.jsonl")


def _read(name: str) -> list[Pair]:
    with (FOLDER / name).open("rb") as lines:
        return list(jsonl.read(lines))
