from dataclasses import replace

import pytest

from annotation.training import datasets
from annotation.training.datasets import Snapshot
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
    pairs = [labelled(f"{term[0]}{split}{n}", f"{term[1]} {n}", term, id=f"{split}{term[1]}{n}") for n in range(count)]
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
    assert (ids(data.train), data.dev) == (ids(starter.pairs()), [])


def test_without_the_starter_an_empty_home_says_what_to_do(no_starter):
    with pytest.raises(UserError, match="Review some pairs"):
        datasets.take_snapshot()


def test_only_fully_reviewed_train_pairs_train_and_a_save_is_used_next_time(no_starter, administrator):
    train, dev, _test = place(Split.TRAIN, 2), place(Split.DEV, 1), place(Split.TEST, 1)
    waiting = place(Split.TRAIN, 3, ("宾语", "object", "Syn"), reviewed=False)
    for record, state in zip(waiting, (State.REVIEWED, State.PARTLY_REVIEWED), strict=False):
        pair = Pair.objects.get(key=record.id)
        revisions.save(pair.pk, Annotation(record.spans, state), base=None, change=revisions.new_change(administrator))
    data = datasets.take_snapshot()
    assert (data.train, data.dev) == ([*train, waiting[0]], dev)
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
    place(Split.DEV, 2)
    data = datasets.take_snapshot()
    data.write(tmp_path)
    assert Snapshot.read(tmp_path) == data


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
    test = place(Split.TEST, 32, ("反切", "fanqie", "Pho"))
    elsewhere = Snapshot(test[:1], test[1:2], [], [], 0, 0)
    exam = datasets.take_exam([None, elsewhere])
    assert exam.pairs == test[2:]
    assert [entry.zh for entry in exam.glossary] == [("主语",)]


@pytest.mark.parametrize("split", [Split.DEV, Split.TEST])
def test_approving_a_concept_known_only_from_evaluation_pairs_keeps_it_hidden(no_starter, split):
    typed = ConceptRecord(
        (TermRecord("zh", "声母"), TermRecord("en", "initial")), state="approved", categories=("Pho",)
    )
    editing.create(typed, None)
    place(Split.TRAIN, 1)
    for term in [("主语", "subject", "Syn"), ("声母", "initial", "Pho"), ("反切", "fanqie", "Pho")]:
        place(split, 1, term)
    assert editing.set_state(Concept.objects.values_list("pk", flat=True), "approved", None) == 2
    for glossary in (datasets.take_snapshot().glossary, datasets.take_exam([]).glossary):
        assert [entry.zh for entry in glossary] == [("声母",), ("主语",)]
