from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.suggesters.glossary import GlossarySuggester
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.core.validation import validate
from termbank import starter
from termbank.keys import term_key
from tests.support.terms import links

CODES = {"Pho", "Pal", "Lex", "Syn", "Mor", "Sem", "Pra", "Soc", "His"}


def suggested(zh, en, *own, **options):
    pair = Pair(zh, en, GlossarySuggester(own, **options).spans(zh, en))
    validate(pair)
    return pair


def test_the_starter_is_well_formed():
    entries = starter.entries()
    assert {entry.category for entry in entries} == CODES
    assert all(entry.zh and entry.en for entry in entries)
    names = Counter((entry.zh, tuple(term_key("en", term) for term in entry.en)) for entry in entries)
    assert max(names.values()) == 1
    for pair in starter.training_pairs():
        validate(pair, CODES)


def test_the_longest_match_wins():
    assert links(suggested("土耳其语有元音和谐。", "Turkish has vowel harmony.")) == [("元音和谐", "vowel harmony")]


def test_inflection_and_traditional_characters_are_known_and_offsets_hold():
    pair = suggested("𠀀，語料庫裡的名詞短語", "ﬁve Noun-Phrases in corpora")
    assert links(pair) == [("語料庫", "corpora"), ("名詞短語", "Noun-Phrases")]
    assert [span.category for span in pair.spans] == ["Soc", "Syn", "Syn", "Soc"]
    assert {span.source for span in pair.spans} == {"starter"}


def test_an_everyday_word_needs_its_counterpart():
    assert not suggested("这个题目很难。", "This subject is hard.").spans
    assert links(suggested("主语在前。", "The subject comes first.")) == [("主语", "subject")]
    assert not suggested("这个题目很难。", "This subject is hard.", Entry(("主语",), ("subject",), "Syn")).spans


def test_a_technical_term_is_suggested_without_one():
    assert [(span.text, span.align_id) for span in suggested("它很小。", "A morpheme is small.").spans] == [
        ("morpheme", None)
    ]


def test_an_everyday_word_without_a_counterpart_does_not_displace_a_term():
    assert links(suggested("其他动词", "other verbs")) == [("动词", "verbs")]


def test_repeated_terms_pair_off_in_order_and_a_spare_one_joins_a_link():
    pair = suggested("元音和元音，辅音与辅音", "vowels and a vowel, two consonants")
    assert links(pair) == [("元音", "vowels"), ("元音", "vowel"), ("辅音+辅音", "consonants")]


def test_the_users_category_outranks_the_starters_which_fills_in_for_none():
    for given_category, expected in (("Pra", "Pra"), ("", "Syn")):
        pair = suggested("主语", "subject", Entry(("主语",), ("subject",), given_category))
        assert {(span.category, span.source) for span in pair.spans} == {(expected, "glossary")}


def test_the_users_rendering_outranks_the_starters():
    pair = suggested("话题", "topic or theme", Entry(("话题",), ("theme",), "Pra"))
    assert links(pair) == [("话题", "theme")]


def test_an_obsolete_concept_silences_the_same_starter_entry_only():
    assert not suggested("主语", "subject", obsolete=[Entry(("主語",), ("Subjects",))]).spans
    assert links(suggested("主语", "subject", obsolete=[Entry(("主语",), ("topic",))]))


@pytest.mark.parametrize(("zh", "en"), [("", "morphemes"), ("语素", ""), ("", "")])
def test_a_side_may_be_empty(zh, en):
    assert not suggested(zh, en).links


@given(
    st.lists(st.sampled_from(["元音", "和谐", "主语", "名词", "短语", "格", "NP", "\u0301", "𠀀", " "]), max_size=12),
    st.lists(
        st.sampled_from(["vowel", "harmony", "Subjects", "noun", "phrase", "case", "NP", "-", " ", " "]), max_size=16
    ),
)
def test_suggestions_are_always_a_valid_annotation(zh, en):
    pair = suggested("".join(zh), "".join(en), Entry(("音和", "格"), ("harmony noun", "NP"), "Syn"))
    assert sorted(link.align_id for link in pair.links) == list(range(1, len(pair.links) + 1))


def test_a_side_as_long_as_the_limit_with_one_term_throughout_is_linked():
    pair = suggested("元音，" * 6000, "vowels, " * 2000)
    assert (len(pair.links), len(pair.spans)) == (2000, 8000)
