import pytest
from django.urls import reverse
from playwright.sync_api import expect

from termbank.concepts import editing
from termbank.models import Role
from termbank.models.deliverables import Ruling
from tests.e2e.test_accessibility import faults
from tests.support.browser import intercept
from tests.support.checking import add_glossary, check, make_book, to_change
from tests.support.corpora import make_user


@pytest.fixture
def checked(transactional_db, visit):
    concepts, book = add_glossary(), make_book()
    assert list(check(book)) == [("morpheme", "词素"), ("glide", "流转音")]
    page = visit(make_user("chen", corpus=book, role=Role.CURATOR), reverse("check", args=[book.pk]))
    saved(page)
    return page, book, concepts


def saved(page):
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saved", timeout=30_000)


def test_one_key_decides_a_finding_and_another_takes_it_back(checked):
    page, book, concepts = checked
    page.keyboard.press("a")
    page.keyboard.press("c")
    page.keyboard.type("x 1 as in 2")
    page.keyboard.press("Enter")
    page.keyboard.press("2")
    saved(page)
    assert list(Ruling.objects.order_by("pk").values_list("action", "comment")) == [
        ("allow", ""),
        ("adopt", "x 1 as in 2"),
    ]
    assert editing.get(concepts["glide"]).title == "流转音 / glide"
    expect(page.get_by_role("link", name="To decide 0")).to_be_visible()
    expect(page.get_by_role("link", name="On to Deliver")).to_be_focused()
    assert faults(page) == []

    page.keyboard.press("z")
    saved(page)
    assert to_change(book) == [("2.10", "流转音", "滑音")]
    page.get_by_role("button", name="Dismiss").last.dblclick()
    saved(page)
    assert to_change(book) == []


def test_a_decision_made_without_a_connection_is_sent_after_a_reload(checked):
    page, book, _concepts = checked
    intercept(page, "**/api/**", lambda route: route.abort())
    page.keyboard.press("x")
    expect(page.locator("#save-state")).to_contain_text("Not saved yet: 1")
    page.reload()
    expect(page.get_by_role("button", name="Dismiss").first).to_have_attribute("aria-pressed", "true")
    page.unroute("**/api/**")
    saved(page)
    assert to_change(book) == [("2.10", "流转音", "滑音")]
