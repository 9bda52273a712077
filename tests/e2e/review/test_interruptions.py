"""No edit is lost, whatever gets in the way."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotation.models import Claim
from termbank.corpus.pairs import new_pair
from termbank.models import Category, Import, Pair, Revision, Role
from tests.support.browser import intercept
from tests.support.corpora import PASSWORD, make_user
from tests.support.editor import Editor
from tests.support.reviewing import Person, model_suggests, pair_of, plain_corpus, stored

SUBJECT, TOPIC = ("主语", "subject", "Syn"), ("主语", "subject", "Pra")
SAVES = "**/revisions/"


def clauses(count=3):
    return plain_corpus(
        *((f"第{n}个主语在动词前。", f"Here subject {n} precedes a verb.", SUBJECT) for n in range(count))
    )


def as_topic(editor):
    editor.press("ArrowRight", "7")
    return editor


def log_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_work_and_its_undo_steps_survive_a_reload_and_a_closed_tab(review):
    editor = review(clauses())
    editor.accept()
    as_topic(editor.shows("p2")).press("f")
    editor.page.keyboard.type("half a thought")
    editor.page.reload()
    assert Editor(editor.page).shows("p2").terms() == [TOPIC]

    context, address = editor.page.context, editor.page.url.partition("?")[0]
    editor.page.close()
    page = context.new_page()
    page.goto(address)
    editor = Editor(page).shows("p2")
    expect(page.locator("#hint")).to_contain_text("brought back")
    editor.press("z")
    assert editor.terms() == [SUBJECT]
    editor.press("Shift+z", "f")
    expect(page.locator("#comment")).to_have_value("half a thought")
    editor.press("Escape")
    editor.accept()
    assert stored("p2") == [TOPIC]


def test_edits_to_a_skipped_pair_are_offered_again(review):
    editor = as_topic(review(clauses()))
    editor.press("s")
    editor.shows("p2").page.reload()
    editor.button("Open p1")
    editor.shows("p1").accept()
    editor.shows("p2")
    assert stored("p1") == [TOPIC]


def test_work_goes_on_while_the_server_is_away_for_over_a_minute(review):
    editor = review(clauses(4))
    page = editor.page
    page.clock.install()
    intercept(page, "**/api/**", lambda route: route.abort())
    editor.press("Enter", "Enter", "b")
    as_topic(editor.shows("p2")).press("Enter")
    editor.shows("p3").select("zh", "动词")
    editor.select("en", "verb")
    editor.press("Enter")
    for _ in range(4):
        page.clock.fast_forward(20_000)
    expect(page.locator(".notices")).to_contain_text("The server is not answering")
    expect(page.locator("#save-state")).to_have_text("Not saved yet: 4")
    assert not Revision.objects.exists()

    page.unroute("**/api/**")
    editor.saved()
    assert [stored(key) for key in ("p1", "p2", "p3")] == [[SUBJECT], [TOPIC], [SUBJECT, ("动词", "verb", "Syn")]]
    assert set(Revision.objects.values_list("standing", flat=True)) == {"agreed"}
    expect(page.locator(".notices")).to_be_empty()


def test_a_save_that_got_no_answer_is_sent_from_the_next_tab_and_stored_once(review):
    editor = review(clauses())
    intercept(editor.page, SAVES, lambda route: (route.fetch(), route.fulfill(status=502, body="Bad gateway")))
    as_topic(editor).press("Enter", "Enter")
    expect(editor.page.locator("#save-state")).to_have_text("Not saved yet: 2")
    context, address = editor.page.context, editor.page.url.partition("?")[0]
    editor.page.close()

    page = context.new_page()
    page.goto(address)
    Editor(page).shows("p3").saved()
    assert (stored("p1"), stored("p2"), Revision.objects.count()) == ([TOPIC], [SUBJECT], 2)


def test_after_an_expired_login_work_is_saved_under_its_author_only(review):
    corpus = clauses()
    make_user("lin", corpus=corpus, role=Role.REVIEWER)
    editor = review(corpus)
    Session.objects.all().delete()
    as_topic(editor).press("Enter")
    with editor.page.expect_popup() as popup:
        editor.page.get_by_role("link", name="Log in").click()
    address = popup.value.url
    with editor.page.expect_response(
        lambda response: "revisions" in response.url and "other_author" in response.text()
    ):
        log_in(popup.value, "lin")
    assert not Revision.objects.exists()

    popup.value.goto(address)
    log_in(popup.value, "rui")
    editor.saved()
    assert (stored("p1"), pair_of("p1").revision.author.username) == ([TOPIC], "rui")


def test_a_browser_that_stores_nothing_still_saves_and_says_so(review):
    editor = review(clauses())
    editor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    expect(as_topic(editor).page.locator(".notices")).to_contain_text("refuses to store")
    editor.accept()
    assert stored("p1") == [TOPIC]


def test_new_suggestions_leave_work_in_progress_alone(review):
    editor = as_topic(review(clauses()))
    model_suggests("p1", ("动词", "verb", "Syn"))
    with editor.page.expect_response("**/queue/") as answer:
        editor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert len(answer.value.json()["current"]["suggestions"]) == 4
    editor.accept()
    assert stored("p1") == [TOPIC]
    assert pair_of("p1").revision.rejected == []


def test_two_reviewers_get_different_pairs_and_a_conflict_lets_the_second_choose(review):
    corpus = clauses(12)
    rui, lin = review(corpus), review(corpus, "lin")
    assert (rui.key, lin.key) == ("p1", "p7")
    lin.page.goto(f"/pairs/{pair_of('p1').pk}/")
    expect(lin.root).to_contain_text("rui is working on this pair")
    as_topic(lin)
    rui.accept()
    lin.page.reload()
    Editor(lin.page).press("Enter")

    mine, theirs = lin.page.locator(".version").nth(0), lin.page.locator(".version").nth(1)
    expect(mine).to_contain_text("Pragmatics")
    expect(theirs).to_contain_text("rui")
    lin.press("Enter", "Escape")
    assert stored("p1") == [SUBJECT]
    lin.page.reload()
    lin.button("Compare the versions")
    lin.button("Keep mine")
    lin.saved()
    assert stored("p1") == [TOPIC]
    assert list(Revision.objects.order_by("pk").values_list("standing", flat=True)) == ["agreed", "conflict", "agreed"]


def test_a_conflict_can_be_given_up_or_edited(review):
    corpus = clauses()
    editor, lin = review(corpus), Person("lin", corpus)
    for key, choice in (("p1", "Keep theirs"), ("p2", "Edit mine")):
        as_topic(editor.shows(key))
        lin.save(key)
        editor.press("Enter")
        editor.button(choice)
    assert editor.shows("p2").terms() == [TOPIC]
    editor.accept()
    assert (stored("p1"), stored("p2"), editor.key) == ([], [TOPIC], "p3")


def test_a_save_to_a_repaired_pair_can_be_carried_to_its_successor(review):
    editor = as_topic(review(clauses()))
    old = pair_of("p1")
    Pair.stored.filter(pk=old.pk).update(superseded=True)
    place = {"key": "p1", "document": old.document, "position": old.position + 1, "split": old.split}
    new = new_pair("改过的" + old.zh, "So: " + old.en, origin=Import.objects.get(), **place)
    new.save()
    new.predecessors.add(old)
    editor.press("Enter")
    editor.button("Carry mine to the repaired pair")
    expect(editor.page.locator(".stage")).to_contain_text("改过的")
    editor.accept()
    assert stored("p1") == [TOPIC]

    editor.page.goto(f"/pairs/{old.pk}/")
    Editor(editor.page).press("h")
    expect(editor.root).to_contain_text("cannot be edited")
    expect(editor.page.locator(".history")).to_contain_text("Pragmatics")


def test_a_refused_save_comes_back_to_be_corrected(review):
    editor = as_topic(review(clauses()))
    Category.objects.filter(code="Pra").delete()
    editor.press("Enter")
    expect(editor.page.locator(".notices")).to_contain_text("unknown category")
    editor.button("Open")
    editor.shows("p1").press("ArrowRight", "6")
    editor.accept()
    assert stored("p1") == [("主语", "subject", "Sem")]


def test_a_save_that_the_server_fails_on_holds_up_no_other_pair(review):
    editor = review(clauses())
    failing = f"**/pairs/{pair_of('p1').pk}/revisions/"
    intercept(editor.page, failing, lambda route: route.fulfill(status=500, body="Something went wrong"))
    with editor.page.expect_response(lambda response: response.status == 500):
        editor.press("Enter")
    with editor.page.expect_response(lambda response: response.status == 201):
        editor.press("Enter")
    assert (stored("p1"), stored("p2")) == ([], [SUBJECT])
    editor.page.unroute(failing)
    editor.saved()
    assert stored("p1") == [SUBJECT]


def test_someones_batch_is_a_conflict_only_if_it_decided_otherwise(review):
    corpus = clauses()
    editor, lin = review(corpus), Person("lin", corpus)
    first, second, _third = lin.occurrences("主语", "subject")
    lin.decide("accept", *SUBJECT, [first])
    editor.accept()
    assert pair_of("p1").state == "reviewed"
    editor.shows("p2").press("ArrowRight")
    lin.decide("reject", "主语", "subject", "", [second])
    editor.press("Enter")
    expect(editor.page.get_by_role("button", name="Keep mine")).to_be_visible()


def test_after_a_long_pause_a_prefetched_pair_that_someone_else_took_is_not_shown(review):
    corpus = clauses()
    editor = review(corpus)
    Claim.objects.update(expires=timezone.now())
    assert Person("lin", corpus).queue(1, after=pair_of("p1").pk) == ["p2"]
    editor.page.clock.set_system_time(timezone.now() + timedelta(hours=1))
    editor.accept()
    editor.shows("p3")
