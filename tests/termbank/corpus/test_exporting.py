import hashlib
import io
import json
import threading
import zipfile
from dataclasses import replace

import pytest
from django.db import connection

from mcgnn.core import pairs as core
from termbank.annotations import Annotation
from termbank.corpus import exporting, revisions
from termbank.corpus.exporting import Selection
from termbank.models import Category, Pair
from tests.support.corpora import labelled, make_corpus
from tests.support.files import read, without_starter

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
