"""The model-written glossary of linguistics that ships with the package."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mcgnn.core import glossary
from mcgnn.core.pairs import Pair

_DATA = Path(__file__).parents[1] / "data"


class Definition(NamedTuple):
    """`zh` and `en` are the headwords of an entry."""

    zh: str
    en: str
    in_chinese: str
    in_english: str


@cache
def entries() -> tuple[glossary.Entry, ...]:
    with (_DATA / "starter.tsv").open(encoding="utf-8", newline="") as lines:
        return tuple(glossary.read(lines))


@cache
def definitions() -> tuple[Definition, ...]:
    """One sentence in each language for the most central entries."""
    _header, *lines = (_DATA / "definitions.tsv").read_text(encoding="utf-8").splitlines()
    return tuple(Definition(*line.split("\t")) for line in lines)


def additions(own: Sequence[glossary.Entry], pairs: Sequence[Pair]) -> list[glossary.Entry]:
    """What the starter adds to `own` to train on these pairs: nothing, unless it has all their categories."""
    labels = {span.category for pair in pairs for span in pair.spans}
    if not labels <= {entry.category for entry in entries()}:
        return []
    covered = {term for entry in own for term in entry.zh}
    return [entry for entry in entries() if entry.category in labels and covered.isdisjoint(entry.zh)]
