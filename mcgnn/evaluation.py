"""What `mcgnn evaluate` and `mcgnn compare` find, as plain data. Every ratio is in percent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mcgnn.core import analysis
from mcgnn.core.errors import UserError
from mcgnn.core.metrics import (
    MEASURES,
    Counts,
    Scores,
    calibration_error,
    paired_bootstrap,
    score,
    score_by_category,
)
from mcgnn.core.pairs import Pair, Span

_EXAMPLES = 3


def matched(references: Sequence[Pair], predictions: Sequence[Pair]) -> list[Pair]:
    """The prediction for each reference pair: by place if the texts are the same throughout, otherwise by id.

    Nothing was predicted for a pair that is missing.
    """
    if not any(pair.labelled for pair in references):
        raise UserError("The reference has no labelled pair to score against.")
    if [(pair.zh, pair.en) for pair in references] == [(pair.zh, pair.en) for pair in predictions]:
        return list(predictions)
    for name, pairs in (("reference", references), ("predictions", predictions)):
        if repeated := [key for key, count in Counter(pair.id for pair in pairs).items() if count > 1]:
            raise UserError(f"The id {repeated[0]!r} is repeated in the {name}, so pairs cannot be matched.")
    by_id = {pair.id: pair for pair in predictions}
    if predictions and not any(pair.id in by_id for pair in references):
        raise UserError("The reference and the predictions have no id in common.")
    found = [by_id.get(pair.id, replace(pair, spans=())) for pair in references]
    for reference, predicted in zip(references, found, strict=True):
        if (reference.zh, reference.en) != (predicted.zh, predicted.en):
            raise UserError(f"The pair {reference.id!r} has one text in the reference and another in the predictions.")
    return found


def evaluate(references: Sequence[Pair], predictions: Sequence[Pair], train: Sequence[Pair] = ()) -> dict[str, Any]:
    """With `train`, also scores the terms that it marks (seen) apart from the rest."""
    both = list(zip(references, predictions, strict=True))
    result: dict[str, Any] = {"pairs": len(both), "overall": _scores(score(references, predictions))}
    result["categories"] = {name: _scores(own) for name, own in score_by_category(references, predictions).items()}
    if known := {(span.side, span.text) for pair in train for span in pair.spans}:
        result["seen"] = _scores(score(references, predictions, lambda span: (span.side, span.text) in known))
        result["unseen"] = _scores(score(references, predictions, lambda span: (span.side, span.text) not in known))
    result["alignment"] = {}
    for level, aligned in (("category", analysis.aligned_categories), ("term", analysis.aligned_terms)):
        found = analysis.score_alignment(references, predictions, aligned)
        result["alignment"][level] = {"accuracy": _percent(found.accuracy), **_counts(found.counts)}
    result["calibration_error"] = {
        name: _percent(calibration_error(outcome for one, other in both for outcome in outcomes(one, other)))
        for name, outcomes in (("spans", analysis.span_outcomes), ("links", analysis.link_outcomes))
    }
    mistakes = [mistake for one, other in both for mistake in analysis.mistakes(one, other)]
    result["errors"] = {}
    for kind in analysis.ErrorType:
        own = [mistake for mistake in mistakes if mistake.kind == kind]
        result["errors"][kind.value] = {
            "count": len(own),
            "share": _percent(len(own) / len(mistakes) if mistakes else None),
            "examples": [
                {"pair": one.pair, "expected": _named(one.expected), "found": _named(one.found)}
                for one in own[:_EXAMPLES]
            ],
        }
    return result


def compare(first: Sequence[Scores], second: Sequence[Scores], resamples: int = 10_000) -> dict[str, Any]:
    """The paired bootstrap on each pair's scores, for each measure that has anything to score."""
    result: dict[str, Any] = {}
    for measure in MEASURES:
        counts = ([scores[measure] for scores in system] for system in (first, second))
        if found := paired_bootstrap(*counts, resamples=resamples):
            ratios = {name: _percent(getattr(found, name)) for name in ("first", "second", "difference", "low", "high")}
            result[measure] = ratios | {"p_value": round(found.p_value, 4)}
    return result


def _scores(scores: Scores) -> dict[str, Any]:
    return {measure: _counts(scores[measure]) for measure in MEASURES}


def _counts(counts: Counts) -> dict[str, Any]:
    ratios = {name: _percent(getattr(counts, name)) for name in ("precision", "recall", "f1")}
    return ratios | {"reference": counts.reference}


def _percent(ratio: float | None) -> float | None:
    return None if ratio is None else round(100 * ratio, 4)


def _named(spans: Sequence[Span]) -> str:
    return ", ".join(f"{span.text} ({span.category}, at {span.start})" for span in spans)
