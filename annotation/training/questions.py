"""Decisions about terms that a model is not told of, each in sentences that it does not train on."""

from collections.abc import Collection
from dataclasses import replace

from annotation.training import marking
from annotation.training.lessons import Decided, Lesson, Term, terms_of
from annotation.training.term_scores import Question
from mcgnn.core import pairs as core
from termbank import starter
from termbank.keys import term_key

SHARE = 0.2  # of the decisions
FEWEST, MOST = 5, 40  # terms. The fewest must be accepted ones, or a model that finds nothing would do well
SENTENCES = 3  # for each


def take(decided: Decided, known: Collection[Term], seen: Collection[str], share: float = 1) -> list[Question]:
    """Of this share of the lessons, those about no `known` term, in sentences that are not `seen`. None, if too few.

    Terms that the starter has are equally familiar to every model. They show less, so they come last.
    """
    new = [lesson for lesson in decided.lessons if lesson.lot < share and not any(t in known for t in lesson.terms)]
    familiar = {term for entry in starter.entries() for term in terms_of(entry)}
    new.sort(key=lambda lesson: familiar.issuperset(lesson.terms))
    found = dict(list(marking.find(new, marking.open_pairs(), seen).items())[: 2 * MOST])
    marked = marking.marked((pk for pair_ids in found.values() for pk in pair_ids), decided)
    questions = []
    for lesson, pair_ids in found.items():
        asked = (_only(marked[pk], lesson) for pk in pair_ids)
        if pairs := [pair for pair in asked if pair.spans or pair.rejected][:SENTENCES]:
            questions.append(Question(lesson.accepted, lesson.terms, pairs))
    return questions[:MOST] if sum(question.accepted for question in questions[:MOST]) >= FEWEST else []


def _only(pair: core.Pair, lesson: Lesson) -> core.Pair:
    def is_asked(side: core.Side, start: int, end: int) -> bool:
        return (side, term_key(side, pair.text(side)[start:end])) in lesson.terms

    if lesson.accepted:
        return replace(pair, spans=tuple(span for span in pair.spans if is_asked(*span.place)), rejected=())
    return replace(pair, spans=(), rejected=tuple(place for place in pair.rejected if is_asked(*place)))
