"""How two models do on decisions about terms that neither was told of."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from mcgnn.core.metrics import Counts, couples, paired_bootstrap
from mcgnn.core.pairs import SIDES, Pair, Side
from termbank.keys import term_key

# Decisions are nearly all "yes", so a model could find them all by marking everything. Real terms that no glossary
# lists stay well below this share of a text.
FLOOD = 0.2
FLOOD_OVER_RIVAL = 1.5


@dataclass(frozen=True)
class Question:
    """One decision. Its pairs hold its own marks and no others."""

    accepted: bool
    terms: Sequence[tuple[Side, str]]
    pairs: Sequence[Pair]


@dataclass(frozen=True)
class Result:
    found: int  # sentences in which it found the accepted term
    avoided: int  # sentences in which it left the rejected one alone
    besides: float  # the share of the text that it marked, other than terms of the termbase


@dataclass(frozen=True)
class TermScores:
    accepted: int  # terms
    rejected: int
    to_find: int  # sentences
    to_avoid: int
    candidate: Result
    rival: Result | None
    behind: bool  # the candidate is right less often, by more than chance explains

    @staticmethod
    def stored(value: Mapping[str, Any]) -> "TermScores":
        results = {model: value[model] and Result(**value[model]) for model in ("candidate", "rival")}
        return TermScores(**{**value, **results})

    @property
    def floods(self) -> bool:
        return self.rival is not None and self.candidate.besides > max(FLOOD, FLOOD_OVER_RIVAL * self.rival.besides)

    @property
    def worse(self) -> bool:
        """Marking nothing avoids every rejected term, so finding far fewer is never made up for."""
        return self.behind or (self.rival is not None and 2 * self.candidate.found < self.rival.found)


def score(
    questions: Sequence[Question], candidate: Sequence[Pair], rival: Sequence[Pair] | None, known: Collection[object]
) -> TermScores:
    """Each model's answers are for the questions' pairs, in order. `known` are the termbase's terms."""
    ours = _counts(questions, candidate)
    theirs = None if rival is None else _counts(questions, rival)
    # Whole terms are drawn, since a model tends to get all of a term's sentences right or none.
    difference = theirs and paired_bootstrap(theirs, ours, resamples=1000)
    accepted = [question for question in questions if question.accepted]
    to_find = sum(len(question.pairs) for question in accepted)
    return TermScores(
        accepted=len(accepted),
        rejected=len(questions) - len(accepted),
        to_find=to_find,
        to_avoid=len(candidate) - to_find,
        candidate=_result(questions, ours, candidate, known),
        rival=_result(questions, theirs, rival, known) if theirs and rival else None,
        behind=bool(difference and difference.high < 0),
    )


def _counts(questions: Sequence[Question], answers: Sequence[Pair]) -> list[Counts]:
    """With as many predictions as references, F1 is the share of right answers."""
    left = iter(answers)
    return [
        Counts(sum(map(_is_right, pairs, islice(left, len(pairs)))), len(pairs), len(pairs))
        for pairs in (question.pairs for question in questions)
    ]


def _is_right(asked: Pair, answer: Pair) -> bool:
    """A term is found if its extents are exact and its two sides are linked. Its category does not count."""
    marked, wanted = ({span.place for span in pair.spans} for pair in (answer, asked))
    if not wanted:
        return marked.isdisjoint(asked.rejected)
    if all(map(asked.spans_on, SIDES)):
        return any({zh.place, en.place} <= wanted for zh, en in couples(answer))
    return not marked.isdisjoint(wanted)


def _result(
    questions: Sequence[Question], counts: Sequence[Counts], answers: Sequence[Pair], known: Collection[object]
) -> Result:
    found = sum(each.hits for question, each in zip(questions, counts, strict=True) if question.accepted)
    spans = (span for pair in answers for span in pair.spans)
    besides = sum(len(span.text) for span in spans if (span.side, term_key(span.side, span.text)) not in known)
    length = sum(len(pair.zh) + len(pair.en) for pair in answers)
    return Result(found, sum(each.hits for each in counts) - found, round(besides / length, 4))
