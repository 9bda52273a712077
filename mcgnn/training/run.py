"""One training run, from pairs to a saved model."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from math import ceil
from pathlib import Path

import torch

from mcgnn import artifact
from mcgnn.config import Config
from mcgnn.core.errors import UserError
from mcgnn.core.glossary import Entry
from mcgnn.core.metrics import Scores, score
from mcgnn.core.pairs import Pair, Span, from_groups, groups_of
from mcgnn.core.progress import Progress, silent
from mcgnn.decoding.agreement import calibrate
from mcgnn.devices import best_device
from mcgnn.model import Model
from mcgnn.training.building import build
from mcgnn.training.checkpoint import Checkpoint, Position, fingerprint_of
from mcgnn.training.data import Folds, TrainingSet
from mcgnn.training.optimizer import Optimizer
from mcgnn.training.report import DroppedSpan, Epoch, TrainingReport

STAGE = "Training"

# With fewer dev spans than this, the best-looking epoch is a matter of luck, so the last is kept.
_SPANS_TO_JUDGE_BY = 100


@contextmanager
def _advice_on_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise UserError(
            "The GPU has too little free memory for even one pair. Close other programs, use the preset cpu, which is"
            ' smaller, or set CUDA_VISIBLE_DEVICES="" to train without the GPU.'
        ) from None


@_advice_on_memory()
def train(
    train: Sequence[Pair],
    dev: Sequence[Pair],
    out: Path,
    *,
    config: Config,
    labels: Sequence[str] | None = None,
    glossary: Sequence[Entry] = (),
    background: Sequence[Pair] = (),
    progress: Progress = silent,
) -> TrainingReport:
    """Train a model and save it in `out`. Called again with the same arguments, it resumes, or has nothing left to do.

    `dev` stops the training and calibrates the confidences. `labels` defaults to the categories of `train`.
    Pairs that nobody has labelled are left out, and the undecided text of a partly reviewed pair counts as unknown.
    `background` pairs come from elsewhere than the user's texts; each epoch takes a bounded number of them.
    """
    own, background = ([pair for pair in pairs if pair.labelled] for pairs in (train, background))
    train, dev = [*own, *background], [pair for pair in dev if pair.labelled and not pair.is_partial]
    labels = list(dict.fromkeys(labels or sorted({span.category for pair in train for span in pair.spans} - {""})))
    dropped = [
        DroppedSpan(pair.id, *span.place, span.text, f"its category {span.category} is not among the labels")
        for pair in train
        for span in pair.spans
        if not _is_learnable(span, pair, labels)
    ]
    train = [_with_labels(pair, labels) for pair in train]
    if not labels or not any(pair.spans for pair in train):
        raise UserError("There is nothing to learn from: no training pair has a labelled term.")
    inputs = (artifact.FORMAT, config, labels, *glossary, len(own), *map(_essence, train), "dev", *map(_essence, dev))
    fingerprint = fingerprint_of(inputs)
    if finished := artifact.finished_report(out, fingerprint):
        return TrainingReport.of(finished)
    checkpoint = Checkpoint(artifact.open_workspace(out), fingerprint)

    progress("Preparing the model", 0, 0)
    folds = Folds(train, glossary)
    model = build(train, labels, folds.whole, glossary, config, progress)
    model.to(best_device())
    run = _Run(model, dev, progress)
    if model.network:
        data = TrainingSet(train, folds, model, progress, len(background))
        dropped += data.dropped
        run.fit(data, checkpoint)
        artifact.round_as_stored(model.network)
        if config.links == "learned":
            candidates = model.candidates([one for own in run.prepared for one in own])
            model.calibration = calibrate(candidates, model.labels, model.calibration)
    report = TrainingReport(
        device=model.device.type,
        train_pairs=len(train),
        dev_pairs=len(dev),
        curve=run.position.curve,
        best_epoch=run.position.best_epoch,
        dev=run.score().f1(),
        dropped=dropped,
        resumed=run.resumed,
    )
    artifact.save(model, out, asdict(report), fingerprint)
    progress(STAGE, run.total, run.total)
    return report


class _Run:
    def __init__(self, model: Model, dev: Sequence[Pair], progress: Progress) -> None:
        self.model, self.dev, self.progress = model, dev, progress
        self.prepared = model.prepare(dev)
        self.position = Position()
        self.resumed = False
        self.total = 1  # of progress: the optimiser's steps, and one for saving

    def score(self) -> Scores:
        return score(self.dev, (prediction.pair for prediction in self.model.predict(self.dev, self.prepared)))

    def fit(self, data: TrainingSet, checkpoint: Checkpoint) -> None:
        assert self.model.network
        config, length = self.model.config, data.steps_in_epoch
        epochs = max(config.epochs, min(5 * config.epochs, ceil(config.min_steps / length)))
        self.total += epochs * length
        optimizer = Optimizer(self.model.network, config, epochs * length)
        self.position = position = checkpoint.restore(optimizer)
        self.resumed = position.step > 0
        while len(position.curve) < epochs and not 0 < config.patience <= len(position.curve) - position.best_epoch:
            self.progress(STAGE, position.step, self.total)
            clock = time.monotonic()
            for examples in data.epoch(len(position.curve))[position.step - len(position.curve) * length :]:
                position.loss += optimizer.step(examples, position.step) / data.size
                position.step += 1
                position.seconds += time.monotonic() - clock
                checkpoint.save_if_due(optimizer, position, epoch_ended=False)
                self.progress(STAGE, position.step, self.total)
                clock = time.monotonic()
            self._end_epoch(optimizer)
            checkpoint.save_if_due(optimizer, position, epoch_ended=True)
        optimizer.restore_best()

    def _end_epoch(self, optimizer: Optimizer) -> None:
        position = self.position
        number = len(position.curve) + 1
        with optimizer.averaged():
            scores = self.score()
            overall = scores.overall.f1 or 0.0
            if overall > position.best_score or scores.spans.reference < _SPANS_TO_JUDGE_BY:
                position.best_epoch, position.best_score = number, overall
                optimizer.keep_as_best()
        position.curve.append(Epoch(number, position.loss, scores.f1(), position.seconds))
        position.loss = position.seconds = 0.0


def _is_learnable(span: Span, pair: Pair, labels: Sequence[str]) -> bool:
    return span.category in labels or (pair.is_partial and not span.category)


def _with_labels(pair: Pair, labels: Sequence[str]) -> Pair:
    return pair.with_spans(
        from_groups([span for span in group if _is_learnable(span, pair, labels)] for group in groups_of(pair.spans))
    )


def _essence(pair: Pair) -> object:
    spans = [(span.place, span.category, span.align_id) for span in pair.spans]
    return pair.zh, pair.en, pair.document, spans, pair.is_partial, pair.rejected
