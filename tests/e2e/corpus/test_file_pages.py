import re

import pytest
from playwright.sync_api import expect

from annotation.repair import repairing
from mcgnn.core import pairs as core
from termbank.models import Corpus, Pair
from tests.e2e.test_accessibility import faults
from tests.support.corpora import exported, hard_text, labelled, make_corpus, run_jobs
from tests.support.files import as_bytes, read, terms_of, texts_of, without_starter, written


@pytest.fixture(autouse=True)
def _no_starter(transactional_db):
    without_starter()


def choose(page, files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": as_bytes(data)} for name, data in files.items()]
    page.set_input_files("#files", chosen)
    page.get_by_role("button", name="Preview").click()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def rows():
    return texts_of(Pair.objects.order_by("position"))


def test_files_are_previewed_imported_and_undone(visit, administrator):
    page = visit(administrator, "/import/")
    record = labelled("<b>主语</b>", "<script>x()</script> subject", ("主语", "subject", "<i>GRAM"))
    choose(page, {"表.csv": "zh;en;revised\n天;sky;heaven\n", "labels.jsonl": written("doccano", [record])[1]})
    expect(page.get_by_text("<script>x()</script>")).to_be_visible()
    page.fill("#corpus", "我的书")
    page.select_option("#en-0", "2")
    expect(page.get_by_role("cell", name="heaven", exact=True)).to_be_visible()
    page.get_by_label("<i>GRAM").select_option("Syn")
    page.check("#reviewed")
    assert not faults(page)
    page.get_by_role("button", name="Import").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    expect(page.get_by_text("Added 2 pairs to “我的书”.")).to_be_visible()
    corpus = Corpus.objects.get()
    first, second = exported(corpus)
    assert (first.en, second.state, second.spans[0].category) == ("heaven", "reviewed", "Syn")

    page.goto(f"/corpora/{corpus.pk}/imports/")
    page.get_by_text("Undo this import…").click()
    page.get_by_role("button", name="Undo the import").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    assert not Pair.stored.exists()


def test_the_preview_names_what_is_wrong_and_offers_no_import(visit, administrator):
    page = visit(administrator, "/import/")
    choose(page, {"书.txt": "只有中文。", "scan.pdf": "%PDF-1.7"})
    expect(page.get_by_role("alert")).to_contain_text(["the file is damaged or cut short"])
    expect(page.get_by_role("button", name="Import")).to_be_disabled()


def test_an_export_downloads_and_says_what_it_could_not_hold(visit, administrator):
    corpus = make_corpus(hard_text(), '书 "one"', reviewed=True)
    page = visit(administrator, f"/corpora/{corpus.pk}/export/")
    page.get_by_label("TMX").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "书--one-.tmx"
    assert texts_of(read("a.tmx", download.value.path().read_bytes())) == texts_of(hard_text())
    expect(page.locator("#summary")).to_contain_text("Pairs whose marked terms and links TMX cannot hold: 10 (paper,")


def test_repairs_by_keyboard(visit, administrator):
    records = [
        labelled("主语在前。", "The subject is frist. It is a noun.", ("主语", "subject", "Syn")),
        core.Pair("它是名词。", ""),
        core.Pair("第 12 页", "Page 12"),
        core.Pair("完。", ""),
    ]
    corpus = make_corpus(records, reviewed=True)
    page = visit(administrator, f"/corpora/{corpus.pk}/repair/")
    current = page.locator(".current")
    expect(current).to_contain_text("它是名词。")
    press(page, "n")
    expect(current).to_contain_text("完。")
    press(page, "Enter")
    press(page, "ArrowUp")
    press(page, "l")
    assert rows()[:2] == [("主语在前。", "The subject is frist."), ("它是名词。", "It is a noun.")]
    expect(page.get_by_text("None is left")).to_be_visible()

    press(page, "m")
    assert rows()[0] == ("主语在前。它是名词。", "The subject is frist. It is a noun.")
    press(page, "s")
    assert not faults(page)
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    press(page, "Enter")
    assert rows()[:2] == [("主语在前。", "The subject is frist. It is a noun."), ("它是名词。", "")]
    press(page, "u")
    press(page, "e")
    page.get_by_label("English").fill("The subject is first. It is a noun.")
    page.keyboard.type("mx")
    press(page, "Control+Enter")
    press(page, "j")
    press(page, "t")
    press(page, "k")
    press(page, "g")
    expect(current).to_contain_text("Treat as prose")
    press(page, "x")
    assert rows() == [("主语在前。它是名词。", "The subject is first. It is a noun.mx"), ("完。", "")]
    assert terms_of(exported(corpus)[0]) == [("主语", "subject")]


def test_a_stale_correction_keeps_what_was_typed(visit, administrator):
    corpus = make_corpus([core.Pair("\n天\r\n空", "sky")])
    page = visit(administrator, f"/corpora/{corpus.pk}/repair/?mode=correct")
    repairing.correct(administrator, Pair.objects.get(), {"zh": "\n天\r\n空", "en": "heaven"})
    page.get_by_label("English").fill("the sky")
    press(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Someone changed these pairs")
    expect(page.locator(".current")).to_contain_text("heaven")
    expect(page.get_by_label("English")).to_have_value("the sky")
    assert not faults(page)
    press(page, "Control+Enter")
    assert rows() == [("\n天\r\n空", "the sky")]
