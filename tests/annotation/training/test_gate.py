from dataclasses import asdict, replace

import pytest

from annotation.models import ModelVersion
from annotation.training import gate
from annotation.training.datasets import Exam
from annotation.training.term_scores import Question
from tests.support.corpora import labelled

Verdict = ModelVersion.Verdict

SYNTAX = labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"))
SOUND = labelled("声母在前", "The initial is first", ("声母", "initial", "Pho"))


def finding(references, syntax, sound):
    """Predictions that get the first so many pairs of each category right, and find nothing in the rest."""
    left = {SYNTAX: syntax, SOUND: sound}
    for pair in references:
        left[pair] -= 1
        yield pair if left[pair] >= 0 else pair.with_spans([])


def judge(syntax, sound, candidate, rival):
    references = [SYNTAX] * syntax + [SOUND] * sound
    answers = [found and list(finding(references, *found)) for found in (candidate, rival)]
    evaluation = gate.evaluate(references, *answers, scarce=len(references) < gate.ENOUGH_PAIRS, blind=False)
    verdict = gate.decide(evaluation, has_rival=rival is not None)
    return evaluation, ModelVersion(verdict=verdict, evaluation=asdict(evaluation), rival_id=1)


@pytest.mark.parametrize(
    ("syntax", "sound", "candidate", "rival", "verdict", "says"),
    [
        (80, 20, (0, 0), None, Verdict.FIRST, "first model"),
        (80, 20, (70, 15), (60, 15), Verdict.BETTER, "scores 91.9 against 85.7 for model 1, on 100 pairs"),
        (80, 20, (60, 15), (60, 15), Verdict.NOT_BETTER, "Refused"),
        (80, 20, (80, 5), (50, 18), Verdict.COLLAPSE, "far worse on Pho"),
        (80, 4, (80, 0), (50, 4), Verdict.BETTER, "Accepted"),
        (10, 5, (8, 3), (8, 3), Verdict.NOT_WORSE, "fewer than 30"),
        (10, 5, (7, 3), (8, 3), Verdict.WORSE, "fewer than 30"),
        (0, 0, (0, 0), (0, 0), Verdict.UNTESTED, "untested"),
    ],
)
def test_each_verdict_and_its_reason(syntax, sound, candidate, rival, verdict, says):
    _, version = judge(syntax, sound, candidate, rival)
    assert version.verdict == verdict
    assert says in gate.reason(version)


def test_intervals_hold_the_score_and_narrow_with_more_pairs():
    few, many = (judge(n, 0, (n // 2, 0), None)[0].rows[0].candidate for n in (20, 320))
    assert few.low < many.low < many.f1 == pytest.approx(2 / 3) and many.f1 < many.high < few.high


ZH, EN = "反切的例子在这本书的第一章里", "An example of fanqie is in the first chapter of this book"
NOTHING = labelled(ZH, EN)
RIGHT = labelled(ZH, EN, ("反切", "fanqie", "Pho"))
UNLINKED = labelled(ZH, EN, ("反切", "", "Pho"), ("", "fanqie", "Pho"))
EAGER = labelled(ZH, EN, ("反切", "fanqie", "Pho"), ("例子", "example", "Pho"))
EVERYTHING = labelled(ZH, EN, ("反切", "fanqie", "Pho"), ("这本书的第一章", "the first chapter of this book", "Pho"))
ACCEPTED = Question(True, [("zh", "反切"), ("en", "fanqie")], [RIGHT])
REJECTED = Question(False, [("zh", "例子")], [replace(NOTHING, rejected=(("zh", 3, 5),))])


def ask(candidate, rival, pairs=()):
    """Ten accepted terms and ten rejected ones, after the test pairs."""
    evaluation = Exam(pairs, [], True, False, [ACCEPTED] * 10 + [REJECTED] * 10).evaluate(candidate, rival)
    verdict = gate.decide(evaluation, has_rival=True)
    return ModelVersion(verdict=verdict, evaluation=asdict(evaluation), rival_id=1)


@pytest.mark.parametrize(
    ("candidate", "rival", "verdict", "says"),
    [
        ([RIGHT] * 20, [EAGER] * 20, Verdict.NOT_WORSE, "not clearly behind model 1"),
        ([NOTHING] + [RIGHT] * 19, [RIGHT] * 20, Verdict.NOT_WORSE, "not clearly behind"),
        ([EAGER] * 20, [RIGHT] * 20, Verdict.WORSE, "is clearly behind"),
        ([UNLINKED] * 20, [RIGHT] * 20, Verdict.WORSE, "is clearly behind"),
        ([NOTHING] * 20, [EAGER] * 20, Verdict.WORSE, "is clearly behind"),
        ([EVERYTHING] * 20, [NOTHING] * 20, Verdict.WORSE, "marks far more of the text"),
    ],
)
def test_without_test_pairs_decisions_judge_and_neither_marking_all_nor_nothing_wins(candidate, rival, verdict, says):
    version = ask(candidate, rival)
    assert version.verdict == verdict and says in gate.reason(version)


@pytest.mark.parametrize(("right", "says"), [(9, "Accepted: on decisions"), (3, "Refused as worse: it scores 46.2")])
def test_beside_decisions_a_few_test_pairs_refuse_only_a_clear_loss(right, says):
    pairs = [SYNTAX] * 10
    assert says in gate.reason(ask([*finding(pairs, right, 0), *[RIGHT] * 20], pairs + [RIGHT] * 20, pairs))
