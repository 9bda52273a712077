"""What people do twice, take back, or do while something else changes."""

import pytest
from playwright.sync_api import expect

from annotation.models import BlindPolicy, Claim
from termbank.models import Pair, Termbase
from termbank.taxonomy import editing
from tests.support.corpora import labelled, make_corpus
from tests.support.reviewing import Person, model_suggests, pair_of, plain_corpus, stored

SUBJECT, VERB = ("主语", "subject", "Syn"), ("动词", "verb", "Syn")


def clauses(count=3):
    return plain_corpus(*((f"{n}主语和动词。", f"{n} A subject and a verb.", SUBJECT) for n in range(count)))


def test_a_double_click_or_a_held_key_on_a_button_acts_once(review):
    editor = review(clauses(4))
    editor.page.locator("#accept").dblclick()
    editor.shows("p2").saved()
    editor.page.locator("#accept").focus()
    for _repeat in range(2):
        editor.page.keyboard.down("Enter")
    editor.page.keyboard.up("Enter")
    editor.saved()
    assert (editor.key, Pair.objects.filter(state="reviewed").count()) == ("p3", 2)


def test_closing_a_second_tab_leaves_the_first_its_pairs_and_a_reload_keeps_a_tabs_name(review):
    def asking(count):
        return context.expect_event("response", lambda answer: f'"count":{count}' in (answer.request.post_data or ""))

    corpus = clauses()
    page = review(corpus).page
    context = page.context
    with asking(6):
        page.reload()
    with asking(6), page.expect_popup() as opened:
        page.evaluate("open(location.pathname)")  # which copies the session's storage, as Duplicate does
    assert Claim.objects.filter(pair__key="p1").count() == 2
    with asking(0):
        opened.value.evaluate("dispatchEvent(new Event('pagehide'))")
    assert Person("lin", corpus).queue() == []


def test_two_people_label_one_pair_at_once_and_a_changed_answer_opens_it_again(review):
    corpus = clauses(1)
    BlindPolicy.objects.create(corpus=corpus, double_share=100)
    rui, lin = review(corpus).shows("p1"), review(corpus, "lin").shows("p1")
    rui.accept()
    lin.accept()
    expect(lin.page.locator("#progress")).to_contain_text("1 of 1")
    lin.press("b")
    lin.select("zh", "主语")
    lin.press("4")
    lin.accept()
    expect(lin.page.locator("#progress")).to_contain_text("0 of 1")
    assert (pair_of("p1").state, stored("p1")) == ("unreviewed", [])


@pytest.mark.parametrize(
    ("use_starter", "suggested", "first"),
    [
        (False, [("动词", "", "Syn"), ("", "verb forms", "Mor")], ("en", "verb")),
        (True, [("", "verb forms", "Mor")], ("en", "verb")),
        (True, [("", "verb forms", "Mor")], ("zh", "动词")),
    ],
)
def test_a_term_cut_out_of_a_longer_suggestion_does_not_pass_on_its_category(review, use_starter, suggested, first):
    corpus = plain_corpus(("动词有好几样。", "There are several verb forms.", *suggested))
    Termbase.objects.update(use_starter=use_starter)
    editor = review(corpus)
    editor.select(*first)
    assert editor.terms() == [VERB]


@pytest.mark.parametrize("keys", [[], ["ArrowRight", "6"], ["s"]], ids=["at once", "after an edit", "after a skip"])
def test_undoing_a_rejection_everywhere_brings_the_term_back_on_screen(review, keys):
    editor = review(
        plain_corpus(*((f"{n}主语和动词。", f"{n} A subject and a verb.", SUBJECT, VERB) for n in range(2)))
    )
    editor.click("zh", "动词")
    editor.press("d")
    editor.button("Reject 1")
    expect(editor.page.locator(".stage mark")).to_have_count(2)
    editor.press(*keys)
    editor.button("Undo this batch")
    expect(editor.page.locator(".notices")).to_contain_text("Undone")
    if keys == ["s"]:
        editor.press("b")
    expect(editor.shows("p1").page.locator(".stage mark")).to_have_count(4)
    editor.accept()
    assert stored("p1") == [("主语", "subject", "Sem" if "6" in keys else "Syn"), VERB]


def test_work_on_a_removed_pair_is_kept_and_goes_to_the_text_when_it_is_imported_again(review):
    editor = review(clauses())
    editor.press("ArrowRight", "6")
    Pair.stored.filter(key="p1").delete()
    editor.press("Enter")
    expect(editor.page.locator(".notices")).to_contain_text("no longer here")
    with editor.page.expect_response(lambda response: response.status == 201):
        editor.shows("p2").press("Enter")
    make_corpus([labelled("改过的主语。", "The Subject, corrected.", id="p1")])
    editor.page.reload()
    editor.button("Open")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Semantics")
    editor.button("Carry mine to this pair")
    expect(editor.page.locator(".stage")).to_contain_text("改过的")
    editor.accept()
    assert stored("p1") == [("主语", "Subject", "Sem")]


def test_a_retired_category_shows_by_name_and_stays_through_a_save(review, administrator):
    corpus = clauses()
    Person("lin", corpus).save("p1", SUBJECT, state="partly_reviewed")
    editing.retire("Syn", administrator)
    editor = review(corpus)
    expect(editor.page.locator(".terms")).to_contain_text("Syntax (retired)")
    editor.accept()
    assert (stored("p1"), pair_of("p1").state) == ([SUBJECT], "reviewed")


def test_only_a_models_suggestion_has_a_percentage(review):
    corpus = make_corpus([labelled("音位和喵呜。", "A phoneme and a meow.", id="p1")])
    model_suggests("p1", ("喵呜", "meow", "Pho"), confidence=0.9)
    expect(review(corpus).page.locator(".terms .origin")).to_have_text(["starter (model-written)", "model 90%"])


def test_the_progress_leaves_out_what_is_not_prose_until_it_is_asked_for(review):
    corpus = clauses()
    Pair.stored.exclude(key="p2").update(aside=True)
    editor = review(corpus)
    editor.shows("p2").accept()
    expect(editor.page.locator("#progress")).to_contain_text("1 of 1 reviewed")
    editor.page.get_by_role("link", name="references too (2)").click()
    expect(editor.shows("p1").page.locator("#progress")).to_contain_text("1 of 3 reviewed")
