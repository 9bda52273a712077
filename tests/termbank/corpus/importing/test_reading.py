import io
import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from openpyxl import Workbook

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError, UserError
from termbank import signals
from termbank.corpus.importing import preview, reading, store
from termbank.corpus.importing import texts as importing_texts
from termbank.formats import limits
from termbank.jobs import queue
from termbank.models import Corpus, Job, Membership, Pair, Role, Upload
from tests.support.corpora import INPUTS, exported, hard_text, labelled, make_corpus, make_user
from tests.support.files import finished, imported, labels_of, texts_of, upload, without_starter, written

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = "中文\tEnglish\n天\tsky\n地\t\n人\tperson\n"
SUBJECT = labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"), id="a")


@pytest.fixture(autouse=True)
def _no_starter():
    without_starter()


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def previewed(files, **choices):
    return preview.preview(upload(files), reading.Choices("book", **choices))


def book():
    return exported(Corpus.objects.get(name="book"))


def test_several_files_make_one_import_that_reports_duplicates_and_empty_sides(settings):
    job = imported({"one.tsv": TABLE, "two.csv": "person;人\nwater;水\n"})
    assert job.message.splitlines() == [
        "Added 4 pairs to “book”.",
        "one.tsv: Pairs with one side empty: 1 (line 3)",
        "two.csv: Duplicates, which were not added again: 1 (line 1)",
    ]
    assert [(pair.document, pair.zh) for pair in book()] == [("one", "天"), ("one", "地"), ("one", "人"), ("two", "水")]
    assert (Upload.objects.count(), stored_files(settings)) == (0, [])


def test_an_impossible_label_in_the_last_file_stores_nothing(settings):
    bad = written("jsonl", [core.Pair("好", "good"), SUBJECT])[1].replace(b'"end": 11', b'"end": 12')
    job = imported({"one.tsv": TABLE, "two.jsonl": bad})
    assert job.status == "failed"
    assert job.message.startswith("two.jsonl, line 2: the en span 4-12 has the text 'subject'")
    assert (Corpus.stored.count(), Pair.stored.count(), stored_files(settings)) == (0, 0, [])


def test_an_import_cancelled_at_the_last_moment_stores_nothing_and_can_be_tried_again(monkeypatch):
    job = reading.start(upload({"one.tsv": TABLE}), reading.Choices("book"))
    add = store._Writer.add
    with monkeypatch.context() as patch:
        patch.setattr(store._Writer, "add", lambda *given: (add(*given), queue.cancel(job)))
        assert (finished(job).status, Pair.stored.count()) == ("cancelled", 0)
    queue.retry(job)
    assert (finished(job).status, len(book())) == ("succeeded", 3)


def test_labels_are_mapped_or_left_out():
    record = labelled("主语和张三", "subject and Zhang", ("主语", "subject", "GRAM"), ("张三", "Zhang", "PER"))
    files = {"a.jsonl": written("doccano", [record])[1]}
    assert previewed(files).files[0].unknown_labels == {"GRAM": 2, "PER": 2}
    assert "unknown category 'GRAM'" in imported(files).message
    assert "marked terms left out" in imported(files, labels={"GRAM": "Syn", "PER": ""}, reviewed=True).message
    assert [(span.text, span.category) for span in book()[0].spans] == [("主语", "Syn"), ("subject", "Syn")]


def test_the_preview_refuses_text_that_no_page_could_show():
    [file] = previewed({"a.jsonl": '{"text": "天\\ud800\\nsky", "entities": []}'}).files
    assert file.error.startswith("line 1: the pair contains U+D800")


@pytest.mark.parametrize("side", core.SIDES)
def test_a_text_with_no_translation_imports_with_nothing_doubtful(side):
    text = {
        "zh": "# 音系\n\n声调能辨义。元音也能。\n\nS → NP VP\n",
        "en": "# Sounds\n\nTones matter. So do vowels.\n\nS → NP VP\n",
    }
    job = imported({"a.md": text[side]})
    assert (job.kind, job.message) == ("import", "Added 4 pairs to “book”.")
    assert [bool(pair.text(each)) for pair in book() for each in core.SIDES] == [side == "zh", side == "en"] * 4
    assert list(Pair.objects.order_by("position").values_list("aside", "alignment_score")) == [
        *[(False, None)] * 3,
        (True, None),
    ]


class TestPreviewPage:
    NUMBERED = {"one.csv": "id,zh,en\nS1,天,sky\n", "two.csv": "id,zh,en\nS1,地,earth\n", "three.csv": "水,water\n"}

    def page(self, client, user, files):
        client.force_login(user)
        return reverse("import-preview", args=[upload(files, user).pk])

    def test_it_says_first_that_two_files_use_one_id_and_offers_a_way_on(self, client, administrator):
        url = self.page(client, administrator, self.NUMBERED)
        for response in (client.get(url), client.post(url, {"start": "", "corpus": "book"})):
            assert response.context["error"].startswith("two.csv, line 2: the id 'S1'")
            assert [file.count for file, _found in response.context["files"]] == [1, 1, 1]
        assert not Job.objects.exists()
        client.post(url, {"start": "", "corpus": "book", "no-ids": "on"})
        assert finished(Job.objects.get()).message == "Added 3 pairs to “book”."

    def test_it_tells_nothing_of_a_corpus_that_is_not_the_users(self, client, corpus):
        make_corpus([replace(SUBJECT, id="S1")], "private")
        url = self.page(client, make_user("curator", corpus=corpus, role=Role.CURATOR), self.NUMBERED)
        assert "you do not curate" in client.post(url, {"refresh": "", "corpus": "private"}).context["error"]

    def test_it_says_what_a_text_holds_and_what_was_not_read(self, client, administrator):
        page = "<html><p>声调能辨义。<img src=a.png><p>S → NP VP"
        shown = client.get(self.page(client, administrator, {"a.html": page})).text
        assert all(text in shown for text in ("with no translation", "Formulas, set aside", "Pictures, which are not"))


@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": TABLE * 2000 + f"字\t{'a' * 20_001}"},
        {"a.jsonl": written("jsonl", [SUBJECT])[1].replace(b'"end": 11', b'"end": 12')},
        {"a.jsonl": json.dumps({"id": "x" * 300, "zh": "天", "en": "sky"})},
    ],
)
def test_the_preview_refuses_what_the_import_would_in_the_same_words(files):
    shown = previewed(files)
    assert imported(files).message in (shown.refusal, f"a.jsonl, {shown.files[0].error}")


def test_each_sheet_with_both_languages_is_read():
    workbook, file = Workbook(), io.BytesIO()
    workbook.active.append(["Notes for the translator"])
    workbook.create_sheet("一").append(["天", "sky"])
    workbook.create_sheet("二").append([1, "earth", "地"])
    workbook.save(file)
    assert (
        "Sheets left out, as they lack a Chinese or an English column: 1 (Sheet)"
        in imported({"a.xlsx": file.getvalue()}).message
    )
    assert [(pair.document, pair.zh, pair.en) for pair in book()] == [("a", "天", "sky"), ("二", "地", "earth")]


def test_a_suggestion_may_lack_a_category_but_a_decision_may_not():
    record = json.loads(written("jsonl", [SUBJECT])[1].replace(b'"Syn"', b'""'))
    assert "unknown category ''" in imported({"a.jsonl": json.dumps(record)}, reviewed=True).message
    assert imported({"a.jsonl": json.dumps({**record, "state": "unreviewed"})}, reviewed=True).status == "succeeded"


def test_limits_are_checked(monkeypatch):
    assert imported({"a.tsv": f"{'字' * 20_000}\t{'a' * 20_000}"}).status == "succeeded"
    assert "line 1: a side has more than 20000" in imported({"a.tsv": f"字\t{'a' * 20_001}"}).message
    monkeypatch.setattr(limits, "MAX_FILE", 10)
    with pytest.raises(InputError, match=r"a\.tsv: the file is larger"):
        upload({"a.tsv": TABLE})


def test_who_may_import(corpus, administrator):
    reviewer, curator, owner = (
        make_user(role.name, corpus=corpus, role=role) for role in (Role.REVIEWER, Role.CURATOR, Role.ADMINISTRATOR)
    )
    make_corpus([SUBJECT], "private")
    for user, name in ((reviewer, "book"), (curator, "new"), (owner, "private"), (owner, " private ")):
        with pytest.raises(PermissionDenied):
            imported({"a.tsv": TABLE}, name, user)
    for user, name in ((curator, "book"), (owner, "new"), (administrator, "private")):
        assert imported({"a.tsv": TABLE}, name, user).status == "succeeded"
    waiting = reading.start(upload({"a.tsv": TABLE}, curator), reading.Choices("book"))
    Membership.objects.filter(user=curator).delete()
    assert "you do not curate" in finished(waiting).message


def test_an_upload_that_nobody_confirms_is_swept(settings):
    upload({"forgotten.tsv": TABLE})
    reading.start(upload({"waiting.tsv": TABLE}), reading.Choices("book"))
    Upload.objects.update(created=timezone.now() - timedelta(days=2))
    upload({"new.tsv": TABLE})
    signals.tick.send(None)
    assert sorted(map(str, Upload.objects.all())) == ["new.tsv", "waiting.tsv"]
    assert len(stored_files(settings)) == 2


def test_texts_are_matched_with_their_translations_by_name():
    texts = [("en10.txt", "en"), ("中2.docx", "zh"), ("中10.docx", "zh"), ("en2.txt", "en"), ("x.md", "both")]
    assert importing_texts.pair_up(texts) == [(4, 4), (1, 3), (2, 0)]
    assert importing_texts.pair_up([("grammar.docx", "en"), ("语法.docx", "both")]) == [(1, 0)]
    with pytest.raises(InputError, match="2 in Chinese and 1 in English"):
        importing_texts.pair_up(texts[:3])


class TestCommands:
    @pytest.mark.parametrize("format_name", ["jsonl", "bio"])
    def test_a_corpus_goes_out_and_comes_back_exactly(self, tmp_path, format_name):
        call_command("import_corpus", INPUTS / "hard-text.jsonl", "--corpus", "first", "--reviewed")
        call_command("export_corpus", "first", "--format", format_name, "--out", tmp_path / "out")
        call_command("import_corpus", tmp_path / "out", "--corpus", "book", "--reviewed")
        assert texts_of(book()) == texts_of(hard_text())
        assert list(map(labels_of, book())) == list(map(labels_of, hard_text()))

    def test_columns_can_be_chosen(self, tmp_path):
        (tmp_path / "a.csv").write_text("zh,en,revised\n天,sky,heaven\n", encoding="utf-8")
        call_command("import_corpus", tmp_path / "a.csv", "--corpus", "book", "--en-column", "3")
        assert texts_of(book()) == [("天", "heaven")]

    def test_a_refusal_leaves_no_upload_and_no_job(self, tmp_path, settings):
        (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
        with pytest.raises(UserError, match=r"a\.pdf: the file is damaged"):
            call_command("import_corpus", tmp_path / "a.pdf", "--corpus", "book")
        assert (stored_files(settings), Job.objects.count()) == ([], 0)

    def test_a_failed_export_leaves_the_old_file(self, tmp_path, corpus):
        (out := tmp_path / "exports" / "out.jsonl").parent.mkdir()
        out.write_text("old")
        with pytest.raises(UserError, match="There is no document 'nope'"):
            call_command("export_corpus", "book", "--format", "jsonl", "--out", out, "--document", "nope")
        assert [path.read_text() for path in out.parent.iterdir()] == ["old"]
