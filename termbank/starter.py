"""The model-written glossary and pairs that ship with Termbank. They never enter the termbase's tables."""

from functools import cache
from pathlib import Path

from mcgnn.core import glossary, jsonl
from mcgnn.core.pairs import Pair

FOLDER = Path(__file__).parent / "data" / "starter"


def pairs() -> list[Pair]:
    with (FOLDER / "pairs.jsonl").open("rb") as lines:
        return list(jsonl.read(lines))


@cache
def entries() -> tuple[glossary.Entry, ...]:
    with (FOLDER / "terms.tsv").open(encoding="utf-8", newline="") as lines:
        return tuple(glossary.read(lines))
