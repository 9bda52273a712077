"""The MCGNN paper's alignment measures (equations 29-32) and error types (Table 10), and the truth of confidences."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from mcgnn.core.metrics import Counts, couples
from mcgnn.core.pairs import Pair, Span


@dataclass(frozen=True, slots=True)
class AlignmentScore:
    """Taken over the pairs whose reference has something aligned; `exact` of them have just the right set."""

    counts: Counts
    exact: int
    pairs: int

    @property
    def accuracy(self) -> float | None:
        return self.exact / self.pairs if self.pairs else None


def aligned_categories(pair: Pair) -> set[str]:
    """The category level: the categories that occur on both sides, wherever their spans lie."""
    return {span.category for span in pair.spans_on("zh")} & {span.category for span in pair.spans_on("en")}


def aligned_terms(pair: Pair) -> set[tuple[str, int]]:
    """The term level: the composite labels on both sides, each a category and the number of one of its links."""
    links = Counter(link.zh[0].category for link in pair.links if link.zh[0].category == link.en[0].category)
    return {(category, number) for category, count in links.items() for number in range(count)}


def score_alignment(
    references: Iterable[Pair], predictions: Iterable[Pair], aligned: Callable[[Pair], set[Any]]
) -> AlignmentScore:
    sets = [(aligned(one), aligned(other)) for one, other in zip(references, predictions, strict=True) if aligned(one)]
    counts = sum((Counts.of(*both) for both in sets), Counts())
    return AlignmentScore(counts, sum(wanted == found for wanted, found in sets), len(sets))


class ErrorType(StrEnum):
    """The paper's four, and one for the predictions that it leaves uncounted."""

    BOUNDARY = "boundary"
    TYPE = "type"
    OMISSION = "omission"
    MISALIGNMENT = "misalignment"
    SPURIOUS = "spurious"


@dataclass(frozen=True, slots=True)
class Mistake:
    kind: ErrorType
    pair: str
    expected: tuple[Span, ...]
    found: tuple[Span, ...]


def mistakes(reference: Pair, predicted: Pair) -> Iterator[Mistake]:
    """A misalignment is a Chinese span that is found, but tied to the wrong ones among the English spans found."""
    for span in reference.spans:
        found = tuple(other for other in predicted.spans if other.overlaps(span))
        if not found:
            yield Mistake(ErrorType.OMISSION, reference.id, (span,), found)
        elif found[0].place != span.place:
            yield Mistake(ErrorType.BOUNDARY, reference.id, (span,), found)
        elif found[0].category != span.category:
            yield Mistake(ErrorType.TYPE, reference.id, (span,), found)
    for span in predicted.spans:
        if not any(span.overlaps(other) for other in reference.spans):
            yield Mistake(ErrorType.SPURIOUS, reference.id, (), (span,))
    shared = {span.place for span in reference.spans} & {span.place for span in predicted.spans}
    for span in reference.spans_on("zh"):
        wanted, given = (
            [en for zh, en in couples(pair) if zh.place == span.place and en.place in shared]
            for pair in (reference, predicted)
        )
        if span.place in shared and [one.place for one in wanted] != [one.place for one in given]:
            yield Mistake(ErrorType.MISALIGNMENT, reference.id, (span, *wanted), (span, *given))


def span_outcomes(reference: Pair, predicted: Pair) -> Iterator[tuple[float, bool]]:
    """Each predicted span's confidence, and whether its offsets and category are right."""
    right = {(span.place, span.category) for span in reference.spans}
    for span in predicted.spans:
        if span.confidence is not None:
            yield span.confidence, (span.place, span.category) in right


def link_outcomes(reference: Pair, predicted: Pair) -> Iterator[tuple[float, bool]]:
    """Each predicted couple's confidence, the lower of its two spans', and whether the reference has that couple."""
    right = {(zh.place, en.place) for zh, en in couples(reference)}
    for zh, en in couples(predicted):
        if zh.link_confidence is not None and en.link_confidence is not None:
            yield min(zh.link_confidence, en.link_confidence), (zh.place, en.place) in right
