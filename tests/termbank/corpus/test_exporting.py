import hashlib
import io
import json
import sys
import threading
import zipfile
from dataclasses import replace

import pytest
from django.db import connection
from django.urls import reverse

from annotation.models import BlindPolicy
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from termbank.annotations import Annotation
from termbank.corpus import exporting, revisions
from termbank.corpus.exporting import Selection
from termbank.files import downloads
from termbank.models import Category, ChangedTerm, Job, Membership, Pair, Role, Upload
from tests.support.corpora import labelled, make_corpus, make_user, run_jobs
from tests.support.files import finished, labels_of, read, terms_of, texts_of, without_starter
from tests.support.processes import Installation, database_url_of_tests

pytestmark = pytest.mark.django_db

RECORDS = [
    labelled(
        "主语和宾语", "subject and direct object", ("主语", "subject", "Syn"), ("宾语", "direct object", "Syn"), id="a"
    ),
    labelled("声母", "initial", ("声母", "initial", "Tone"), id="b", document="two"),
    replace(labelled("韵母", "final", ("韵母", "final", "Pho"), id="c", document="two"), state=core.State.UNREVIEWED),
]


@pytest.fixture
def book():
    without_starter()
    Category.objects.create(code="Tone", name_zh="声调", name_en="Tone", parent_id="Pho")
    corpus = make_corpus(RECORDS, 'a "book": 一', reviewed=True)
    Pair.objects.update(split="train")
    Pair.objects.filter(key="b").update(split="dev")
    return corpus


@pytest.mark.parametrize(
    ("selection", "ids"),
    [
        (Selection(), "abc"),
        (Selection("reviewed"), "ab"),
        (Selection(documents=["two"]), "bc"),
        (Selection(states=["unreviewed"]), "c"),
        (Selection(splits=["dev", "test"]), "b"),
        (Selection(categories=["音系学"]), "bc"),
        (Selection(categories=["Pho"], splits=["train"]), "c"),
    ],
)
def test_filters(book, selection, ids):
    out = io.BytesIO()
    assert exporting.write(book, "jsonl", out, selection).pairs == len(ids)
    assert "".join(pair.id for pair in read("a.jsonl", out.getvalue())) == ids


@pytest.mark.parametrize("format_name", exporting.FORMATS)
def test_every_format_reads_back_as_what_was_selected(book, administrator, format_name):
    response, summary = exporting.download(book, format_name, Selection("reviewed"), administrator)
    name, content = response.filename, response.getvalue()
    if format_name == "release":
        name, content = (
            "a.jsonl",
            b"".join(map(zipfile.ZipFile(io.BytesIO(content)).read, ["train.jsonl", "dev.jsonl"])),
        )
    pairs = read(name, content)
    assert texts_of(pairs) == texts_of(RECORDS[:2])
    if format_name == "tmx":
        assert "cannot hold: 2" in summary.notes[0]
    else:
        assert list(map(labels_of, pairs)) == list(map(labels_of, RECORDS[:2]))


def test_a_retired_category_can_be_chosen_and_belongs_to_its_branch(book, client, administrator):
    Category.objects.filter(code="Tone").update(retired=True)
    client.force_login(administrator)
    assert "Tone (retired)" in client.get(reverse("export", args=[book.pk])).text
    for code in ("Tone", "Pho"):
        asked = {"format": "jsonl", "labels": "reviewed", "categories": code}
        content = client.get(reverse("export-file", args=[book.pk]), asked).getvalue()
        assert [pair.id for pair in read("a.jsonl", content)] == ["b"]


def test_a_reviewer_gets_no_suggestion_that_blind_review_hides_not_even_through_a_filter(book, administrator):
    BlindPolicy.objects.create(corpus=book, scope=BlindPolicy.Scope.ALL)
    reviewer = make_user("bo", corpus=book, role=Role.REVIEWER)

    def got(user, **filters):
        response, summary = exporting.download(book, "jsonl", Selection(**filters), user)
        return {pair.id: terms_of(pair) for pair in read("a.jsonl", response.getvalue())}, summary.notes

    assert got(administrator)[0]["c"] == [("韵母", "final")]
    terms, notes = got(reviewer)
    assert (terms["b"], terms["c"]) == ([("声母", "initial")], [])
    assert notes == ["Pairs without their suggestions, as they wait for blind review: 1"]
    assert list(got(reviewer, categories=["Pho"])[0]) == ["b"]


@pytest.mark.django_db(transaction=True)
class TestWhenSuggestionsLag:
    @pytest.fixture
    def corpus(self, client):
        without_starter()
        corpus = make_corpus([core.Pair("也是韵母", "also a final", id="open")])
        first = Pair.objects.get()
        make_corpus([replace(RECORDS[2], state=None)], "other", reviewed=True)
        assert ChangedTerm.objects.exists() and not first.candidates.exists()
        client.force_login(make_user("vi", corpus=corpus, role=Role.VIEWER))
        return corpus

    def test_the_page_leaves_it_to_a_job_whose_file_only_its_owner_gets(self, corpus, client, administrator):
        answer = client.post(reverse("export-file", args=[corpus.pk]), {"format": "jsonl"})
        assert answer.status_code == 202 and not Pair.objects.get(key="open").candidates.exists()
        export = Job.objects.get(kind="export")
        assert finished(export).message == "Exported 1 pair."
        url = client.get(answer.json()["state"]).json()["result"]["download"]
        assert terms_of(read("a.jsonl", client.get(url).getvalue())[0]) == [("韵母", "final")]
        Upload.objects.all().delete()
        assert "kept for a day" in client.get(url, follow=True).text
        Membership.objects.all().delete()
        assert client.get(url).status_code == 404
        client.force_login(administrator)
        assert client.get(url).status_code == 404

    def test_both_routes_of_the_api_give_a_right_file(self, corpus, client):
        url = reverse("api-export", args=[corpus.pk])
        job = client.post(url, {"format": "jsonl"}, "application/json").json()
        assert terms_of(read("a.jsonl", client.get(url).getvalue())[0]) == [("韵母", "final")]
        run_jobs()
        assert client.get(reverse("api-job-file", args=[job["id"]])).getvalue() == client.get(url).getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.django_db(transaction=True)
def test_a_full_disk_gives_a_message_and_no_traceback(administrator, tmp_path, monkeypatch):
    corpus = make_corpus([core.Pair(f"第{n}句", f"Number {n}") for n in range(600)], reviewed=True)
    installation = Installation(tmp_path / "home", DATABASE_URL=database_url_of_tests())
    for format_name in ("csv", "xlsx"):
        done = installation.run("export_corpus", "book", "--format", format_name, "--out", "/dev/full", check=False)
        assert (done.returncode, done.stderr) == (1, "termbank: [Errno 28] No space left on device\n")
    monkeypatch.setattr(downloads.tempfile, "TemporaryFile", lambda: open("/dev/full", "w+b"))  # noqa: PTH123, SIM115
    with pytest.raises(UserError, match="could not be written: No space left"):
        exporting.download(corpus, "csv", Selection(), administrator)


def test_an_empty_export_says_why(book):
    summary = exporting.write(book, "bio", io.BytesIO(), Selection("reviewed", states=["unreviewed"]))
    assert summary.lines() == ["Exported 0 pairs.", "No reviewed pair matches."]


def test_a_release_has_its_splits_checksums_and_true_counts(book):
    out = io.BytesIO()
    exporting.write(book, "release", out, Selection())
    archive = zipfile.ZipFile(out)
    assert archive.namelist() == ["train.jsonl", "dev.jsonl", "README.md", "SHA256SUMS"]
    assert [pair.id for pair in read("a.jsonl", archive.read("train.jsonl"))] == ["a", "c"]
    assert archive.read("SHA256SUMS").decode().splitlines() == [
        f"{hashlib.sha256(archive.read(name)).hexdigest()}  {name}" for name in archive.namelist()[:-1]
    ]
    card = archive.read("README.md").decode()
    assert f"pretty_name: {json.dumps(book.name, ensure_ascii=False)}\n" in card
    assert "| Syn | 1 | 7 | 4 | 3 |" in card and "| Total | 3 | 13 | 8 | 5 |" in card
    assert "6 spans, those whose `source` is `reviewed`" in card and "by source: imported 2." in card
    assert "| train | 2 | 1 | 0 | 1 |" in card


@pytest.mark.django_db(transaction=True)
def test_a_save_during_an_export_is_neither_blocked_nor_in_it():
    corpus = make_corpus([core.Pair(f"第{n}句", f"Number {n}") for n in range(1100)])
    last = Pair.objects.latest("position")

    def save():
        revisions.save(last.pk, Annotation((), core.State.REVIEWED), base=None, change=revisions.new_change(None))
        connection.close()

    class Watched(io.BytesIO):
        def writelines(self, lines):
            self.write(next(lines))
            (reviewer := threading.Thread(target=save)).start()
            reviewer.join()
            super().writelines(lines)

    exporting.write(corpus, "jsonl", out := Watched(), Selection())
    assert Pair.objects.get(pk=last.pk).state == "reviewed"
    assert [pair.state for pair in read("a.jsonl", out.getvalue())] == ["unreviewed"] * 1100
