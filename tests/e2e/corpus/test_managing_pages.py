import re

from playwright.sync_api import expect

from annotation.repair import repairing
from termbank.corpus import exporting
from termbank.models import Corpus, Document, Pair
from tests.e2e.test_accessibility import faults
from tests.support.corpora import hard_text, make_corpus, run_jobs
from tests.support.files import read, texts_of


def test_a_pair_is_restored_and_the_corpus_is_renamed_exported_by_a_job_and_deleted(visit, administrator, monkeypatch):
    corpus = make_corpus(hard_text(), reviewed=True)
    repairing.leave_out(administrator, Pair.objects.earliest("position"))
    page = visit(administrator, f"/corpora/{corpus.pk}/repair/")
    page.get_by_role("link", name="Left-out pairs").click()
    assert not faults(page)
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("The pair is back in its place")).to_be_visible()

    page.goto(f"/corpora/{corpus.pk}/imports/")
    page.get_by_text("Undo this import…").click()
    expect(page.get_by_text("Pairs that will be removed: 11")).to_be_visible()

    page.goto(f"/corpora/{corpus.pk}/manage/")
    for label, name in (("Name of the corpus", "语法"), (f"Name of {Document.objects.first()}", "<b>序</b>")):
        page.get_by_label(label, exact=True).fill(name)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert (Corpus.objects.get().name, Document.objects.first().name) == ("语法", "<b>序</b>")

    monkeypatch.setattr(exporting, "FEW", 5)
    page.goto(f"/corpora/{corpus.pk}/export/")
    page.get_by_role("button", name="Download").click()
    expect(page.locator("#progress").get_by_role("button", name="Cancel")).to_be_visible()
    with page.expect_download() as download:
        run_jobs()
    assert download.value.suggested_filename == "语法.jsonl"
    assert texts_of(read("a.jsonl", download.value.path().read_bytes())) == texts_of(hard_text())
    expect(page.locator("#summary")).to_have_text("Exported 11 pairs.")

    page.goto(f"/corpora/{corpus.pk}/manage/")
    page.get_by_role("link", name="Delete the corpus…").click()
    expect(page.get_by_text("Sentence pairs: 11")).to_be_visible()
    page.get_by_role("button", name="Delete the corpus").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    expect(page.get_by_text("Deleted “语法”.")).to_be_visible()
    assert not Pair.stored.exists()
