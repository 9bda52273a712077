from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import BlindPolicy
from termbank.models import Role
from tests.support.editor import Editor
from tests.support.reviewing import Person, model_suggests, pair_of, plain_corpus, stored

INITIAL, FINAL = ("声母", "initial", "Pho"), ("韵母", "final", "Pho")
PAIRS = [
    ("声母在韵母前。", "The initial precedes the final.", INITIAL, FINAL),
    ("这个声母送气。", "This initial is aspirated.", INITIAL),
    ("初期不讲声母。", "At the initial stage we skip it.", INITIAL),
]


def test_a_term_is_decided_everywhere_except_where_unticked_and_one_undo_takes_it_back(review):
    editor = review(plain_corpus(*PAIRS))
    editor.press("ArrowRight", "d")
    expect(editor.page.locator(".occurrences li")).to_have_count(2)
    editor.page.get_by_role("checkbox", name="初期不讲声母。").uncheck()
    editor.page.get_by_role("dialog").get_by_label("Category").select_option("His")
    editor.button("Accept 1 as Historical Linguistics")
    expect(editor.page.locator(".notices")).to_contain_text("Pairs changed: 1")
    assert (stored("p2"), stored("p3")) == ([("声母", "initial", "His")], [])
    assert editor.terms()[0] == ("声母", "initial", "His")

    editor.accept()
    expect(editor.shows("p2").page.locator(".stage mark.confirmed")).to_have_count(2)
    editor.button("Undo this batch")
    expect(editor.page.locator(".stage mark.suggested")).to_have_count(2)
    assert (stored("p1")[0][2], pair_of("p2").state) == ("His", "unreviewed")
    editor.accept()
    assert stored("p2") == [INITIAL]


def test_the_filters_choose_the_queue(review):
    corpus = plain_corpus(*(pair[:2] for pair in PAIRS))
    model_suggests("p2", INITIAL, confidence=0.3)
    editor = review(corpus)
    editor.page.get_by_label("Order").select_option("uncertain")
    editor.shows("p2").page.get_by_text("Filters").click()
    editor.page.get_by_label("Text").fill("初期")
    editor.page.keyboard.press("Enter")
    editor.shows("p3").press("s")
    expect(editor.page.locator("#end")).to_contain_text("end of the queue")


def test_two_people_label_blind_and_a_curator_settles_side_by_side(review):
    corpus = plain_corpus(PAIRS[0])
    BlindPolicy.objects.create(corpus=corpus, double_share=100)
    Person("lin", corpus).save("p1", INITIAL, ("韵母", "final", "Lex"))
    editor = review(corpus)
    assert editor.marks() == []
    for zh, en in (("声母", "initial"), ("韵母", "the final")):
        editor.select("zh", zh)
        assert editor.terms()[-1] == (zh, "", "")
        editor.select("en", en)
        editor.press("1")
    editor.accept()
    assert pair_of("p1").state == "unreviewed"

    editor = review(corpus, "chen", "?state=disputed", Role.CURATOR)
    expect(editor.page.locator(".version h3")).to_have_text(["lin", "rui"])
    assert editor.terms() == [INITIAL]
    editor.page.locator(".version", has_text="Lexicology").get_by_role("button", name="Take").click()
    editor.press("1")
    editor.accept()
    revision = pair_of("p1").revision
    assert (stored("p1"), revision.kind, revision.blind) == ([INITIAL, FINAL], "settlement", True)


def test_a_viewer_reads_but_cannot_edit(visit):
    corpus = plain_corpus(*PAIRS)
    page = visit(Person("vic", corpus, Role.VIEWER).user, reverse("reading", args=[corpus.pk]))
    expect(page.locator(".reading li").first.locator("mark")).to_have_text(["声母", "韵母", "initial", "final"])
    page.locator(".reading a").first.click()
    editor = Editor(page)
    editor.press("ArrowRight", "x")
    assert editor.terms() == [INITIAL, FINAL]
    editor.press("Enter")
    editor.shows("p2")
    assert pair_of("p1").revision is None
