"""The whole loop as a new user meets it: real server, worker, training and browser."""

import pytest
from playwright.sync_api import expect

from mcgnn.core import bio, jsonl
from termbank import starter
from tests.support.corpora import PASSWORD
from tests.support.editor import Editor
from tests.support.models import tiny_environment
from tests.support.processes import Installation

JOB = 300_000  # milliseconds; only a hung job takes this long


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context.new_page()


def create_administrator(page, server):
    page.goto(server.url)
    expect(page.get_by_text("one-time link")).to_be_visible()
    page.goto(server.setup_url)
    page.get_by_label("Username").fill("ada")
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create and log in").click()


def import_file(page, server, path, corpus, reviewed=False):
    page.goto(server.url)
    page.get_by_role("link", name="Import").first.click()
    page.locator("#files").set_input_files(path)
    page.get_by_role("button", name="Preview").click()
    page.locator("#corpus").fill(corpus)
    if reviewed:
        page.locator("#reviewed").check()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Open").click(timeout=JOB)


def test_import_train_suggest_review_and_export(page, tmp_path):
    labelled, fresh = starter.pairs()[:60], starter.pairs()[:3]
    (tmp_path / "labelled.jsonl").write_text("".join(jsonl.write(labelled)), encoding="utf-8")
    (tmp_path / "fresh.tsv").write_text("".join(f"{pair.zh}\t{pair.en}\n" for pair in fresh), encoding="utf-8")
    installation = Installation(tmp_path / "home", **tiny_environment(tmp_path))
    # With the starter off, training is quick, and whatever the model suggests it learnt from the import.
    installation.run("shell", "-c", "Termbase.objects.update_or_create(pk=1, defaults={'use_starter': False})")

    with installation.serving() as server:
        create_administrator(page, server)
        import_file(page, server, tmp_path / "labelled.jsonl", "labelled", reviewed=True)
        expect(page.get_by_text("60 of 60 pairs reviewed")).to_be_visible()
        page.get_by_role("button", name="Train the first model").click()
        expect(page.locator(".job")).to_contain_text("Train a model")

        import_file(page, server, tmp_path / "fresh.tsv", "fresh")  # the site stays usable meanwhile
        overview = page.url
        page.get_by_role("link", name="Models").click()
        expect(page.get_by_text("the first model always goes live")).to_be_visible(timeout=JOB)
        page.goto(overview)
        page.get_by_role("button", name="Suggest terms").click()
        expect(page.locator(".job")).to_have_attribute("data-status", "succeeded", timeout=JOB)
        installation.run("export_corpus", "fresh", "--format", "jsonl", "--out", tmp_path / "suggested.jsonl")
        suggested = jsonl.read((tmp_path / "suggested.jsonl").read_bytes().splitlines())
        assert "model" in {span.source for pair in suggested for span in pair.spans}

        page.goto(overview)
        page.get_by_role("main").get_by_role("link", name="Review").click()
        editor = Editor(page)
        assert editor.marks()
        editor.select("zh", "差别")
        editor.select("en", "difference")
        editor.press("6")
        editor.accept()
        assert editor.text("zh") == fresh[1].zh

        page.get_by_role("link", name="Dataset").click()
        page.get_by_role("link", name="Export").click()
        page.locator("[name=format][value=bio]").check()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        first, *_ = bio.read(download.value.path().read_text(encoding="utf-8").split("\n"))
        links = [[(span.text, span.category) for span in link.spans] for link in first.links]
        assert first.state == "reviewed" and [("差别", "Sem"), ("difference", "Sem")] in links


def test_with_no_network_the_demo_works_and_training_says_what_is_missing(page, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub"), "MCGNN_PARSERS": str(tmp_path / "none")}
    with Installation(tmp_path / "home", **offline).serving() as server:
        create_administrator(page, server)
        expect(page.get_by_text("Not on this machine yet")).to_be_visible()
        page.get_by_role("button", name="Try the demo").click(timeout=JOB)
        editor = Editor(page).shows("s1")
        expect(page.get_by_text("model-written").first).to_be_visible()
        assert ("清塞音", "voiceless stops", "Pho") in editor.terms()
        editor.accept()
        page.get_by_role("link", name="Corpora").click()
        expect(page.get_by_text("1 of 920 pairs reviewed")).to_be_visible()
        page.get_by_role("button", name="Train the first model").click()
        expect(page.locator(".job[data-status=failed]")).to_contain_text("MCGNN_", timeout=JOB)
