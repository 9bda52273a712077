"""Decisions about terms, made as people make them, become training data and the gate's questions."""

import pytest

from annotation.models import BlindPolicy, ModelVersion
from annotation.suggesters import termbase
from annotation.training import datasets, gate, news, questions, sampling
from mcgnn.core import pairs as core
from termbank.concepts import editing
from termbank.formats.terms.records import ConceptRecord, TermRecord
from termbank.models import Category, Concept, Pair, Role, Split
from tests.support import ranked
from tests.support.corpora import labelled, make_corpus
from tests.support.reviewing import Person, model_suggests, plain_corpus, summary

pytestmark = pytest.mark.django_db

INITIAL = ("声母在前", "The initial is first")
MARKED = [("声母", "initial", "Pho")]


def book(*sentences, role=Role.CURATOR):
    """Its pairs are p1, p2 and so on. One further pair is reviewed, so that there is always something to learn."""
    corpus = plain_corpus(*sentences)
    make_corpus([labelled("主语很短", "The subject is short", ("主语", "subject", "Syn"))], "other", reviewed=True)
    Pair.objects.update(split=Split.TRAIN)
    return Person("eve", corpus, role)


def accept(person, zh="声母", en="initial", category="Pho", **fields):
    return ranked.decide(person, "accept", zh, en, category=category, **fields)


def approve(zh, en, **fields):
    terms = (TermRecord("zh", zh), TermRecord("en", en))
    editing.create(ConceptRecord(terms, state="approved", categories=("Pho",), **fields), None)


def learnt():
    """By pair: the terms, and then the texts that are none."""
    return {
        pair.id: summary(pair.spans) + [pair.text(side)[start:end] for side, start, end in pair.rejected]
        for pair in datasets.take_snapshot().train
        if pair.is_partial
    }


@pytest.mark.parametrize("role", [Role.REVIEWER, Role.CURATOR])
def test_an_accepted_pair_trains_where_both_terms_stand_until_it_is_taken_back(role):
    editor = book(INITIAL, ("声母很短", "It is short"), ("声母与声母", "An initial"), role=role)
    before = datasets.take_snapshot().fingerprint(None)
    decision = accept(editor)
    repeated = [("声母", "", "Pho"), ("声母", "", "Pho"), ("", "initial", "Pho")]
    assert learnt() == {"p1": MARKED, "p3": repeated}
    data = datasets.take_snapshot()
    assert all(pair.document for pair in data.train) and data.fingerprint(None) != before
    ranked.take_back(editor, decision)
    assert (learnt(), datasets.take_snapshot().fingerprint(None)) == ({}, before)


def test_a_term_inside_a_longer_one_is_not_marked_and_suggestions_do_not_change_the_fingerprint():
    editor = book(
        ("零声母", "A zero initial"),
        ("复声母", "A complex initial"),
        ("浊声母", "A voiced initial"),
        ("这声母", "This initial"),
    )
    accept(editor)
    accept(editor, "零声母", "zero initial", category="")
    ranked.decide(editor, "reject", "这声母", "this initial")
    before = datasets.take_snapshot().fingerprint(None)
    ranked.rank(editor.corpus, ("复声母", "complex initial", 1), ("这声母", "this initial", 1))
    model_suggests("p3", ("浊声母", "voiced initial", "Pho"))
    assert learnt() == {"p1": [("零声母", "zero initial", "")], "p4": MARKED}
    assert datasets.take_snapshot().fingerprint(None) == before


def test_approved_concepts_train_unless_they_are_everyday_words_obsolete_or_of_a_retired_category():
    book(INITIAL, ("结构很短", "The structure is short"))
    approve("声母", "initial")
    approve("结构", "structure", everyday=True)
    assert learnt() == {"p1": MARKED}
    Category.objects.filter(code="Pho").update(retired=True)
    assert learnt() == {}
    Category.objects.update(retired=False)
    editing.set_state(Concept.objects.values_list("pk", flat=True), "obsolete", None)
    assert learnt() == {}


def test_an_unticked_sentence_teaches_that_the_words_are_not_the_term_there():
    editor = book(INITIAL, ("声母的初期", "The initial stage"))
    [_first, second] = editor.occurrences("声母", "initial")
    accept(editor, unticked=[{"pair": second["pair"], "places": second["spans"]}])
    assert learnt() == {"p1": MARKED, "p2": ["initial", "声母"]}


def test_a_rejection_spares_a_side_that_is_a_term_elsewhere():
    editor = book(("主语的例子", "An example of it"), ("问题很多", "A problem"), ("这个问题", "This one"))
    ranked.decide(editor, "reject", "问题", "problem")
    editor.decide("reject", "主语", "example")
    assert learnt() == {"p1": ["example"], "p2": ["problem", "问题"]}


def test_a_reviewers_rejection_of_an_approved_concept_holds_only_in_their_corpus():
    reviewer = book(INITIAL, role=Role.REVIEWER)
    make_corpus([core.Pair("声母在后", "The initial is last", id="elsewhere")], "third")
    Pair.objects.update(split=Split.TRAIN)
    approve("声母", "initial")
    ranked.decide(reviewer, "reject", "声母", "initial")
    assert learnt() == {"elsewhere": MARKED}


def test_decide_everywhere_also_trains_on_later_text_but_not_where_it_was_unticked(django_capture_on_commit_callbacks):
    editor = book(INITIAL, ("声母的初期", "The initial stage"))
    first, second = editor.occurrences("声母", "initial")
    with django_capture_on_commit_callbacks(execute=True):
        left_out = [{"pair": second["pair"], "places": second["spans"]}]
        editor.decide("accept", "声母", "initial", "Pho", [first], unticked=left_out)
    make_corpus([core.Pair("声母在后", "The initial is last", id="later")])
    Pair.objects.update(split=Split.TRAIN)
    assert learnt() == {"p1": MARKED, "later": MARKED}


def test_pairs_that_are_set_aside_wait_for_blind_review_or_are_for_testing_are_left_alone():
    accept(editor := book(*((f"声母{n}", f"initial {n}") for n in range(4))))
    Pair.objects.filter(key="p1").update(aside=True)
    Pair.objects.filter(key="p2").update(split=Split.TEST)
    Pair.objects.filter(key="p3").update(split=Split.DEV)
    assert learnt().keys() == {"p3", "p4"}
    BlindPolicy.objects.create(corpus=editor.corpus, scope=BlindPolicy.Scope.EVALUATION)
    assert learnt().keys() == {"p4"}


def test_the_sample_is_bounded_and_gives_a_rare_term_its_turn(monkeypatch):
    editor = book(*((f"声母{n}", f"initial {n}") for n in range(20)), ("反切", "fanqie"), ("音节", "syllable"))
    editor.decide("accept", "声母", "initial", "Pho")
    accept(editor, "反切", "fanqie")
    editor.save("p22", ("音节", "syllable", "Pho"), state="partly_reviewed")
    assert 2 + sampling.EACH <= len(learnt()) <= 2 + 2 * sampling.EACH
    monkeypatch.setattr(sampling, "MOST_PAIRS", 3)
    assert sorted(terms[0][0] for terms in learnt().values()) == sorted(["声母", "反切", "音节"])


def test_each_decision_counts_once_towards_the_schedule():
    editor = book(INITIAL, ("声母在后", "The initial is last"), ("问题", "problem"), ("音节", "syllable"))
    editor.decide("accept", "声母", "initial", "Pho")
    editor.decide("reject", "问题", "problem")
    editor.save("p4", ("音节", "syllable", "Pho"), state="partly_reviewed")
    accept(editor, "反切", "fanqie")
    ranked.take_back(editor, accept(editor, "韵母", "final"))
    assert news.count() == 5
    data = datasets.take_snapshot()
    ModelVersion.objects.create(last_revision=data.last_revision, last_decision=data.last_decision)
    assert news.count() == 0


NAMES = [(f"{zh}声", f"{en} tone") for zh, en in zip("甲乙丙丁戊己庚辛壬癸子丑", "bcdfghjklmnp", strict=True)]
WRONG = [(f"{zh}物", f"{en} thing") for zh, en in zip("甲乙丙丁戊己", "bcdfgh", strict=True)]


@pytest.fixture
def deciding(monkeypatch):
    """Two sentences for each name. Half of the decisions are kept for the gate."""
    monkeypatch.setattr(questions, "SHARE", 0.5)
    monkeypatch.setattr(questions, "FEWEST", 2)
    editor = book(*((f"{zh}在第{n}处", f"The {en} is at {n}") for zh, en in NAMES + WRONG for n in (1, 2)))
    for zh, en in NAMES:
        accept(editor, zh, en)
    for zh, en in WRONG:
        ranked.decide(editor, "reject", zh, en)
    return editor


def asked(exam):
    return {question.terms[0][1] for question in exam.questions}


def test_the_decisions_that_are_asked_about_reach_neither_model(deciding):
    live = datasets.take_snapshot()
    exam = datasets.take_exam([live])
    accepted, rejected = ({zh for zh, _en in names} for names in (NAMES, WRONG))
    assert asked(exam) & accepted and asked(exam) & rejected and accepted - asked(exam)
    told = repr((live, exam.glossary))
    assert {zh for zh in accepted | rejected if zh not in told} == asked(exam)
    assert asked(exam) & accepted <= {entry.zh[0] for entry in termbase.entries()}

    again = datasets.take_snapshot(live)
    assert again == live and asked(datasets.take_exam([again, live])) == asked(exam)


def test_a_decision_that_the_live_model_was_told_of_is_not_asked_about_and_trains(deciding, monkeypatch):
    monkeypatch.setattr(questions, "SHARE", 0)
    live = datasets.take_snapshot()
    monkeypatch.setattr(questions, "SHARE", 0.5)
    data = datasets.take_snapshot(live)
    assert (data.train, datasets.take_exam([data, live]).questions) == (live.train, [])


def test_no_decision_is_held_back_once_there_are_enough_test_pairs(deciding, monkeypatch):
    monkeypatch.setattr(gate, "ENOUGH_PAIRS", 1)
    Pair.objects.filter(state=core.State.REVIEWED).update(split=Split.TEST)
    data = datasets.take_snapshot()
    assert (data.counts["partial"], datasets.take_exam([data]).questions) == (2 * len(NAMES + WRONG), [])
