"""The model-written glossary of linguistics that ships with the package."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from mcgnn.core import glossary

_FILE = Path(__file__).parents[1] / "data" / "starter.tsv"


@cache
def entries() -> tuple[glossary.Entry, ...]:
    with _FILE.open(encoding="utf-8", newline="") as lines:
        return tuple(glossary.read(lines))


def additions(own: Sequence[glossary.Entry], labels: Collection[str]) -> list[glossary.Entry]:
    """What the starter adds to `own` for a model of these labels: nothing, unless they are all its categories."""
    if not set(labels) <= {entry.category for entry in entries()}:
        return []
    covered = {term for entry in own for term in entry.zh}
    return [entry for entry in entries() if entry.category in labels and covered.isdisjoint(entry.zh)]
