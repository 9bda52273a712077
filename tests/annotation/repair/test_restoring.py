"""Left-out pairs, and what else must come through a repair: citations, hints and the doubtful list."""

import pytest
from django.urls import reverse

from annotation.repair import repairing
from mcgnn.core import pairs as core
from termbank.annotations import Annotation
from termbank.concepts import citations, editing
from termbank.corpus import corpora, revisions
from termbank.corpus.importing import store
from termbank.models import Concept, Link, Pair, Repair, Role
from tests.support.corpora import exported, labelled, make_corpus, make_user
from tests.support.files import terms_of

pytestmark = pytest.mark.django_db

RECORDS = [
    labelled("主语在前。", "A subject is first.", ("主语", "subject", "Syn"), id="a"),
    labelled("声母很短。", "An initial is short.", ("声母", "initial", "Pho"), id="b"),
    labelled("韵母很长。", "A final is long.", ("韵母", "final", "Pho"), id="c"),
]


def rows():
    return list(Pair.objects.order_by("position"))


def test_anyone_can_restore_a_left_out_pair_after_a_later_repair_was_reviewed(administrator, client):
    corpus = make_corpus(RECORDS, reviewed=True)
    repairing.leave_out(administrator, rows()[1])
    [pair] = repairing.correct(administrator, rows()[1], {"zh": "韵母较长。", "en": RECORDS[2].en}).pairs
    change = revisions.new_change(administrator)
    revisions.save(pair.pk, Annotation((), core.State.REVIEWED), base=pair.revision_id, change=change)
    client.force_login(make_user("bo", corpus=corpus, role=Role.REVIEWER))
    url = reverse("left-out", args=[corpus.pk])
    assert url in client.get(reverse("repair", args=[corpus.pk])).text and "声母很短" in client.get(url).text
    asked = {"repair": Repair.objects.earliest("pk").pk}
    assert "No pair is left out" in client.post(url, asked, follow=True).text
    assert [(pair.id, terms_of(pair)) for pair in exported(corpus)][1] == ("b", [("声母", "initial")])
    assert Concept.objects.filter(terms__text="声母").exists()
    assert "Someone changed these pairs" in client.post(url, asked, follow=True).text


def test_a_pair_whose_id_was_taken_comes_back_under_another_and_one_imported_again_does_not(administrator):
    corpus = make_corpus(RECORDS)
    for pair in rows()[:2]:
        repairing.leave_out(administrator, pair)
    make_corpus([RECORDS[0], core.Pair("别的。", "Other.", id="b")])
    [repair] = repairing.left_out(corpus.pk)
    repairing.restore(administrator, corpus.pk, repair.pk)
    assert [(pair.key[:2], pair.zh[:2]) for pair in rows()] == [
        ("b~", "声母"),
        ("c", "韵母"),
        ("a", "主语"),
        ("b", "别的"),
    ]


def test_a_citation_follows_its_sentence_through_a_merge_a_split_and_their_undoing(administrator):
    corpus = make_corpus(RECORDS[:2], reviewed=True)
    concept = Concept.objects.get(terms__text="声母")
    editing.cite(concept.pk, rows()[1], administrator)

    def is_cited():
        concept.refresh_from_db()
        return Link.objects.get(zh_text="声母").pair in citations.pairs(list(map(tuple, concept.cited)), Pair.objects)

    [merged] = repairing.merge(administrator, *rows()).pairs
    assert is_cited()
    repairing.split(administrator, merged, {"zh": 5, "en": 19})
    assert is_cited()
    while repair := repairing.last_repair(administrator, corpus.pk):
        repairing.undo(administrator, repair)
        assert is_cited()


def test_a_term_that_a_correction_turns_into_another_is_to_be_reviewed_again(administrator):
    make_corpus(RECORDS[:1], reviewed=True)
    [pair] = repairing.correct(administrator, rows()[0], {"zh": "主题语在前。", "en": RECORDS[0].en}).pairs
    assert (pair.state, Link.objects.get().zh_text) == ("partly_reviewed", "主题语")
    assert not Concept.objects.filter(terms__text="主语").exists()


def test_emphasis_stays_on_its_words(administrator):
    extras = [{"emphasis": [["en", 2, 9], ["en", 13, 18], "junk"], "page": "7"}, {"emphasis": [["zh", 0, 2]]}]
    make_corpus([core.Pair(record.zh, record.en, extra=extra) for record, extra in zip(RECORDS, extras, strict=False)])

    def emphasised():
        return [[getattr(p, side)[start:end] for side, start, end in p.extra.get("emphasis", ())] for p in rows()]

    repairing.correct(administrator, rows()[0], {"zh": RECORDS[0].zh, "en": "The subject is last."})
    assert emphasised() == [["subject"], ["声母"]]
    [merged] = repairing.merge(administrator, *rows()).pairs
    assert emphasised() == [["subject", "声母"]]
    repairing.split(administrator, merged, {"zh": 3, "en": 0})
    assert (emphasised(), rows()[1].extra["page"]) == ([[], ["subject", "声母"]], "7")


def test_neither_an_aside_nor_a_text_without_a_translation_is_doubtful(administrator):
    sources = [
        store.Source("one.txt", [core.Pair("甲。乙。", "")], untranslated=True),
        store.Source("two.tsv", [core.Pair("", "x = y", extra={"kind": "formula"}), core.Pair("丙。", "")]),
    ]
    corpus = store.store("book", sources, user=None).corpus
    repairing.split(administrator, rows()[0], {"zh": 2, "en": 0})
    assert [pair.zh for pair in repairing.doubtful(corpus.pk)] == ["丙。"]
    assert corpora.progress([corpus])[corpus.pk] == corpora.Tally(unreviewed=3, aside=1)
