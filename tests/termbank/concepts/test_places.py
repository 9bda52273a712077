import pytest
from django.http import Http404

from mcgnn.core.pairs import Pair as Text
from mcgnn.text.folding import english_key
from termbank.concepts import accepting, browsing, concordance, editing, glossary, places, storage
from termbank.db import search
from termbank.models import Pair, Role
from tests.support.corpora import make_corpus, make_user
from tests.support.terms import add, change, record, review

pytestmark = pytest.mark.django_db


def keys(ids):
    return [pair.key for pair in places.load_pairs(ids)]


def places_of(corpus, concept):
    """The three ways of asking must agree."""
    known = editing.get(concept)
    ids = places.pair_ids(corpus.pk, {concept: known})[concept]
    assert places.among(known, Pair.objects.filter(corpus=corpus)) == ids
    assert [place.pair.pk for place in places.find(corpus.pk, {concept: known})[concept]] == ids
    return keys(ids)


def titles(corpus):
    return [one.title for _pk, one in storage.stream(glossary.of(corpus.pk))]


def test_a_term_inside_a_longer_one_counts_for_both():
    book = make_corpus([Text("可被管辖的语法功能", "Governable grammatical functions", id="a")])
    short, long = add("语法功能", "grammatical function"), add("可被管辖的语法功能", "governable grammatical function")
    assert places_of(book, short) == places_of(book, long) == ["a"]
    [place] = places.find(book.pk, storage.load([short, long]))[short]
    assert [hit[:2] for hit in place.zh + place.en] == [(5, 9), (11, 32)]


def test_an_everyday_word_alone_is_no_place():
    book = make_corpus(
        [
            Text("聲母在前", "Initials come first", id="both"),
            Text("开始阶段", "the initial stage", id="everyday"),
            Text("", "the initial stage again", id="untranslated"),
            Text("声母脱落", "The onset is lost", id="otherwise"),
        ]
    )
    concept = add("声母", "initial")
    assert places_of(book, concept) == ["both", "otherwise"]
    found = places.find(book.pk, storage.load([concept]), doubtful=True)[concept]
    assert [place.pair.key for place in found if not place.counts] == ["everyday", "untranslated"]


@pytest.mark.parametrize(
    ("zh", "en", "text", "found"),
    [
        ("动词短语", "verb phrase", Text("这个动词词组", "These verb-phrases"), True),
        ("音步", "foot", Text("两个音步", "Two feet"), True),
        ("对象", "subject matter", Text("研究对象", "What is studied"), False),
        ("语素", "morpheme", Text("语素很小", ""), True),
        ("", "morpheme", Text("很小", "Morphemes are small"), True),
        ("信息结构", "information structure|IS", Text("它很小", "It is small"), False),
        ("信息结构", "information structure|IS", Text("它很小", "IS is small"), True),
        ("P结构", "p-structure", Text("NP结构", "Its structure"), False),
        ("X杠理论", "X-bar theory", Text("X 杠理论", "That theory"), True),
    ],
)
def test_what_counts_as_a_place(zh, en, text, found):
    book = make_corpus([text])
    assert bool(places_of(book, add(zh, en))) is bool(titles(book)) is found


@pytest.mark.parametrize("word", ["feet", "nominalisation", "foci", "palaeography", "copies", "corpora", "axes"])
def test_the_search_index_offers_every_spelling(word):
    make_corpus([Text("文", f"Some {word} here")])
    assert search.pairs_with_any(Pair.objects.all(), [("en", english_key(word))]).exists()


def test_asides_and_what_a_reviewer_turned_down_are_no_places():
    book = make_corpus([Text(f"语法功能{key}", "grammatical functions too", id=key) for key in "甲乙丙丁"])
    concept = add("语法功能", "grammatical function")
    assert len(places_of(book, concept)) == 4
    Pair.objects.filter(key="甲").update(aside=True)
    both = [("zh", "语法功能"), ("en", "grammatical functions")]
    review("语法功能乙", rejected=both)
    review("语法功能丙", ("语法功能丙", "grammatical functions too", "Syn"), rejected=both)
    assert places_of(book, concept) == ["丙", "丁"]
    review("语法功能乙")
    assert places_of(book, concept) == ["乙", "丙", "丁"]


def test_a_glossary_holds_what_was_accepted_for_it_and_approved_concepts_that_occur():
    book = make_corpus([Text("语素和词缀", "Morphemes and affixes")])
    other = make_corpus([Text("侵权", "tort")], "other")
    morpheme, _tort = add("语素", "morpheme"), add("侵权", "tort")
    affix = add("词缀", "affix", state="proposed")
    accepting.accept(book.pk, record("词根", "root").terms, make_user("rui", corpus=book, role=Role.REVIEWER))
    assert (titles(book), titles(other)) == (["词根 / root", "语素 / morpheme"], ["侵权 / tort"])

    editing.set_state([affix], "approved", None)
    change(morpheme, terms=record("词素", "formative").terms)
    assert titles(book) == ["词根 / root", "词缀 / affix"]
    make_corpus([Text("词素", "formatives")])
    editing.set_state([affix], "obsolete", None)
    assert titles(book) == ["词根 / root", "词素 / formative"]


def test_only_members_see_a_corpus_s_glossary_and_places(client):
    book = make_corpus([Text("语素很小", "Morphemes are small")])
    concept, _other = add("语素", "morpheme"), add("词缀", "affix")
    member, stranger = make_user("vi", corpus=book, role=Role.VIEWER), make_user("sam")
    assert [len(concordance.pair_ids(editing.get(concept), user)) for user in (member, stranger)] == [1, 0]
    with pytest.raises(Http404):
        browsing.find(stranger, corpus=book.pk)
    client.force_login(member)
    assert [one["id"] for one in client.get(f"/api/v1/concepts/?corpus={book.pk}").json()["results"]] == [concept]
    assert [row.pk for row in client.get(f"/termbase/?corpus={book.pk}").context["rows"]] == [concept]
    assert ">Morphemes</mark>" in client.get(f"/termbase/{concept}/").text


def test_a_glossary_is_counted_and_ordered_by_places_that_nobody_marked(client, administrator):
    book = make_corpus([Text("词缀和语素", "Affixes and morphemes"), Text("语素很小", "Morphemes are small")])
    affix, morpheme = add("词缀", "affix"), add("语素", "morpheme")
    client.force_login(administrator)
    rows = client.get("/termbase/", {"corpus": book.pk, "order": "evidence"}).context["rows"]
    assert [(row.pk, row.count) for row in rows] == [(morpheme, 2), (affix, 1)]
