import pytest
from django.db import connection, models

from mcgnn.core.pairs import Pair as Text
from termbank.concepts import browsing
from termbank.db import search
from termbank.formats.terms.records import TermRecord
from termbank.keys import term_key
from termbank.models import Category, Pair
from tests.support.corpora import make_corpus
from tests.support.terms import add, change, concept_id, import_terms, review

GLOSSARY = """zh,en,category
韵书,rhyme book,Pho
韵,rhyme,Pho
韵律,prosody,Pho
声母,initial,Pho
零声母,zero initial,Pho
语素变体,allomorph,Mor
名词化,nominalisation,Mor
-ing形式,-ing form,
"""


@pytest.fixture
def glossary(db):
    import_terms(GLOSSARY)


def found(text="", **filters):
    ids = browsing.find(None, text, **filters).values_list("pk", flat=True)
    return [row.record.zh[0].text for row in browsing.rows(ids, None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("韵", "韵 韵律 韵书"),
        ("韻", "韵 韵律 韵书"),
        ("声母", "声母 零声母"),
        ("母声", ""),
        ("shengmu", "声母 零声母"),
        ("shēng mǔ", "声母 零声母"),
        ("sheng1mu3", "声母 零声母"),
        ("yùnlǜ", "韵律"),
        ("yunlv", "韵律"),
        ("yu", "语素变体"),
        ("Initials", "声母 零声母"),
        ("rhyme bo", "韵书"),
        ("morph", "语素变体"),
        ("ＰＲＯＳ", "韵律"),
        ("nominalization", "名词化"),
        ("ing form", "-ing形式"),
        ("-", "-ing形式"),
        ("\" OR * NEAR( % _ \\ ' :* & \0", ""),
        ("%", ""),
    ],
)
def test_terms_are_found_by_character_pinyin_or_english(glossary, text, expected):
    assert found(text) == expected.split()


def test_an_exact_match_comes_first_and_whole_words_before_parts_of_words(glossary, administrator):
    add("单数", "singular")
    add("现在分词后缀", "-ing")
    add("声", "ingressive")
    make_corpus([Text("一个声", "An ingressive")])
    review("一个声", ("声", "ingressive", "Pho"))
    assert found("-ing") == ["现在分词后缀", "-ing形式", "声", "单数"]
    assert found("-ing", by_evidence=True)[:2] == ["现在分词后缀", "声"]


def test_browsing_is_in_pinyin_order_and_a_category_includes_its_subcategories(glossary):
    Category.objects.create(code="Tone", name_zh="声调学", name_en="Tonology", parent_id="Pho")
    add("调值", "tone value", "Tone")
    assert found(category="Pho") == ["调值", "零声母", "声母", "韵", "韵律", "韵书"]
    assert found(category=browsing.NO_CATEGORY) == ["-ing形式"]


def test_the_index_follows_an_edit(glossary):
    change(concept_id("韵律 / prosody"), terms=(TermRecord("zh", "节律", pinyin="jiē lǜ"), TermRecord("en", "meter")))
    assert (found("prosody"), found("节"), found("jielu")) == ([], ["节律"], ["节律"])


def test_concepts_can_be_listed_by_evidence_or_for_sharing_a_term(glossary):
    make_corpus([Text("韵书和声纽", "rhyme books and initials")])
    review("韵书和声纽", ("韵书", "rhyme books", "Pho"), ("声纽", "initials", "Pho"))
    assert found(by_evidence=True)[:2] == ["声纽", "韵书"]
    assert found(duplicates=True) == ["声母", "声纽"]
    assert found(state="proposed") == ["声纽"]


def test_the_starter_is_searched_apart_and_is_never_approved(db):
    assert found("主语") == []
    for text in ("主語", "zhuyu", "Subjects"):
        _place, first = browsing.find_in_starter(text)[0]
        assert (first.title, first.state, "model-written" in first.source) == ("主语 / subject", "proposed", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("韵", ["a", "b"]),
        ("聲母", ["a"]),
        ("𠀀", ["c"]),
        ("母声", []),
        ("RHYME bo", ["b"]),
        ("部 an", []),
        ("tʰ", ["c"]),
        ("？", ["c"]),
        ("'\" %_\\ AND", ["a"]),
    ],
)
def test_pairs_are_found_by_one_character_or_the_start_of_a_word(db, text, expected):
    make_corpus(
        [
            Text("声母和韵母", "Initials and finals", id="a"),
            Text("韻書的韵部", "An old rhyme book", id="b"),
            Text("𠀀读作tʰa吗？", "Is it read so?", id="c"),
        ]
    )
    assert [pair.key for pair in search.pairs_containing(Pair.objects.order_by("pk"), text)] == expected


def test_removed_pairs_leave_the_index(db):
    Pair.stored.filter(corpus=make_corpus([Text("声母", "initial")])).delete()
    make_corpus([Text("韵母", "final")], "other")
    assert not search.pairs_containing(Pair.stored.all(), "声母").exists()


def test_the_index_comes_back_after_a_migration_rebuilds_the_table(transactional_db):
    column = models.IntegerField(default=1)
    column.set_attributes_from_name("spare")
    with connection.schema_editor() as editor:
        editor.add_field(Pair, column)
        editor.execute("ALTER TABLE termbank_pair DROP COLUMN spare")
    make_corpus([Text("声母", "initial")])
    search.install()
    make_corpus([Text("零声母", "zero initial")])
    assert search.pairs_containing(Pair.objects.all(), "声母").count() == 2


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Noun-Phrases", "noun phrase", True),
        ("corpora", "corpus", True),
        ("NPIs", "NPI", True),
        ("colour terms", "color term", True),
        ("palatalisation", "palatalization", True),
        ("phonetics", "phonetic", False),
        ("-ing", "ing", False),
    ],
)
def test_english_spellings_of_one_term_share_a_key(first, second, same):
    assert (term_key("en", first) == term_key("en", second)) is same
