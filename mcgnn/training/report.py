"""What a training run says about itself. Scores are F1 from 0 to 1 under "zh", "en" and "link", or None."""

from dataclasses import dataclass
from typing import Any

F1 = dict[str, float | None]


@dataclass(frozen=True)
class Epoch:
    number: int
    loss: float  # for each window
    dev: F1
    seconds: float


@dataclass(frozen=True)
class DroppedSpan:
    """A training span that the model could not learn from."""

    pair: str
    side: str
    start: int
    end: int
    text: str
    reason: str


@dataclass(frozen=True)
class TrainingReport:
    """`dev` scores the saved model, which is that of `best_epoch` once calibrated."""

    device: str
    train_pairs: int
    dev_pairs: int
    curve: list[Epoch]
    best_epoch: int
    dev: F1
    dropped: list[DroppedSpan]
    resumed: bool

    @staticmethod
    def of(fields: dict[str, Any]) -> "TrainingReport":
        """The inverse of `asdict`."""
        fields = fields | {"curve": [Epoch(**epoch) for epoch in fields["curve"]]}
        fields["dropped"] = [DroppedSpan(**span) for span in fields["dropped"]]
        return TrainingReport(**fields)
