import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcgnn.core.glossary import Entry
from mcgnn.text.languages import LANGUAGES
from mcgnn.text.matching import Matcher

VOWEL = Entry(("元音", "母音"), ("vowel",))
GLOSSARY = [
    VOWEL,
    Entry(("元音和谐",), ("vowel harmony",)),
    Entry(("名词短语", "NP"), ("noun phrase", "NP")),
    Entry(("信息结构",), ("IS",)),
    Entry(("语料库",), ("corpus",)),
    Entry(("和谐律",), ("-ing", "Grimm's law")),
]


def found(text, side):
    return [text[match.start : match.end] for match in Matcher(GLOSSARY).matches(text, side)]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("元音和谐与元音", ["元音和谐", "元音"]),
        ("元音和谐律", ["元音和谐"]),
        ("𠮷的名詞短語和語料庫", ["名詞短語", "語料庫"]),
        ("ＮＰ不是SNP或NPI", ["ＮＰ"]),
        ("㈱ﬁ元音", ["元音"]),
        ("", []),
    ],
)
def test_chinese_takes_the_longest_match_in_either_script(text, terms):
    assert found(text, "zh") == terms


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Vowel harmony affects VOWELS.", ["Vowel harmony", "VOWELS"]),
        ("semivowels and vowelless words", []),
        ("noun-phrases, noun\u00a0 phrase, noun\nphrase", ["noun-phrases", "noun\u00a0 phrase", "noun\nphrase"]),
        ("a noun, phrase", []),
        ("İß two corpora; the vowel's", ["corpora", "vowel"]),
        ("IS is not NPs", ["IS", "NPs"]),
        ("Is it?", []),
        ("the -ing of sing and ing", ["-ing"]),
        ("Grimm’s Law", ["Grimm’s Law"]),
        ("vowel\u0301", []),
    ],
)
def test_english_matches_whole_words_in_any_inflection(text, terms):
    assert found(text, "en") == terms


def test_a_match_names_every_entry_once_in_the_glossarys_order():
    other = Entry(("元音", "元音 "), ("vocoid",))
    (match,) = Matcher([VOWEL, other]).matches("元音", "zh")
    assert match.entries == (VOWEL, other)


def test_nested_matches_are_there_on_request():
    assert [match.key for match in Matcher(GLOSSARY).all_matches("元音和谐", "zh")] == ["元音", "元音和谐"]


def test_an_empty_glossary_matches_nothing():
    assert Matcher([Entry((" ",), ())]).matches("元 音", "zh") == Matcher([]).matches("vowel", "en") == []


@given(st.lists(st.text(max_size=4) | st.sampled_from(["vowels", "元音", " ", "-", "NP", "´", "¨"]), max_size=8))
def test_offsets_always_point_at_the_term(parts):
    text = "".join(parts)
    for side in ("zh", "en"):
        for match in Matcher(GLOSSARY).all_matches(text, side):
            assert LANGUAGES[side].key(text[match.start : match.end]) == match.key


def test_what_the_web_process_imports_loads_no_heavy_library():
    program = (
        "import sys, mcgnn.text.matching, mcgnn.config, mcgnn.downloads, mcgnn.core.metrics, mcgnn.cli;"
        "mcgnn.config.preset('cpu'); mcgnn.downloads.missing();"
        "print({'torch', 'spacy', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
