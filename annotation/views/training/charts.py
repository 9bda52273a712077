"""Positions for the drawings on the models page."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotation.training.gate import Evaluation

MOST_LABELS = 8


@dataclass(frozen=True)
class Bar:
    """In percent: of F1, which is also of the drawing's width, and for `y` of its height."""

    model: str
    f1: float
    low: float
    high: float
    y: int


@dataclass(frozen=True)
class Line:
    name: str
    spans: int
    bars: list[Bar]


@dataclass(frozen=True)
class Point:
    epoch: int
    label: str
    x: int
    y: int
    labelled: bool


@dataclass(frozen=True)
class Curve:
    title: str
    points: list[Point]


def intervals(evaluation: Evaluation, names: Mapping[str, str]) -> list[Line]:
    lines = []
    for row in evaluation.rows:
        places = (("candidate", row.candidate, 30 if row.rival else 50), ("rival", row.rival, 70))
        bars = [Bar(model, _percent(e.f1), _percent(e.low), _percent(e.high), y) for model, e, y in places if e]
        if bars:
            lines.append(Line(names.get(row.category, row.category) or _("All"), row.spans, bars))
    return lines


def curve(training: Mapping[str, Any]) -> Curve | None:
    """Link F1 on the dev pairs by epoch or, where there were none, the training loss."""
    epochs = training.get("curve", [])
    if not epochs:
        return None
    if all(epoch["dev"].get("link") is not None for epoch in epochs):
        title, values = (
            _("Score for links after each round of training"),
            [100 * epoch["dev"]["link"] for epoch in epochs],
        )
    else:
        title, values = _("Error in each round of training (lower is better)"), [epoch["loss"] for epoch in epochs]
    top, every = max(values) or 1, math.ceil(len(values) / MOST_LABELS)
    points = [
        Point(
            epoch=epoch["number"],
            label=f"{value:.1f}",
            x=round(10 + 280 * (at + 0.5) / len(values)),
            y=round(130 - 110 * value / top),
            labelled=(len(values) - 1 - at) % every == 0,
        )
        for at, (epoch, value) in enumerate(zip(epochs, values, strict=True))
    ]
    return Curve(title, points)


def _percent(share: float) -> float:
    return round(100 * share, 1)
