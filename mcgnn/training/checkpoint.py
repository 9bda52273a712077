"""Saves a run as it goes, so that the same run started again carries on."""

import hashlib
import json
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from mcgnn.artifact import write_tensors
from mcgnn.training.optimizer import Optimizer
from mcgnn.training.report import Epoch

_LONGEST_GAP = 300  # seconds
_WORK_FOR_EACH_SAVE = 20  # times as long as the last save took


@dataclass
class Position:
    """How far a run has come. `loss` and `seconds` are sums over the epoch in progress."""

    step: int = 0
    loss: float = 0.0
    seconds: float = 0.0
    best_epoch: int = 0
    best_score: float = -1.0
    curve: list[Epoch] = field(default_factory=list)


def fingerprint_of(inputs: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(ascii(item).encode())
    return digest.hexdigest()


class Checkpoint:
    def __init__(self, workspace: Path, fingerprint: str) -> None:
        """A checkpoint is taken up only by a run with the same fingerprint."""
        self._path = workspace / "checkpoint.safetensors"
        self._fingerprint = fingerprint
        self._saved_at = time.monotonic()
        self._cost = 0.0

    def restore(self, optimizer: Optimizer) -> Position:
        try:
            with safe_open(self._path, "pt") as file:
                notes = file.metadata() or {}
        except (OSError, SafetensorError):
            return Position()
        if notes.get("fingerprint") != self._fingerprint:
            return Position()
        optimizer.load_state(load_file(self._path))
        position = json.loads(notes["position"])
        return Position(**position | {"curve": [Epoch(**epoch) for epoch in position["curve"]]})

    def save_if_due(self, optimizer: Optimizer, position: Position, epoch_ended: bool) -> None:
        started = time.monotonic()
        if started - self._saved_at >= (_WORK_FOR_EACH_SAVE * self._cost if epoch_ended else _LONGEST_GAP):
            notes = {"fingerprint": self._fingerprint, "position": json.dumps(asdict(position))}
            partial = self._path.with_suffix(".partial")
            write_tensors(optimizer.state(), partial, notes)
            partial.replace(self._path)
            self._saved_at = time.monotonic()
            self._cost = self._saved_at - started
