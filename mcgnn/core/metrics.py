"""Precision, recall and F1 as counts that add (equations 26-28), and the paired bootstrap."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal, TypeVar

from mcgnn.core.pairs import Pair, Span

Measure = Literal["zh", "en", "link"]
MEASURES: tuple[Measure, ...] = ("zh", "en", "link")

_Item = TypeVar("_Item", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Counts:
    """Ratios run from 0 to 1, and are None where there is nothing to score."""

    hits: int = 0
    predicted: int = 0
    reference: int = 0

    @staticmethod
    def of(reference: set[_Item], predicted: set[_Item]) -> "Counts":
        return Counts(len(reference & predicted), len(predicted), len(reference))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.hits + other.hits, self.predicted + other.predicted, self.reference + other.reference)

    @property
    def precision(self) -> float | None:
        return self.hits / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.hits / self.reference if self.reference else None

    @property
    def f1(self) -> float | None:
        total = self.predicted + self.reference
        return 2 * self.hits / total if total else None


@dataclass(frozen=True, slots=True)
class Scores:
    """A span is a hit if its side, offsets and category are right; a link, if the offsets of both its ends are."""

    zh: Counts = Counts()
    en: Counts = Counts()
    link: Counts = Counts()

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(self.zh + other.zh, self.en + other.en, self.link + other.link)

    def __getitem__(self, measure: Measure) -> Counts:
        return {"zh": self.zh, "en": self.en, "link": self.link}[measure]

    @property
    def spans(self) -> Counts:
        return self.zh + self.en

    @property
    def overall(self) -> Counts:
        """Spans and links together, for a decision that needs one number."""
        return self.zh + self.en + self.link

    def f1(self) -> dict[str, float | None]:
        return {measure: self[measure].f1 for measure in MEASURES}


def couples(pair: Pair) -> list[tuple[Span, Span]]:
    """Each Chinese span with each English span of its link."""
    return [couple for link in pair.links for couple in product(link.zh, link.en)]


def score_pair(reference: Pair, predicted: Pair, keep: Callable[[Span], bool] = lambda span: True) -> Scores:
    """Score the spans that `keep` accepts, and the links whose Chinese span it accepts."""

    def items(pair: Pair, measure: Measure) -> set[Hashable]:
        if measure == "link":
            return {(zh.place, en.place) for zh, en in couples(pair) if keep(zh)}
        return {(span.place, span.category) for span in pair.spans_on(measure) if keep(span)}

    return Scores(*(Counts.of(items(reference, measure), items(predicted, measure)) for measure in MEASURES))


def score(
    references: Iterable[Pair], predictions: Iterable[Pair], keep: Callable[[Span], bool] = lambda span: True
) -> Scores:
    """Both hold the same pairs in the same order."""
    return sum((score_pair(*both, keep) for both in zip(references, predictions, strict=True)), Scores())


def score_by_category(references: Iterable[Pair], predictions: Iterable[Pair]) -> Mapping[str, Scores]:
    """A link belongs to the category of its Chinese span, so here it must have that category right too."""
    totals: dict[str, Scores] = {}
    for reference, predicted in zip(references, predictions, strict=True):
        for category in {span.category for span in reference.spans + predicted.spans}:
            totals[category] = totals.get(category, Scores()) + score_pair(reference, predicted, _having(category))
    return dict(sorted(totals.items()))


def _having(category: str) -> Callable[[Span], bool]:
    return lambda span: span.category == category


@dataclass(frozen=True, slots=True)
class Comparison:
    """F1 of two systems, the 95% interval of `second - first`, and the two-sided p of there being no difference."""

    first: float
    second: float
    low: float
    high: float
    p_value: float
    difference: float = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "difference", self.second - self.first)


def paired_bootstrap(
    first: Sequence[Counts], second: Sequence[Counts], *, resamples: int = 10_000, seed: int = 0
) -> Comparison | None:
    """Compare two systems by their counts for each pair. None if neither has anything to score."""
    # The four sums of a resample are the digits of one big number, so a single `sum` finds them all.
    base = 1 << 40
    packed = [
        ((a.hits * base + a.predicted + a.reference) * base + b.hits) * base + b.predicted + b.reference
        for a, b in zip(first, second, strict=True)
    ]
    if not any(packed):
        return None

    def f1s(total: int) -> tuple[float, float]:
        a, b = (divmod(half, base) for half in divmod(total, base * base))
        return 2 * a[0] / max(a[1], 1), 2 * b[0] / max(b[1], 1)

    choices = random.Random(seed).choices
    differences = sorted(b - a for a, b in (f1s(sum(choices(packed, k=len(packed)))) for _ in range(resamples)))
    signs = Counter((difference > 0) - (difference < 0) for difference in differences)
    against = min(signs[1], signs[-1]) + signs[0]
    tail = int(resamples * 0.025)
    p_value = min(1.0, 2 * (against + 1) / (resamples + 1))
    return Comparison(*f1s(sum(packed)), low=differences[tail], high=differences[-1 - tail], p_value=p_value)


def calibration_error(outcomes: Iterable[tuple[float, bool]], bins: int = 10) -> float | None:
    """Expected calibration error of (confidence, was it right) outcomes, over bins of equal width."""
    gaps = [0.0] * bins
    count = 0
    for confidence, right in outcomes:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
        count += 1
    return sum(map(abs, gaps)) / count if count else None
