"""A pair belongs to every import that supplied it, and a hidden pair stands in nobody's way."""

import uuid
from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps

from annotation.models import Flag
from annotation.repair import repairing
from mcgnn.core import pairs as core
from termbank import signals
from termbank.annotations import Annotation
from termbank.concepts import editing
from termbank.corpus import removing, revisions
from termbank.corpus.importing import store, undo
from termbank.jobs import queue
from termbank.models import Concept, Corpus, Document, Import, Link, Pair, Repair
from termbank.models.corpus import PairSupply
from tests.support.corpora import exported, hard_text, labelled
from tests.support.files import finished, terms_of, without_starter

pytestmark = pytest.mark.django_db(transaction=True)

WRONG = labelled("主语在前", "The subject is first", ("主语", "first", "Syn"), id="a")
RIGHT = labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"), id="a")
BARE = replace(RIGHT, spans=(), labelled=False)


@pytest.fixture(autouse=True)
def _no_starter():
    without_starter()


@pytest.fixture
def take_back(administrator):
    def run(origin):
        job = finished(undo.start(origin, administrator))
        assert job.status == "succeeded", job.message
        return job.result

    return run


def add(name, records, reviewed=False):
    return store.store("book", [store.Source(name, records)], user=None, reviewed=reviewed)


def rows(*numbers):
    return [core.Pair(f"句子{n}", f"Sentence {n}", labelled=False) for n in numbers]


def book():
    return exported(Corpus.objects.get())


def numbers():
    return [(pair.document, int(pair.zh[2:])) for pair in book()]


def labels():
    return [(pair.state, terms_of(pair)) for pair in book()]


def review(pair, user):
    change = revisions.new_change(user)
    revisions.save(pair.pk, Annotation((), core.State.REVIEWED), base=pair.revision_id, change=change)


def test_an_undo_takes_away_all_that_the_import_made(take_back):
    origin = add("a.jsonl", hard_text(), reviewed=True)
    assert Concept.objects.exists()
    assert take_back(origin)["removed"] == 11
    assert not any(table.exists() for table in (Corpus.stored, Document.stored, Pair.stored, Concept.objects))


def test_undoing_the_old_file_leaves_the_corrected_one_whole_and_in_its_order(take_back):
    old, new = add("old.tsv", rows(*range(20))), add("new.tmx", rows(3, 30, 2, 5, 31, 7, 9))
    assert undo.forecast(old) == undo.Forecast(removed=15, shared=5, kept=0)
    result = take_back(old)
    assert (result["removed"], result["shared"]) == (15, 5)
    assert numbers() == [("new", n) for n in (3, 30, 2, 5, 31, 7, 9)]
    assert (list(Import.objects.all()), [each.name for each in Document.objects.all()]) == ([new], ["new"])
    take_back(new)
    assert not Corpus.stored.exists()


def test_work_keeps_a_pair_and_importing_again_puts_it_back_in_its_place(take_back, administrator):
    first = add("a.tsv", rows(1, 2, 3, 4))
    review(Pair.objects.get(zh="句子2"), administrator)
    Flag.objects.create(id=uuid.uuid4(), pair=Pair.objects.get(zh="句子4"), author=administrator)
    assert (take_back(first)["kept"], numbers()) == (2, [("a", 2), ("a", 4)])
    add("a.tsv", rows(1, 2, 3, 4))
    assert (numbers(), book()[1].state) == ([("a", n) for n in (1, 2, 3, 4)], "reviewed")


def test_a_save_that_comes_while_the_undo_runs_keeps_its_pair(take_back, administrator, monkeypatch):
    origin, in_turns = add("a.tsv", rows(*range(60))), removing.in_turns

    def with_a_save_between(*given):
        for number, step in enumerate(in_turns(*given)):
            if number == 1:
                review(Pair.objects.latest("pk"), administrator)
            yield step

    monkeypatch.setattr(removing, "in_turns", with_a_save_between)
    assert (take_back(origin)["kept"], numbers()) == (1, [("a", 59)])


def test_a_save_to_a_pair_that_has_gone_gets_a_clear_answer(take_back, administrator, client):
    add("first.tsv", rows(1))
    origin = add("a.tsv", rows(2))
    url = f"/api/v1/pairs/{Pair.objects.latest('pk').pk}/revisions/"
    take_back(origin)
    add("b.tsv", rows(3))  # which must not get the id of the pair that went
    client.force_login(administrator)
    answer = client.post(url, {"base": None, "terms": []}, "application/json")
    assert (answer.status_code, answer.json()["error"]["code"]) == (404, "gone")


def test_a_cancelled_undo_still_withdraws_the_proposals_of_what_it_removed(administrator, monkeypatch):
    origin = add("a.jsonl", [RIGHT, *rows(*range(60))], reviewed=True)
    job, in_turns = undo.start(origin, administrator), removing.in_turns

    def interrupted(*given):
        yield next(in_turns(*given))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(removing, "in_turns", interrupted)
        finished(job)
    assert Pair.objects.exists() and not Concept.objects.exists()
    queue.retry(job)
    assert finished(job).status == "succeeded" and not Corpus.stored.exists()


@pytest.mark.parametrize(("reviewed", "state"), [(False, "unreviewed"), (True, "reviewed")])
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (2, 1, 0)])
def test_the_latest_file_with_labels_gives_them_in_whatever_order_files_are_undone(take_back, reviewed, state, order):
    files = {at: add(f"{at}.jsonl", [record], reviewed) for at, record in enumerate([WRONG, RIGHT, BARE])}
    assert (files[1].report["labelled"], files[1].report["notes"]) == (1, [])
    for at in order:
        terms = [("主语", "subject")] if 1 in files else [("主语", "first")] if 0 in files else []
        assert labels() == [(state if terms else "unreviewed", terms)]
        assert list(Link.objects.values_list("zh_text", "en_text")) == (terms if reviewed else [])
        assert Concept.objects.count() == Link.objects.count()
        take_back(files.pop(at))
    assert not Corpus.stored.exists()


def test_labels_come_again_after_their_undo_and_the_pair_is_announced_as_reopened(take_back):
    heard = []

    def listen(signal, **_):
        heard.append(signal)

    add("text.tsv", [BARE])
    for signal in (signals.pairs_added, signals.pairs_reopened):
        signal.connect(listen)
    take_back(add("labels.jsonl", [RIGHT], reviewed=True))
    assert (labels(), heard) == ([("unreviewed", [])], [signals.pairs_reopened])
    assert add("labels.jsonl", [RIGHT], reviewed=True).report["reviewed"] == 1
    assert labels() == [("reviewed", [("主语", "subject")])]


def test_no_file_changes_what_a_person_reviewed_and_the_report_says_so(take_back, administrator):
    first = add("a.jsonl", [WRONG], reviewed=True)
    review(Pair.objects.get(), administrator)
    second = add("b.jsonl", [RIGHT], reviewed=True)
    assert second.report["notes"] == ["b.jsonl: Known pairs that keep other labels, as they are reviewed: 1"]
    take_back(first), take_back(second)
    assert labels() == [("reviewed", [])]


def test_a_cited_link_outlives_the_import_that_labelled_it(take_back, administrator):
    add("text.tsv", [BARE])
    origin = add("labels.jsonl", [RIGHT], reviewed=True)
    editing.cite(Concept.objects.get().pk, Pair.objects.get(), administrator)
    take_back(origin)
    assert labels() == [("reviewed", [("主语", "subject")])]


def test_suggestions_that_a_repair_carried_go_with_their_import(take_back, administrator):
    add("text.tsv", [BARE])
    origin = add("labels.jsonl", [RIGHT])
    repairing.correct(administrator, Pair.objects.get(), {"zh": "主语在前。", "en": RIGHT.en})
    assert labels() == [("unreviewed", [("主语", "subject")])]
    take_back(origin)
    assert labels() == [("unreviewed", [])]


def test_a_repaired_pair_moves_with_its_neighbours(take_back, administrator):
    old = add("old.tsv", rows(1, 2, 3))
    repairing.correct(administrator, Pair.objects.get(zh="句子2"), {"zh": "句子20", "en": "Sentence 20"})
    assert add("new.tsv", rows(0, 1, 2, 3)).report["added"] == 1
    take_back(old)
    assert numbers() == [("new", n) for n in (0, 1, 20, 3)]
    repairing.undo(administrator, Repair.objects.get())
    assert numbers() == [("new", n) for n in (0, 1, 2, 3)]


def hide_by_leaving_out(user):
    repairing.leave_out(user, Pair.objects.get(key="b"))


def hide_by_an_undone_repair(user):
    repairing.split(user, Pair.objects.get(key="b"), {"zh": 1, "en": 1})
    repairing.undo(user, Repair.objects.get())


@pytest.mark.parametrize("hide", [hide_by_leaving_out, hide_by_an_undone_repair])
def test_hidden_pairs_keep_no_corpus_alive(take_back, administrator, hide):
    origin = add("a.jsonl", [BARE, core.Pair("甲乙", "AB", id="b")])
    hide(administrator)
    take_back(origin)
    assert not any(table.exists() for table in (Corpus.stored, Pair.stored, Repair.objects))


@pytest.mark.parametrize(
    "record", [core.Pair("甲乙", "AB", id="b"), core.Pair("甲乙", "AB"), core.Pair("丙", "C", id="b")]
)
def test_a_left_out_pair_blocks_neither_its_text_nor_its_id(administrator, record):
    add("a.jsonl", [core.Pair("甲乙", "AB", id="b")])
    hide_by_leaving_out(administrator)
    report = add("b.jsonl", [record]).report
    assert (report["added"], [pair.zh for pair in book()]) == (1, [record.zh])
    assert any("had been left out" in note for note in report["notes"]) == (record.zh == "甲乙")


def test_the_id_of_a_merged_pair_and_the_text_of_an_undone_repair_are_free(administrator):
    add("a.jsonl", [BARE, core.Pair("甲乙", "AB", id="b")])
    hide_by_an_undone_repair(administrator)
    repairing.merge(administrator, *Pair.objects.order_by("position"))
    assert add("b.jsonl", [core.Pair("丙", "C", id="b"), core.Pair("甲", "A")]).report["added"] == 2


def test_a_released_database_learns_who_supplied_its_labels_and_repeated_files(take_back):
    first = add("text.tsv", [BARE, *rows(1, 2)])
    add("labels.jsonl", [RIGHT], reviewed=True)
    again = add("text.tsv", [BARE, *rows(1, 2)])
    labelling = Import.objects.get(source="labels.jsonl")
    Pair.objects.get(key="a").revisions.update(change_set=labelling.change_set)
    PairSupply.objects.all().delete()
    import_module("termbank.migrations.0014_known_supplies").record(apps, None)
    take_back(first)
    assert labels() == [("reviewed", [("主语", "subject")]), ("unreviewed", []), ("unreviewed", [])]
    take_back(again)
    assert labels() == [("reviewed", [("主语", "subject")])]
