"""Storing, matching and looking up agree on what the same term is."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mcgnn.core.glossary import Entry
from mcgnn.text.folding import beginnings
from mcgnn.text.languages import LANGUAGES
from mcgnn.text.matching import Matcher
from termbank.keys import lead_of, leads_in, term_key

PIECES = [
    "X",
    "x",
    "Ｘ",
    " ",
    "\u3000",
    "杠",
    "韻",
    "韵",
    "葛\U000e0100",
    "-",
    "[",
    "+",
    "foot",
    "feet",
    "’s",
    "ǚ",
    "u\u0308\u030c",
    "2",
    "ﬁ",
    "\xad",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def finds(side, term, text):
    return [text[m.start : m.end] for m in Matcher([Entry((term,), (term,))]).all_matches(text, side)]


@pytest.mark.parametrize(
    ("side", "one", "other"),
    [
        ("zh", "X 杠理论", "X杠理论"),
        ("zh", "[+浊]", "［＋ 濁］"),
        ("zh", "葛\U000e0100布", "葛布"),
        ("en", "[+voice]", "[+ voice]"),
        ("en", "noun\u2011phrase", "Noun phrases"),
        ("en", "mor\xadpheme", "morpheme"),
        ("en", "viruses", "virus"),
        ("en", "biases", "bias"),
    ],
)
def test_two_spellings_have_one_key_and_each_finds_the_other(side, one, other):
    assert term_key(side, one) == term_key(side, other)
    for term, spelling in ((one, other), (other, one)):
        text = f"“{spelling}”"
        assert finds(side, term, text) == [spelling]
        assert LANGUAGES[side].holds(text, term_key(side, term))
        assert lead_of(side, term) in leads_in(side, text)


@pytest.mark.parametrize(
    ("side", "term", "text"), [("en", "[+voice]", "[-voice]"), ("en", "-ing", "ing"), ("zh", "NP", "SNP")]
)
def test_a_different_term_is_not_held(side, term, text):
    assert not finds(side, term, text) and not LANGUAGES[side].holds(text, term_key(side, term))


@given(st.sampled_from(["zh", "en"]), texts, texts, texts)
def test_the_matcher_finds_a_term_exactly_where_the_text_holds_its_key(side, before, term, after):
    text, key = before + term + after, term_key(side, term)
    assume(key and not (term.isalpha() and term.isupper()))  # an abbreviation needs its capitals
    found = finds(side, term, text)
    assert bool(found) == LANGUAGES[side].holds(text, key)
    assert all(term_key(side, each) == key for each in found)
    assert not found or lead_of(side, term) in leads_in(side, text)
    assert LANGUAGES[side].keyed(text).key == LANGUAGES[side].key(text)


@pytest.mark.parametrize(
    "word", ["feet", "foci", "axes", "skies", "palaeography", "colours", "centre", "nominalised", "y"]
)
def test_a_word_begins_as_its_key_says(word):
    assert word.startswith(tuple(beginnings(term_key("en", word))))
