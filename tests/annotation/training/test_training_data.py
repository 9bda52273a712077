import json
from dataclasses import replace

import pytest

from annotation.repair import repairing
from annotation.training import datasets, holding
from annotation.training.snapshots import Snapshot
from mcgnn.core.errors import UserError
from mcgnn.core.pairs import State
from termbank import starter
from termbank.annotations import Annotation
from termbank.concepts import editing
from termbank.corpus import revisions
from termbank.formats.terms.records import ConceptRecord, TermRecord
from termbank.models import Category, Concept, Pair, Revision, Split, Termbase
from tests.support.corpora import labelled, make_corpus

pytestmark = pytest.mark.django_db


def place(split, count, term=("主语", "subject", "Syn"), **options):
    pairs = [
        labelled(f"{term[0]}{split}{n}", f"{term[1]} {n}", term, id=f"{split}{term[1]}{n}", document="one")
        for n in range(count)
    ]
    make_corpus(pairs, **{"reviewed": True, **options})
    Pair.objects.filter(key__in=[pair.id for pair in pairs]).update(split=split)
    return pairs


def ids(pairs):
    return [pair.id for pair in pairs]


@pytest.fixture
def no_starter():
    Termbase.objects.update_or_create(pk=1, defaults={"use_starter": False})


def test_an_empty_home_trains_on_the_starter_pairs():
    data = datasets.take_snapshot()
    assert (ids(data.train), data.dev) == (ids(starter.training_pairs()), [])


def test_without_the_starter_an_empty_home_says_what_to_do(no_starter):
    with pytest.raises(UserError, match="Accept some terms or review some pairs"):
        datasets.take_snapshot()


def test_reviewed_and_partly_reviewed_pairs_train_and_a_save_is_used_next_time(no_starter, administrator):
    train, dev, _test = place(Split.TRAIN, 2), place(Split.DEV, 1), place(Split.TEST, 1)
    waiting = place(Split.TRAIN, 3, ("宾语", "object", "Syn"), reviewed=False)
    for record, state in zip(waiting, (State.REVIEWED, State.PARTLY_REVIEWED), strict=False):
        pair = Pair.objects.get(key=record.id)
        revisions.save(pair.pk, Annotation(record.spans, state), base=None, change=revisions.new_change(administrator))
    data = datasets.take_snapshot()
    assert data.train == [*train, *dev, waiting[0], replace(waiting[1], state=State.PARTLY_REVIEWED)]
    assert data.counts == {"reviewed": 4, "partial": 1, "starter": 0, "dev": 0, "glossary": 0}
    assert data.glossary == []


def test_a_corrected_starter_pair_replaces_the_shipped_one():
    corrected = replace(starter.pairs()[0], spans=(), id="mine")
    make_corpus([corrected], reviewed=True)
    Pair.objects.update(split=Split.TRAIN)
    assert [pair.spans for pair in datasets.take_snapshot().train if pair.zh == corrected.zh] == [()]


def test_training_takes_the_labels_of_todays_taxonomy():
    Category.objects.filter(code="Pal").update(retired=True)
    Category.objects.filter(code="Pra").update(merged_into="Sem")
    data = datasets.take_snapshot()
    assert {span.category for pair in data.train for span in pair.spans} == set(data.labels)
    assert not {"Pal", "Pra"} & set(data.labels)


def test_a_snapshot_reads_back_the_same(tmp_path):
    whole = labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"), id="a", document="one")
    partial = replace(labelled("主语在前", "The subject", ("主语", "", "")), state=State.PARTLY_REVIEWED)
    data = Snapshot(
        [whole, replace(partial, rejected=(("zh", 2, 4),))], [whole], ["Syn"], starter.entries()[:2], 1, 7, 3, "x"
    )
    data.write(tmp_path)
    assert Snapshot.read(tmp_path) == replace(data, glossary=list(data.glossary))


def test_a_snapshot_from_before_decisions_trained_still_reads(tmp_path):
    pair = {"id": "a", "zh": "主语", "en": "subject", "terms": []}
    stored = {"train": [pair], "dev": [], "labels": ["Syn"], "glossary": [], "starter_pairs": 0, "last_revision": 4}
    (tmp_path / "snapshot.json").write_text(json.dumps(stored))
    assert Snapshot.read(tmp_path) == Snapshot([labelled("主语", "subject", id="a")], [], ["Syn"], [], 0, 4)


def test_the_exam_prefers_blind_pairs_then_test_pairs_and_never_takes_dev_pairs(no_starter):
    _dev, test = place(Split.DEV, 3), place(Split.TEST, 29)
    exam = datasets.take_exam([])
    assert (exam.pairs, exam.scarce) == (test, True)
    blind = place(Split.TEST, 30, ("宾语", "object", "Syn"))
    exam = datasets.take_exam([])
    assert (exam.pairs, exam.scarce, exam.blind) == (test + blind, False, False)
    Revision.objects.filter(pair__key__in=ids(blind)).update(blind=True)
    exam = datasets.take_exam([])
    assert (exam.pairs, exam.blind) == (blind, True)


def test_the_exam_holds_no_sentence_that_a_model_trained_on_and_hides_its_own_terms(no_starter):
    place(Split.TRAIN, 1)
    seen, test = place(Split.TEST, 2), place(Split.TEST, 30, ("反切", "fanqie", "Pho"))
    elsewhere = Snapshot(seen[:1], seen[1:], [], [], 0, 0)
    exam = datasets.take_exam([None, elsewhere])
    assert exam.pairs == test
    assert [entry.zh for entry in exam.glossary] == [("主语",)]


def test_approving_a_concept_known_only_from_held_back_pairs_keeps_it_hidden(no_starter):
    typed = ConceptRecord(
        (TermRecord("zh", "声母"), TermRecord("en", "initial")), state="approved", categories=("Pho",)
    )
    editing.create(typed, None)
    place(Split.TRAIN, 1)
    for term in [("主语", "subject", "Syn"), ("声母", "initial", "Pho"), ("反切", "fanqie", "Pho")]:
        place(Split.TEST, 1, term)
    assert editing.set_state(Concept.objects.values_list("pk", flat=True), "approved", None) == 2
    for glossary in (datasets.take_snapshot().glossary, datasets.take_exam([]).glossary):
        assert [entry.zh for entry in glossary] == [("声母",), ("主语",)]


def approve_all():
    editing.set_state(Concept.objects.values_list("pk", flat=True), "approved", None)


def test_only_the_newest_test_pairs_are_held_back_and_nothing_of_them_reaches_either_model(no_starter, monkeypatch):
    monkeypatch.setattr(holding, "MOST_TEST", 3)
    place(Split.TRAIN, 1)
    older = place(Split.TEST, 3, ("声母", "initial", "Pho"))
    live = datasets.take_snapshot()
    assert datasets.take_exam([live]).pairs == older

    newer = place(Split.TEST, 3, ("反切", "fanqie", "Pho"))
    make_corpus(newer[:1], "second edition", reviewed=True)
    Pair.objects.filter(key=newer[0].id).update(split=Split.TEST)
    approve_all()
    data = datasets.take_snapshot(live)
    exam = datasets.take_exam([data, live])
    assert {pair.zh for pair in exam.pairs} == {pair.zh for pair in newer}
    assert data.train == [*live.train, *older]
    assert "反切" not in repr((data, live, exam.glossary)) and not any(pair.spans for pair in exam.texts)
    assert ("声母",) in [entry.zh for entry in data.glossary]


def test_a_pair_that_the_live_model_trained_on_is_never_held_back_even_once_corrected(no_starter, administrator):
    first, second, third = place(Split.TEST, 3)
    live = Snapshot([second, third], [], [], [], 0, 0)
    repairing.correct(administrator, Pair.objects.get(key=third.id), {"zh": f"{third.zh}。", "en": third.en})
    corrected = Pair.objects.get(zh=f"{third.zh}。")
    annotation = Annotation(third.spans, State.REVIEWED)
    revisions.save(corrected.pk, annotation, base=corrected.revision_id, change=revisions.new_change(administrator))
    Pair.objects.update(split=Split.TEST)
    assert [pair.zh for pair in datasets.take_snapshot(live).train] == [second.zh, corrected.zh]
    assert datasets.take_exam([live]).pairs == [first]


def test_blind_pairs_are_held_back_before_newer_ones_and_alone_once_they_are_enough(no_starter, monkeypatch):
    monkeypatch.setattr(holding, "MOST_TEST", 31)
    blind, newer = place(Split.TEST, 30), place(Split.TEST, 4, ("宾语", "object", "Syn"))
    Revision.objects.filter(pair__key__in=ids(blind[:29])).update(blind=True)
    assert datasets.take_snapshot().train == [blind[29], *newer[:2]]
    Revision.objects.filter(pair__key__in=ids(blind)).update(blind=True)
    assert datasets.take_snapshot().train == newer


def test_a_few_dev_pairs_are_held_back_once_reviewed_pairs_are_many(no_starter, monkeypatch):
    monkeypatch.setattr(holding, "FEW", 6)
    monkeypatch.setattr(holding, "MOST_DEV", 2)
    dev = place(Split.DEV, 5)
    assert datasets.take_snapshot().train == dev
    train = place(Split.TRAIN, 1)
    data = datasets.take_snapshot()
    assert len(data.dev) == 2 and sorted(ids([*data.train, *data.dev])) == ids([*dev, *train])
