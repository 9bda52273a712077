"""Compares ways of training by cross-validation over the training chapters.

    python -m benchmarks.model.folds DATA [NAME ...]

Each way is trained three times, each time with another seed and without a quarter of the pairs: whole chapters of the
textbook, and every fourth of the loose sentences. Those are then scored. So that a run takes minutes, the encoder is
frozen and reads each pair once.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from benchmarks.model.runs import NO_CHANNELS, NO_TAGS
from benchmarks.model.splits import linguistics
from mcgnn.config import preset
from mcgnn.core import starter
from mcgnn.core.metrics import Scores, score, score_pair
from mcgnn.core.pairs import Pair
from mcgnn.core.progress import silent
from mcgnn.decoding.calibration import Calibration
from mcgnn.evaluation import compare
from mcgnn.features.batching import PieceBatch
from mcgnn.files import read_pairs
from mcgnn.model import Model
from mcgnn.nn.encoder import Encoder, UnitVectors
from mcgnn.training.building import build
from mcgnn.training.data import Folds, TrainingSet
from mcgnn.training.optimizer import Optimizer

CHAPTERS = [("innateness", "8-hpsg"), ("phrasal", "1-begriffe"), ("3-minimalism", "9-cxg")]
FROZEN = {"frozen_share": 1.0, "term_swap": 0.0}
WAYS: dict[str, dict[str, Any]] = {
    "default": {},
    "no-channels": NO_CHANNELS,
    "no-channels-no-tags": NO_TAGS,
    "whole-corpus": {},  # the graphs are counted over the unlabelled book too, which holds the scored chapters
}

_read: dict[tuple[int, ...], list[torch.Tensor]] = {}


class Remembering(torch.nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, pieces: PieceBatch, units: torch.Size, dropout: float) -> UnitVectors:
        keys = [tuple(ids[mask].tolist()) for ids, mask in zip(pieces.ids, pieces.mask, strict=True)]
        if not all(key in _read for key in keys):
            with torch.no_grad():
                vectors = self.encoder.eval()(pieces, units)
            for row, key in enumerate(keys):
                length = int(vectors.contextual[row].any(-1).nonzero().max()) + 1
                _read[key] = [vectors.static[row, :length].half(), vectors.contextual[row, :length].half()]
        static, contextual = (
            pad_sequence([torch.zeros(units[1], self.encoder.width), *(_read[key][at] for key in keys)], True)[1:]
            for at in (0, 1)
        )
        return UnitVectors(static, contextual, contextual)

    def reading_ahead(self, rows: object) -> Any:
        return self.encoder.reading_ahead([])


def fold(pairs: Sequence[Pair], number: int) -> tuple[list[Pair], list[Pair]]:
    held = [pair for pair in pairs if pair.document.rpartition("/")[2] in CHAPTERS[number]]
    held += [pair for pair in pairs if pair.document == "mixed"][number::4]
    ids = {pair.id for pair in held}
    return [pair for pair in pairs if pair.id not in ids], held


def trained(pairs: list[Pair], book: list[Pair], settings: dict[str, Any]) -> Model:
    config, glossary = preset("cpu", **FROZEN | settings), starter.additions([], pairs)
    labels, folds = sorted({span.category for pair in pairs for span in pair.spans}), Folds(pairs, glossary)
    model = build(pairs + book, labels, folds.whole, glossary, config, silent)
    assert model.network and model.network.embedding.encoder
    model.network.embedding.add_module("encoder", Remembering(model.network.embedding.encoder))
    data = TrainingSet(pairs, folds, model, silent)
    optimizer = Optimizer(model.network, config, config.epochs * data.steps_in_epoch)
    for number, examples in enumerate(step for epoch in range(config.epochs) for step in data.epoch(epoch)):
        optimizer.step(examples, number)
    with optimizer.averaged():
        optimizer.keep_as_best()
    optimizer.restore_best()
    return model


def _line(name: str, scores: Scores) -> str:
    return f"{name:40}" + "  ".join(f"{measure} {100 * (f1 or 0):.1f}" for measure, f1 in scores.f1().items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(WAYS)}; the first is the base")
    options = parser.parse_args()
    pairs = linguistics(options.data).train
    book = list(read_pairs(options.data / "linguistics" / "textbook-unlabelled.jsonl"))
    base: list[Scores] = []
    for name in options.names or WAYS:
        references, found, unweighed = [], [], []
        for number in range(len(CHAPTERS)):
            train, held = fold(pairs, number)
            model = trained(train, book if name == "whole-corpus" else [], WAYS[name] | {"seed": number})
            prepared = model.prepare(held)
            own = [one.pair for one in model.predict(held, prepared)]
            references += held
            found += own
            unweighed += (one.pair for one in replace(model, calibration=Calibration()).predict(held, prepared))
            print(_line(f"{name}, fold {number}", score(held, own)), flush=True)
        print(_line(name, score(references, found)))
        print(_line("  without the whole-span evidence", score(references, unweighed)))
        counts = list(map(score_pair, references, found))
        for measure, one in compare(base, counts).items() if base else ():
            print(f"  {measure} {one['difference']:+.1f} ({one['low']:+.1f} to {one['high']:+.1f})", flush=True)
        base = base or counts


if __name__ == "__main__":
    main()
