"""How long-running work reports to whoever started it."""

from typing import Protocol


class Progress(Protocol):
    """Told that `done` of `total` steps of a stage are finished (`total` is 0 if unknown). May raise to cancel."""

    def __call__(self, stage: str, done: int, total: int, /) -> None: ...


def silent(stage: str, done: int, total: int, /) -> None:
    """The progress of a caller that does not watch."""
