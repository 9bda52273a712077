"""The model-written glossary of linguistics that ships with the package."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from mcgnn.core import glossary
from mcgnn.core.pairs import Pair

_FILE = Path(__file__).parents[1] / "data" / "starter.tsv"


@cache
def entries() -> tuple[glossary.Entry, ...]:
    with _FILE.open(encoding="utf-8", newline="") as lines:
        return tuple(glossary.read(lines))


def additions(own: Sequence[glossary.Entry], pairs: Sequence[Pair]) -> list[glossary.Entry]:
    """What the starter adds to `own` to train on these pairs: nothing, unless it has all their categories."""
    labels = {span.category for pair in pairs for span in pair.spans}
    if not labels <= {entry.category for entry in entries()}:
        return []
    covered = {term for entry in own for term in entry.zh}
    return [entry for entry in entries() if entry.category in labels and covered.isdisjoint(entry.zh)]
