"""Whether a candidate model replaces the live one. docs/retraining.md explains the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotation.models import ModelVersion
from annotation.training.term_scores import TermScores
from mcgnn.core.metrics import Counts, paired_bootstrap, score, score_pair
from mcgnn.core.pairs import Pair

Verdict = ModelVersion.Verdict

ENOUGH_PAIRS = 30
WELL_REPRESENTED = 30  # spans of a category among the evaluation pairs
COLLAPSE = 0.2  # of F1
RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """F1 over spans and links together, with its 95% bootstrap interval."""

    f1: float
    low: float
    high: float


@dataclass(frozen=True)
class Row:
    """The two models on one category, or on all of them if `category` is empty."""

    category: str
    spans: int
    candidate: Estimate | None
    rival: Estimate | None

    @property
    def gain(self) -> float:
        return (self.candidate.f1 if self.candidate else 1.0) - (self.rival.f1 if self.rival else 1.0)

    @property
    def clearly_behind(self) -> bool:
        return bool(self.candidate and self.rival and self.candidate.high < self.rival.f1)

    @property
    def collapsed(self) -> bool:
        return bool(self.category and self.rival and self.spans >= WELL_REPRESENTED and self.gain < -COLLAPSE)


@dataclass(frozen=True)
class Evaluation:
    pairs: int
    scarce: bool  # too few test pairs to ask for more than being no worse
    blind: bool
    rows: Sequence[Row]  # the first covers all categories
    f1: Mapping[str, float | None]  # the candidate's, on zh, en and link
    terms: TermScores | None = None  # where pairs are scarce and decisions are not

    @staticmethod
    def stored(value: Mapping[str, Any]) -> "Evaluation":
        rows = [
            Row(row["category"], row["spans"], *(row[m] and Estimate(**row[m]) for m in ("candidate", "rival")))
            for row in value["rows"]
        ]
        terms = TermScores.stored(value["terms"]) if value.get("terms") else None
        return Evaluation(value["pairs"], value["scarce"], value["blind"], rows, value["f1"], terms)


def evaluate(
    references: Sequence[Pair], candidate: Sequence[Pair], rival: Sequence[Pair] | None, *, scarce: bool, blind: bool
) -> Evaluation:
    spans = [span for pair in references for span in pair.spans]
    rows = [
        Row(
            category,
            sum(category in ("", span.category) for span in spans),
            _estimate(references, candidate, category),
            None if rival is None else _estimate(references, rival, category),
        )
        for category in ["", *sorted({span.category for span in spans})]
    ]
    return Evaluation(len(references), scarce, blind, rows, score(references, candidate).f1())


def decide(evaluation: Evaluation, *, has_rival: bool) -> ModelVersion.Verdict:
    gain = evaluation.rows[0].gain
    if not has_rival:
        return Verdict.FIRST
    if terms := evaluation.terms:
        # The live model proposed many of these terms and so has a head start: only a clear loss counts.
        is_worse = terms.floods or terms.worse or evaluation.rows[0].clearly_behind
        return Verdict.WORSE if is_worse else Verdict.NOT_WORSE
    if not evaluation.pairs:
        return Verdict.UNTESTED
    if evaluation.scarce:
        return Verdict.WORSE if gain < 0 else Verdict.NOT_WORSE
    if gain <= 0:
        return Verdict.NOT_BETTER
    return Verdict.COLLAPSE if any(row.collapsed for row in evaluation.rows) else Verdict.BETTER


def reason(version: ModelVersion) -> str:
    evaluation = Evaluation.stored(version.evaluation)
    overall, terms = evaluation.rows[0], evaluation.terms
    if terms and version.verdict != Verdict.FIRST and (version.passed or terms.floods or terms.worse):
        return _reason_by_terms(terms, version)
    few = _("With fewer than %(enough)d test pairs, this is only a rough guide.")
    sentences = {
        Verdict.FIRST: _("Accepted: the first model always goes live."),
        Verdict.UNTESTED: _("Accepted untested: there are no reviewed test pairs yet, and too few decided terms."),
        Verdict.BETTER: _("Accepted: it scores %(new)s against %(old)s for model %(rival)s, on %(pairs)d pairs."),
        Verdict.NOT_WORSE: _(
            "Accepted as no worse: it scores %(new)s against %(old)s for model %(rival)s, on %(pairs)d pairs."
        ),
        Verdict.NOT_BETTER: _(
            "Refused as no better: it scores %(new)s against %(old)s for model %(rival)s, on %(pairs)d pairs."
        ),
        Verdict.WORSE: _(
            "Refused as worse: it scores %(new)s against %(old)s for model %(rival)s, on %(pairs)d pairs."
        ),
        Verdict.COLLAPSE: _("Refused: better overall than model %(rival)s, but far worse on %(categories)s."),
    }
    text = sentences[Verdict(version.verdict)]
    if version.verdict in (Verdict.NOT_WORSE, Verdict.WORSE):
        text += " " + few
    return text % {
        "new": _percent(overall.candidate),
        "old": _percent(overall.rival),
        "rival": version.rival_id,
        "pairs": evaluation.pairs,
        "enough": ENOUGH_PAIRS,
        "categories": ", ".join(row.category for row in evaluation.rows if row.collapsed),
    }


def _reason_by_terms(terms: TermScores, version: ModelVersion) -> str:
    if terms.floods:
        text = _("Refused: it marks far more of the text than model %(rival)s does, and more than terms can fill.")
    elif terms.worse:
        text = _("Refused as worse: on decisions that neither was told of, it is clearly behind model %(rival)s.")
    else:
        text = _("Accepted: on decisions that neither was told of, it is not clearly behind model %(rival)s.")
    return text % {"rival": version.rival_id}


def _percent(estimate: Estimate | None) -> str:
    return f"{100 * estimate.f1:.1f}" if estimate else "–"


def _estimate(references: Sequence[Pair], predictions: Sequence[Pair], category: str) -> Estimate | None:
    counts = [
        score_pair(*both, lambda span: category in ("", span.category)).overall
        for both in zip(references, predictions, strict=True)
    ]
    # Against a system that scores nothing, the interval of the difference is the interval of the score itself.
    found = paired_bootstrap([Counts()] * len(counts), counts, resamples=RESAMPLES)
    return Estimate(found.second, found.low, found.high) if found else None
