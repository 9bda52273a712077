import pytest
from django.core.management import call_command
from django.urls import reverse

from annotation.models import BlindPolicy
from mcgnn.core.errors import InputError, UserError
from termbank.concepts import accepting, editing
from termbank.deliverables.check import deciding, direction, findings, freshness
from termbank.formats.terms.records import TermRecord
from termbank.jobs import queue
from termbank.models import Job, Pair, Role
from tests.support.checking import BOOK, add_glossary, check, make_book, sheets, to_change
from tests.support.corpora import make_user, run_jobs
from tests.support.terms import add, change, record, review

MORPHEME, GLIDE = ("morpheme", "词素"), ("glide", "流转音")
AT_FIRST = [("1.2", "词素", "语素"), ("1.2", "词素", "语素"), ("2.10", "流转音", "滑音")]


@pytest.fixture
def concepts(transactional_db):
    return add_glossary()


@pytest.fixture
def book(concepts):
    return make_book()


@pytest.fixture
def chen(book):
    return make_user("chen", corpus=book, role=Role.CURATOR)


def decide(finding, user, action, comment=""):
    deciding.decide(finding.row.corpus_id, finding.row.pk, user, action, comment)


def statuses(concept_id):
    return {term.text: term.status for term in editing.get(concept_id).zh}


def test_the_command_names_each_other_rendering_with_nothing_linked(book, tmp_path):
    make_book([("9", "这个形位很短。", "This morpheme is short.")], "another client")
    call_command("check_terms", "book", out=tmp_path / "f.xlsx")
    assert sheets((tmp_path / "f.xlsx").read_bytes()) == {
        "Findings": [
            ("1.2", "morpheme", "词素", "语素", "这个词素很长。", "This morpheme is long.", None, None),
            ("1.2", "morpheme", "词素", "语素", "每个词素都有意义。", "Every morpheme has a meaning.", None, None),
            ("2.10", "glide", "流转音", "滑音", "这个流转音很长。", "This glide is long.", None, None),
        ]
    }


def test_the_command_says_why_it_writes_nothing(transactional_db, tmp_path):
    make_book()
    for name, cause in (("f.xlsx", "no glossary yet"), ("f.csv", "ends in .xlsx")):
        with pytest.raises(UserError, match=cause):
            call_command("check_terms", "book", out=tmp_path / name)
        assert not (tmp_path / name).exists()


def test_abbreviations_titles_examples_and_inflections_are_no_findings(concepts):
    add("宾语", "object|OBJ")
    add("动词位置", "verb position")
    rows = [
        ("3", "宾语在后。", "The object follows."),
        ("3", "这个值是必需的。", "The OBJ value is needed."),
        ("3", "动词位置不变。", "The verb position is fixed."),
        ("3", "动词的位置很自由。", "The verb position is free."),
        ("3", "见 The morpheme today 一书。", "See the book The morpheme today."),
        ("3", "他买了形位。", "He bought a morpheme.", {"kind": "example"}),
        ("3", "", "This morpheme was not translated."),
    ]
    assert set(check(make_book(BOOK + rows))) == {MORPHEME, GLIDE}


def test_a_term_that_was_left_out_is_only_a_less_certain_finding(concepts, tmp_path):
    book = make_book([*BOOK, ("3", "它很短。", "This morpheme is short.")])
    assert check(book)["morpheme", ""].is_doubtful
    call_command("check_terms", "book", out=tmp_path / "f.xlsx")
    found = sheets((tmp_path / "f.xlsx").read_bytes())
    assert len(found["Findings"]) == 3
    assert [row[:5] for row in found["Less certain"]] == [("3", "morpheme", None, "语素", "它很短。")]


def test_the_direction_decides_which_side_is_checked(concepts):
    book = make_book([*BOOK, ("3", "这个语素很长。", "This moneme is long.")])
    assert set(check(book)) == {MORPHEME, GLIDE}
    freshness.state_direction(book, "zh")
    assert freshness.is_behind(book.pk)
    assert set(check(book)) == {("语素", "moneme")}


def test_the_direction_is_guessed_from_what_the_translator_left_in_the_original_script():
    plain = [(zh, en) for _section, zh, en in BOOK]
    assert direction.guess(plain) == "both"
    assert direction.guess(plain + [("Bresnan 提出了它。", "Bresnan proposed it.")] * 5) == "en"
    assert direction.guess(plain + [("“了”是助词。", "Le 了 is a particle.")] * 5) == "zh"


def test_a_deprecated_term_comes_first_and_an_admitted_one_is_allowed(book, concepts):
    change(concepts["morpheme"], terms=record("语素|词素", "morpheme").terms)
    assert list(check(book)) == [GLIDE]
    change(concepts["morpheme"], terms=record("语素", "morpheme").terms)
    change(concepts["glide"], terms=record("滑音|!流转音", "glide").terms)
    assert list(check(book)) == [GLIDE, MORPHEME]


def test_a_variant_that_came_with_an_accepted_row_is_asked_about_once(book, chen):
    terms = [TermRecord("zh", "语素"), TermRecord("zh", "词素"), TermRecord("en", "morpheme")]
    accepting.accept(book.pk, terms, chen)
    decide(check(book)[MORPHEME], chen, "allow")
    assert set(check(make_book(name="second edition"))) == {GLIDE}


def test_two_entries_for_one_term_are_one_finding(book):
    add("词素", "morpheme")
    assert set(check(book)) == {MORPHEME, GLIDE}
    assert to_change(book) == AT_FIRST


def test_a_reviewer_s_link_names_the_rendering(book):
    review("这个流转音很长。", ("转音", "glide", "Pho"))
    assert ("glide", "转音") in check(book)


@pytest.mark.parametrize(
    ("action", "terms", "rows"),
    [
        ("replace", {"语素": "preferred", "词素": "deprecated"}, AT_FIRST),
        ("adopt", {"词素": "preferred", "语素": "deprecated"}, [("1.1", "语素", "词素")] * 3 + AT_FIRST[2:]),
        ("allow", {"语素": "preferred", "词素": "admitted"}, AT_FIRST[2:]),
        ("dismiss", {"语素": "preferred"}, AT_FIRST[2:]),
    ],
)
def test_a_decision_updates_the_concept_survives_a_new_run_and_can_be_undone(book, concepts, chen, action, terms, rows):
    finding = check(book)[MORPHEME]
    for _twice in range(2):
        decide(finding, chen, action)
    assert not freshness.is_behind(book.pk)
    for _before_and_after_a_run in range(2):
        assert (statuses(concepts["morpheme"]), to_change(book)) == (terms, rows)
        assert findings.counts(book.pk) == (1, 0, 1)
        check(book)
    decide(finding, chen, "")
    assert statuses(concepts["morpheme"]) == {"语素": "preferred"}
    assert (to_change(book), findings.counts(book.pk)) == (AT_FIRST, (2, 0, 0))


def test_a_decision_outlasts_a_merge_and_keeps_its_comment(book, concepts, chen, client):
    found = check(book)
    decide(found[MORPHEME], chen, "dismiss")
    decide(found[GLIDE], chen, "replace", "=as in chapter 2")
    editing.merge(add("语素", "moneme"), [concepts["morpheme"]], chen)
    assert check(book)[MORPHEME].ruling.action == "dismiss"
    client.force_login(chen)
    content = client.get(reverse("deliver", args=[book.pk]), {"file": "findings"}).getvalue()
    assert [(row[2], row[6]) for row in sheets(content)["Findings"]] == [("流转音", "=as in chapter 2")]


def test_undo_leaves_what_an_editor_has_changed_since(book, concepts, chen):
    decide(finding := check(book)[MORPHEME], chen, "allow")
    change(concepts["morpheme"], terms=record("词素|语素", "morpheme").terms)
    with pytest.raises(InputError, match="has become the glossary's rendering"):
        decide(finding, chen, "replace")
    decide(finding, chen, "")
    assert statuses(concepts["morpheme"]) == {"词素": "preferred", "语素": "admitted"}


def test_the_page_leaves_the_work_to_a_job_and_does_not_repeat_a_cancelled_one(book, chen, client):
    client.force_login(chen)
    page = reverse("check", args=[book.pk])
    assert "流转音" not in client.get(page).text
    queue.cancel(Job.objects.get())
    assert "Try again" in client.get(page).text
    client.post(reverse("check-again", args=[book.pk]))
    run_jobs()
    assert "<mark>流转音</mark>" in client.get(page).text
    assert Job.objects.count() == 2
    old = client.get(reverse("consistency"), {"corpus": book.pk, "download": ""}, follow=True)
    assert len(sheets(old.getvalue())["Findings"]) == 3
    assert client.get(reverse("consistency")).url == page


def test_pages_of_findings_skip_none_while_they_are_being_decided(book, chen):
    check(book)
    [first], has_more = findings.page(book.pk, "open", "", None, 1)
    decide(first, chen, "dismiss")
    [second], still_more = findings.page(book.pk, "open", "", first.row.pk, 1)
    assert (has_more, still_more, {first.row.text, second.row.text}) == (True, False, {"词素", "流转音"})


def test_a_reviewer_sees_no_sentence_that_waits_for_blind_review(book, chen, client):
    finding = check(book)[GLIDE]
    BlindPolicy.objects.create(corpus=book, double_share=100)
    client.force_login(rui := make_user("rui", corpus=book, role=Role.REVIEWER))
    assert "流转音" not in client.get(reverse("check", args=[book.pk])).text
    assert "很长" not in client.get(reverse("check-places", args=[book.pk, finding.row.pk])).text
    assert (to_change(book, rui), to_change(book, chen)) == ([], AT_FIRST)


def test_a_finding_is_reached_only_through_its_own_corpus(book, client):
    finding, own = check(book)[GLIDE], make_book(name="own")
    client.force_login(make_user("sam", corpus=own, role=Role.CURATOR))
    assert client.get(reverse("check-places", args=[own.pk, finding.row.pk])).status_code == 404
    address = reverse("api-finding", args=[own.pk, finding.row.pk])
    assert client.post(address, {"decision": "adopt"}, "application/json").status_code == 404


def test_a_sentence_that_has_gone_leaves_the_findings(book):
    check(book)
    Pair.objects.filter(zh__contains="流转音").update(superseded=True)
    assert to_change(book) == AT_FIRST[:2]
    assert freshness.is_behind(book.pk)
    assert set(check(book)) == {MORPHEME}
