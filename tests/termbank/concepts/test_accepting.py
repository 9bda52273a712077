import pytest
from django.core.exceptions import PermissionDenied

from mcgnn.core.pairs import Pair as Text
from termbank.concepts import accepting, editing
from termbank.formats.terms.records import ABBREVIATION, Passage, TermRecord
from termbank.models import Concept, Role
from termbank.models.termbase import Acceptance
from tests.support.corpora import make_corpus, make_user
from tests.support.terms import add, change, concept_id, concepts, record, review

pytestmark = pytest.mark.django_db

VP = TermRecord("en", "VP", kind=ABBREVIATION)


@pytest.fixture
def book():
    return make_corpus([Text("动词短语很长", "Verb phrases are long"), Text("动词短语很短", "A VP is short")])


@pytest.fixture
def linked(book):
    review("动词短语很长", ("动词短语", "Verb phrases", "Syn"))
    review("动词短语很短", ("动词短语", "VP", "Syn"))
    return book


def accept(corpus, zh="动词短语", en="verb phrase", *more, user=None, category=""):
    return accepting.accept(corpus.pk, [*more, *record(zh, en).terms], user, category)


def terms(concept):
    return [(term.text, term.status) for term in editing.get(concept).terms]


@pytest.mark.parametrize("status", ["", "preferred"])
def test_an_abbreviation_is_never_the_headword(status):
    short = TermRecord("en", "VP", status, kind=ABBREVIATION)
    concept = add("动词短语", "verb phrase")
    change(concept, terms=(short, *editing.get(concept).terms))
    assert [(term.text, term.status, term.kind) for term in editing.get(concept).en] == [
        ("verb phrase", "preferred", ""),
        ("VP", "admitted", ABBREVIATION),
    ]


def test_a_curator_s_acceptance_joins_the_proposals_and_approves(linked):
    accepted = accept(linked, "动词短语", "verb phrase", VP)
    [only] = concepts().values()
    assert (only.title, only.state, only.categories) == ("动词短语 / verb phrase", "approved", ("Syn",))
    assert only.en[1].kind == ABBREVIATION
    assert Concept.objects.filter(from_review=True, automatic=False, acceptances__corpus=linked).exists()
    for _twice in range(2):
        accepting.take_back(accepted.act, None)
    assert set(concepts()) == {"动词短语 / verb phrase", "动词短语 / VP"}
    assert set(Concept.objects.values_list("automatic", "state")) == {(True, "proposed")}


def test_a_reviewer_proposes_and_cannot_change_an_editor_s_concept(book):
    reviewer = make_user("rui", corpus=book, role=Role.REVIEWER)
    known = add("语素", "morpheme")
    assert accept(book, user=reviewer).state == "proposed"
    assert accept(book, "语素|词素", "morpheme", user=reviewer).concept_id == known
    assert len(terms(known)) == 2
    with pytest.raises(PermissionDenied):
        accept(book, user=make_user("vi", corpus=book, role=Role.VIEWER))


def test_taking_back_leaves_a_known_concept_as_it_was(book):
    known = add("动词词组", "verb phrase", state="proposed")
    before = editing.get(known)
    accepted = accept(book, "动词短语|动词词组", "verb phrase", VP, category="Syn")
    after = editing.get(known)
    assert (after.title, after.state, len(after.terms)) == ("动词词组 / verb phrase", "approved", 4)
    assert not Concept.objects.get().from_review
    accepting.take_back(accepted.act, None)
    assert editing.get(known) == before


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_acceptances_of_one_concept_are_taken_back_in_any_order(book, order):
    other = make_corpus([Text("动词词组", "verb phrase")], "other")
    acts = [accept(book, "动词短语", "verb phrase", VP), accept(other, "动词短语|动词词组")]
    accepting.take_back(acts[order[0]].act, None)
    [left] = concepts().values()
    assert left.state == "approved"
    assert {term.text for term in left.terms} == {"动词短语", "verb phrase", ["VP", "动词词组"][order[1]]}
    accepting.take_back(acts[order[1]].act, None)
    assert not concepts()


def test_the_approval_goes_with_the_curator_s_acceptance(book):
    first = accept(book)
    accept(book, user=make_user("rui", corpus=book, role=Role.REVIEWER))
    accepting.take_back(first.act, None)
    assert editing.get(first.concept_id).state == "proposed"


def test_taking_back_keeps_an_editor_s_work(book):
    accepted = accept(book)
    change(accepted.concept_id, definitions=(Passage("en", "A phrase headed by a verb."),))
    accepting.take_back(accepted.act, None)
    left = editing.get(accepted.concept_id)
    assert (left.state, len(left.definitions), Acceptance.objects.count()) == ("proposed", 1, 0)


def test_acceptance_and_origin_follow_merges_and_splits(book):
    accepted, target = accept(book), add("动词词组", "verbal group")
    editing.merge(target, [accepted.concept_id], None)
    part = editing.split(target, [("zh", "动词短语"), ("en", "verb phrase")], None)
    marked = Concept.objects.filter(from_review=True, acceptances__corpus=book)
    assert set(marked.values_list("pk", flat=True)) == {target, part}
    accepting.take_back(accepted.act, None)
    assert not Acceptance.objects.exists()
    assert concept_id("动词短语 / verb phrase") == part
