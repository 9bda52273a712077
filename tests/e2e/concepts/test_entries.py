"""The termbase in a real browser."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.support.corpora import INPUTS, labelled, make_corpus, run_jobs
from tests.support.terms import add, concepts

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_editor_finds_merges_edits_cites_approves_and_restores(visit, administrator):
    pairs = [
        labelled("语素很小。", f"Morphemes are small. {MARKUP}", ("语素", "Morphemes", "Mor")),
        labelled("词素有意义。", "A morpheme has meaning.", ("词素", "morpheme", "Mor")),
    ]
    make_corpus(pairs, reviewed=True)
    add("单位", "unit")
    page = visit(administrator, reverse("termbase"))
    page.get_by_role("searchbox").fill("su")
    expect(page.get_by_role("status")).to_have_text("Concepts: 2")
    page.get_by_label("Tick all on this page").check()
    page.get_by_role("button", name="Merge").click()
    page.get_by_label("语素 / morpheme").check()
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#concordance mark")).to_have_text(["语素", "Morphemes", "词素", "morpheme"])
    page.get_by_role("button", name="Cite as context").first.click()
    expect(page.locator("#cited")).to_contain_text(MARKUP)

    page.get_by_role("link", name="Edit").click()
    page.locator(".rows.definitions").get_by_role("button", name="Add a row").click()
    page.locator("[name=definitions-1-text]").fill(f"最小的音义结合体 {MARKUP}")
    page.locator("[name=relations-0-other]").press_sequentially("dan")
    expect(page.locator("#concepts option")).to_have_count(1)
    page.locator("[name=relations-0-other]").fill("unit")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".facts dd")).to_have_text([f"最小的音义结合体 {MARKUP}", "单位 / unit"])
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".heading .badge")).to_have_text("approved")

    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Restore this version").first.click()
    expect(page.locator(".heading .badge")).to_have_text("proposed")
    page.get_by_role("link", name="Split").click()
    page.get_by_role("row", name="词素").get_by_label("The new concept").check()
    page.get_by_role("row", name="morpheme").get_by_label("Both").check()
    page.get_by_role("button", name="Split").click()
    expect(page.locator("h1")).to_have_text("词素 morpheme")


def test_a_glossary_goes_in_through_a_preview_and_comes_out_as_a_download(visit, administrator):
    page = visit(administrator, reverse("termbase"))
    page.locator(".empty").get_by_role("link", name="Import terms").click()
    page.get_by_label("Glossary", exact=True).set_input_files(INPUTS / "glossary-gb18030.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("main")).to_contain_text("Concepts added: 5")
    assert not concepts()
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/jobs/**")
    run_jobs()
    page.get_by_role("link", name="Open").click()
    expect(page.get_by_role("status")).to_have_text("Concepts: 5")
    page.get_by_role("link", name="Export terms").click()
    page.get_by_label("TBX-Basic 2008").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text(encoding="utf-8").count("<termEntry") == 5
