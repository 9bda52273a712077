"""The three data sets of the experiments. docs/model-results.md says where each comes from."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mcgnn.core.pairs import Pair, from_groups
from mcgnn.files import read_pairs


class Splits(NamedTuple):
    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]


def linguistics(data: Path) -> Splits:
    """Its test set is not public, so dev is scored."""
    train, dev = (list(read_pairs(data / "linguistics" / f"{name}.jsonl")) for name in ("train", "dev"))
    return Splits(train, dev, dev)


def resume(data: Path) -> Splits:
    return Splits(*(list(read_pairs(data / "resume" / f"{name}.char.bmes")) for name in Splits._fields))


def xsid(data: Path) -> Splits:
    """It has no Chinese training set, so the larger file trains and stops the run, and the smaller is scored."""
    larger, smaller = (
        list(map(_paired, *(read_pairs(data / "xsid" / f"{side}.{name}.conll") for side in ("zh", "en"))))
        for name in ("test", "valid")
    )
    return Splits([pair for at, pair in enumerate(larger) if at % 5], larger[::5], smaller)


def _paired(zh: Pair, en: Pair) -> Pair:
    """A slot type that occurs once on each side gives a link."""
    spans = zh.spans + en.spans
    counts = Counter((span.side, span.category) for span in spans)
    linked = {name for _, name in counts if counts["zh", name] == counts["en", name] == 1}
    groups = [[span for span in spans if span.category == name] for name in sorted(linked)]
    return replace(zh, en=en.en, spans=from_groups(groups + [[span] for span in spans if span.category not in linked]))


DATASETS: dict[str, Callable[[Path], Splits]] = {"linguistics": linguistics, "resume": resume, "xsid": xsid}
