"""The model-written glossary and pairs that ship with Termbank. They never enter the termbase's tables."""

from pathlib import Path

from mcgnn.core import jsonl
from mcgnn.core.pairs import Pair
from mcgnn.core.starter import entries

__all__ = ["FOLDER", "entries", "pairs"]

FOLDER = Path(__file__).parent / "data" / "starter"


def pairs() -> list[Pair]:
    with (FOLDER / "pairs.jsonl").open("rb") as lines:
        return list(jsonl.read(lines))
