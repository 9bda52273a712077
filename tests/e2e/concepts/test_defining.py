"""The Define queue in a real browser, and the termbase on a phone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from mcgnn.core.pairs import Pair as Text
from termbank.concepts import definitions, drafts, editing
from termbank.formats.terms.records import Passage
from tests.support.browser import intercept
from tests.support.corpora import labelled, make_corpus
from tests.support.terms import add, concept_id

NAMED = ("这种语言称为中介语言。", "Such a language is called a bridge language. <b>")


@pytest.fixture
def book(transactional_db):
    for zh, en in (("中介语言", "bridge language"), ("语素", "morpheme"), ("资源", "resource")):
        add(zh, en)
    return make_corpus(
        [
            Text("下文讨论中介语言和资源。", "We will see bridge languages and resources."),
            Text(*NAMED),
            Text("语素很小。", "Morphemes are small."),
        ]
    )


@pytest.fixture
def page(visit, administrator, book):
    page = visit(administrator, reverse("define", args=[book.pk]))
    expect(page.locator(".headword")).to_have_text("语素 morpheme")
    return page


def stored(page, title):
    expect(page.locator("#save-state")).not_to_have_attribute("data-state", "waiting")
    return [(one.text, one.source) for one in editing.get(concept_id(title)).definitions]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_an_editor_takes_trims_skips_goes_back_and_undoes(page):
    press(page, "s", "1", "e", "Control+End", "Backspace", "Enter")
    source = "book, chapter"
    assert stored(page, "中介语言 / bridge language") == [(NAMED[0][:-1], source), (NAMED[1], source)]
    expect(page.locator("#left")).to_have_text("Still to define: 2")

    press(page, "z")
    expect(page.get_by_label("Definition in Chinese")).to_have_value(NAMED[0][:-1])
    assert stored(page, "中介语言 / bridge language") == []
    press(page, "Shift+Z", "b")
    page.get_by_label("Definition in English").fill("A language that links two others.")
    page.get_by_role("button", name="Save and next").dblclick()
    assert stored(page, "中介语言 / bridge language")[1:] == [("A language that links two others.", source)]

    expect(page.locator(".headword")).to_have_text("资源 resource")
    press(page, "Enter")
    expect(page.locator(".entry header")).to_contain_text("skipped earlier")
    press(page, "Enter")
    expect(page.locator(".empty")).to_contain_text("Every entry")
    assert len(stored(page, "资源 / resource")) == 2
    assert {source for _text, source in stored(page, "语素 / morpheme")} == {drafts.ACCEPTED_SOURCE}


def test_work_survives_a_lost_connection_a_reload_and_a_colleague(page, administrator):
    intercept(page, "**/concepts/*/definitions/", lambda route: route.abort())
    press(page, "1", "Enter")
    page.get_by_label("Definition in English").fill("Half a thought")
    expect(page.locator(".notice")).to_contain_text("The server is not answering")
    definitions.change(concept_id("语素 / morpheme"), administrator, add=[Passage("en", "Theirs.")])
    page.reload()
    expect(page.get_by_label("Definition in English")).to_have_value("Half a thought")
    page.unroute_all()
    expect(page.locator(".notice")).to_contain_text("Both definitions are kept")
    assert [text for text, _source in stored(page, "语素 / morpheme")] == [
        "语素很小。",
        "Theirs.",
        "Morphemes are small.",
    ]


def test_the_edit_page_offers_the_same_sentences(visit, administrator, book):
    page = visit(administrator, reverse("concept-edit", args=[concept_id("中介语言 / bridge language")]))
    page.get_by_role("button", name="Take").first.click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".facts .prose")).to_have_text(list(NAMED))


def test_a_term_can_be_looked_up_on_a_phone(visit, administrator):
    pair = labelled("语素很小。", "Morphemes are small.", ("语素", "Morphemes", "Mor"), document="a-long-name" * 6)
    make_corpus([pair], reviewed=True)
    add("中心语驱动的短语结构语法", "Head-Driven Phrase Structure Grammar", "Syn")
    page = visit(administrator, reverse("termbase"), viewport={"width": 360, "height": 700}, is_mobile=True)
    widths = [page.evaluate("document.documentElement.scrollWidth")]
    page.get_by_role("searchbox").fill("yusu")
    expect(page.get_by_role("status")).to_have_text("Concepts: 1")
    expect(page.get_by_role("link", name="morpheme")).to_be_in_viewport()
    page.get_by_role("link", name="morpheme").click()
    expect(page.locator("#concordance")).to_be_visible()
    assert [*widths, page.evaluate("document.documentElement.scrollWidth")] == [360, 360]
