from dataclasses import replace
from functools import partial

import pytest
from django.db import OperationalError, transaction
from django.db.models.signals import post_save

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from termbank import signals
from termbank.annotations import Annotation
from termbank.corpus import revisions
from termbank.corpus.importing import store
from termbank.corpus.importing.matching import CHUNK
from termbank.models import Classification, Concept, Corpus, Document, Import, Link, Pair, Revision, Span, Split
from termbank.suggestions import ranking
from termbank.taxonomy import merging
from tests.support.corpora import exported, hard_text, labelled, make_corpus

pytestmark = pytest.mark.django_db

SUBJECT = labelled("主语在前", "The subject is first", ("主语", "subject", "Syn"), id="a")


def content(pairs):
    return [(p.id, p.zh, p.en, [replace(span, source="") for span in p.spans]) for p in pairs]


def many(count):
    return [core.Pair(f"句子{n}", f"Sentence {n}", id=f"n{n}") for n in range(count)]


def test_reviewed_pairs_come_back_exactly():
    corpus = make_corpus(hard_text(), reviewed=True)
    assert content(exported(corpus, "reviewed")) == content(hard_text())
    assert Span.objects.count() == sum(len(pair.spans) for pair in hard_text())
    assert Link.objects.filter(zh_key="韵书", en_key="rhyme book").count() == 1


def test_labels_are_suggestions_unless_imported_as_reviewed(corpus):
    assert exported(corpus, "reviewed") == []
    assert not Revision.objects.exists()
    imported = [p.with_spans(s for s in p.spans if s.source == ranking.IMPORTED) for p in exported(corpus)]
    assert content(imported) == content(hard_text())


def test_reviewed_promotes_neither_another_state_nor_a_record_without_labels():
    records = [
        replace(SUBJECT, state=core.State.UNREVIEWED),
        core.Pair("天", "sky", labelled=False),
        core.Pair("地", "earth"),
    ]
    assert [pair.state for pair in exported(make_corpus(records, reviewed=True))] == [
        "unreviewed",
        "unreviewed",
        "reviewed",
    ]


def test_a_partly_reviewed_record_keeps_its_decisions_apart_from_its_suggestions():
    record = labelled("主语和宾语", "subject and object", ("主语", "subject", "Syn"), ("宾语", "object", "Syn"))
    spans = [replace(span, source="reviewed" if span.align_id == 1 else "model") for span in record.spans]
    [pair] = exported(make_corpus([replace(record, spans=spans, state=core.State.PARTLY_REVIEWED)], reviewed=True))
    assert pair.state == "partly_reviewed"
    assert [span.source for span in pair.spans] == ["reviewed", "imported"] * 2


def test_categories_are_understood_by_name_and_in_any_case():
    record = labelled("主语和声母", "subject and initial", ("主语", "subject", "syn"), ("声母", "initial", "音系学"))
    assert [span.category for span in exported(make_corpus([record], reviewed=True))[0].spans] == ["Syn", "Pho"] * 2


def test_a_bad_label_late_in_a_file_leaves_nothing():
    bad = labelled("主语", "subject", ("主语", "subject", "Xyz"), line=451)
    with pytest.raises(InputError, match=r"chapter.jsonl, line 451: .*unknown category 'Xyz'"):
        make_corpus([SUBJECT, *many(CHUNK + 50), bad], reviewed=True)
    assert not any(
        table.exists() for table in (Corpus.stored, Import.objects, Document.stored, Pair.stored, Span.stored)
    )


def test_an_import_is_invisible_until_it_is_complete(corpus):
    seen = []

    def watched():
        yield from many(CHUNK + 50)
        seen.append((Pair.objects.count(), Pair.stored.count()))

    make_corpus(watched())
    assert seen == [(11, 11 + CHUNK)]
    assert Pair.objects.count() == 61 + CHUNK


def test_what_a_killed_import_left_is_cleared_by_the_next():
    make_corpus(many(5))
    Import.objects.update(complete=False)
    assert len(exported(make_corpus(many(3)))) == Pair.stored.count() == 3


@pytest.mark.parametrize("reviewed", [False, True])
def test_importing_again_adds_nothing_and_keeps_peoples_work(administrator, reviewed):
    records = [SUBJECT, replace(SUBJECT, id=""), replace(SUBJECT, id="", document="other")]
    corpus = make_corpus(records, reviewed=reviewed)
    pair = Pair.objects.get(key="a")
    change = revisions.new_change(administrator)
    revisions.save(pair.pk, Annotation((), core.State.REVIEWED), base=pair.revision_id, change=change)
    before, history = exported(corpus), Revision.objects.count()
    make_corpus(records, reviewed=reviewed)
    assert (exported(corpus), Revision.objects.count()) == (before, history)
    assert len(before) == 3
    report = Import.objects.latest("pk").report
    assert [report[count] for count in ("added", "reviewed", "duplicates", "labelled")] == [0, 0, 3, 0]


def test_a_sentence_repeated_far_apart_is_kept():
    twice = core.Pair("见上", "See above")
    assert len(exported(make_corpus([twice, twice, *many(CHUNK), twice, twice]))) == CHUNK + 4


def test_labels_reach_known_pairs_that_nobody_has_touched():
    make_corpus([replace(SUBJECT, spans=(), labelled=False)])
    assert content(exported(make_corpus([SUBJECT], reviewed=True), "reviewed")) == content([SUBJECT])


def test_a_known_id_with_other_text_is_refused_by_name_within_its_corpus_only():
    make_corpus([SUBJECT])
    other = core.Pair("别的", "Other", id="a")
    with pytest.raises(InputError, match="the id 'a'"):
        make_corpus([other])
    assert len(exported(make_corpus([other], "second"))) == 1


def test_splits_are_80_10_10_by_chinese_text_and_the_demo_only_trains():
    make_corpus(many(1000))
    make_corpus([replace(pair, en="Another translation") for pair in many(1000)], "second")
    first, second = (
        list(Pair.objects.filter(corpus=c).order_by("position").values_list("split")) for c in Corpus.objects.all()
    )
    assert first == second
    assert 70 < first.count((Split.DEV,)) < 130 and 70 < first.count((Split.TEST,)) < 130
    demo = store.store("demo", [store.Source("starter", many(50))], user=None, demo=True).corpus
    assert set(Pair.objects.filter(corpus=demo).values_list("split", flat=True)) == {Split.TRAIN}


def test_an_import_whose_commit_went_through_is_not_discarded_for_a_lost_answer(transactional_db):
    def lose_the_answer():
        raise OperationalError

    def sources():
        yield store.Source("chapter.jsonl", hard_text())
        post_save.connect(arm, sender=Import)

    def arm(**_):
        post_save.disconnect(arm, sender=Import)
        transaction.on_commit(lose_the_answer)

    with pytest.raises(OperationalError):
        store.store("book", sources(), user=None, reviewed=True)
    assert Pair.objects.count() == len(hard_text())
    assert Concept.objects.exists()


def test_a_category_merged_during_an_import_stays_on_nothing(administrator):
    def watched():
        yield SUBJECT
        merging.merge("Syn", "Mor", administrator)
        yield labelled("宾语", "object", ("宾语", "object", "Syn"))

    make_corpus(watched(), reviewed=True)
    for table in (Span.stored, Link.stored, Classification.objects):
        assert set(table.values_list("category", flat=True)) == {"Mor"}


def test_a_rehearsal_says_what_the_import_would_refuse_and_writes_nothing():
    def sheets():
        return [store.Source(name, [core.Pair(name, name, id="S1", line=2)]) for name in ("one.xlsx", "two.xlsx")]

    for attempt in (store.rehearse, partial(store.store, user=None)):
        with pytest.raises(InputError, match=r"two\.xlsx, line 2: the id 'S1' is already used"):
            attempt("book", sheets())
    store.rehearse("book", sheets()[:1] * 2)
    assert not Corpus.stored.exists()
    store.store("book", sheets()[:1], user=None)
    with pytest.raises(InputError, match="the id 'S1'"):
        store.rehearse("book", sheets()[1:])


def test_a_sentence_without_an_id_is_added_even_if_its_usual_id_is_taken():
    [pair] = exported(make_corpus([core.Pair("天", "sky")], "first"))
    make_corpus([replace(pair, en="heaven")])
    assert [each.en for each in exported(make_corpus([core.Pair("天", "sky")]))] == ["heaven", "sky"]


def test_pairs_are_announced_only_when_some_were_added():
    heard = []

    def listen(pairs, **_):
        heard.append([pair.key for pair in pairs])

    signals.pairs_added.connect(listen)
    for records in ([replace(SUBJECT, spans=())], [SUBJECT], [SUBJECT, *many(1)]):
        make_corpus(records)
    signals.pairs_added.disconnect(listen)
    assert heard == [["a"], ["n0"]]
