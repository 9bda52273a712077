"""What a model learns from, and what it is judged on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from django.db.models import Max
from django.utils.translation import gettext as _

from annotation.suggesters import termbase
from annotation.training import gate, hiding, holding, lessons, questions, sampling, term_scores
from annotation.training.holding import current_spans
from annotation.training.lessons import Decided, Term
from annotation.training.marking import sentence_of
from annotation.training.snapshots import Snapshot, digest_of
from annotation.training.term_scores import Question
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from mcgnn.core.glossary import Entry
from termbank import starter, taxonomy
from termbank.db.transactions import snapshot
from termbank.models import Revision
from termbank.models.decisions import Decision


@dataclass(frozen=True)
class Exam:
    """What two models are compared on, and the glossary that both get. Questions make up for scarce pairs."""

    pairs: Sequence[core.Pair]
    glossary: Sequence[Entry]
    scarce: bool
    blind: bool
    questions: Sequence[Question] = ()

    @property
    def texts(self) -> list[core.Pair]:
        """The pairs and then those of the questions, without the answers."""
        asked = (pair for question in self.questions for pair in question.pairs)
        return [core.Pair(pair.zh, pair.en) for pair in (*self.pairs, *asked)]

    def evaluate(self, candidate: Sequence[core.Pair], rival: Sequence[core.Pair] | None) -> gate.Evaluation:
        """From the models' answers for `texts`."""
        cut, terms = len(self.pairs), None
        if self.questions:
            known = _known([], self.glossary) | _asked_for(one for one in self.questions if one.accepted)
            terms = term_scores.score(self.questions, candidate[cut:], rival and rival[cut:], known)
        answers = candidate[:cut], rival and rival[:cut]
        return replace(gate.evaluate(self.pairs, *answers, scarce=self.scarce, blind=self.blind), terms=terms)


def take_snapshot(live: Snapshot | None = None) -> Snapshot:
    """Everything, but for what is needed to tune the new model and to compare it with the `live` one."""
    with snapshot():
        categories = taxonomy.load()
        shipped = [_plain(pair, categories) for pair in starter.training_pairs()] if termbase.starter_enabled() else []
        rows, in_starter = holding.read(categories), set(map(sentence_of, shipped))
        seen = _seen([live]) | in_starter
        test, dev = holding.for_testing(rows, seen), holding.for_tuning(rows, in_starter)
        held_back = holding.with_twins([*test, *dev], rows)
        own = [row.pair for row in rows if row.pk not in held_back]
        corrected = set(map(sentence_of, own))
        shipped = [pair for pair in shipped if sentence_of(pair) not in corrected]

        decided, finished = Decided(hiding.from_exam(held_back)), in_starter | {row.sentence for row in rows}
        asked = []
        if len(test) < gate.ENOUGH_PAIRS and decided.lessons:
            asked = questions.take(decided, _known(own, []) | _known_to([live]), seen | finished, questions.SHARE)
        pool, secret = sampling.Pool(decided, finished), _asked_for(asked)
        partial = pool.sample(own, secret, {sentence_of(pair) for question in asked for pair in question.pairs})
        glossary = termbase.entries(without=hiding.from_training(held_back))
        data = Snapshot(
            train=[*shipped, *own, *(pair.with_spans(current_spans(pair.spans, categories)) for pair in partial)],
            dev=[row.pair for row in dev],
            labels=categories.codes,
            glossary=lessons.without(glossary, secret),
            starter_pairs=len(shipped),
            last_revision=Revision.objects.aggregate(last=Max("pk"))["last"] or 0,
            last_decision=Decision.objects.aggregate(last=Max("pk"))["last"] or 0,
            decided=digest_of(glossary, pool.digest()),
        )
    if not any(pair.spans for pair in data.train):
        raise UserError(_("There is nothing to learn from yet. Accept some terms or review some pairs, then train."))
    return data


def take_exam(trained_on: Sequence[Snapshot | None]) -> Exam:
    """No sentence that trained or tuned one of the models, and no decision that one of them was told of."""
    with snapshot():
        rows, seen = holding.read(taxonomy.load()), _seen(trained_on)
        test = holding.for_testing(rows, seen)
        decided = Decided(hiding.from_exam(holding.with_twins(test, rows)))
        scarce = len(test) < gate.ENOUGH_PAIRS
        asked = questions.take(decided, _known_to(trained_on), seen) if scarce and decided.lessons else []
    blind = not scarce and all(row.blind for row in test)
    glossary = lessons.without(decided.glossary, _asked_for(asked))
    return Exam([row.pair for row in test], glossary, scarce, blind, asked)


def _plain(pair: core.Pair, categories: taxonomy.Taxonomy) -> core.Pair:
    spans = current_spans((replace(span, source="") for span in pair.spans), categories)
    return core.Pair(pair.zh, pair.en, spans, pair.id, pair.document)


def _seen(snapshots: Iterable[Snapshot | None]) -> set[str]:
    return holding.with_repairs({sentence_of(pair) for data in snapshots if data for pair in (*data.train, *data.dev)})


def _known_to(snapshots: Iterable[Snapshot | None]) -> set[Term]:
    """The terms that these models learnt from the user, and not from the starter alone."""
    return {
        term
        for data in filter(None, snapshots)
        for term in _known([*data.own, *data.dev], filterfalse(lessons.is_in_starter, data.glossary))
    }


def _known(pairs: Iterable[core.Pair], glossary: Iterable[Entry]) -> set[Term]:
    return set[Term]().union(*map(lessons.terms_in, pairs), *map(lessons.terms_of, glossary))


def _asked_for(asked: Iterable[Question]) -> set[Term]:
    return {term for question in asked for term in question.terms}
