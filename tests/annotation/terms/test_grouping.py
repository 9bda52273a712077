from types import SimpleNamespace

from annotation.terms import grouping
from termbank.keys import term_key


def grouped(*pairs):
    ranked = [
        SimpleNamespace(
            rank=rank, zh_key=term_key("zh", zh), en_key=term_key("en", en), en=en, abbreviation="".join(more), short=""
        )
        for rank, (zh, en, *more) in enumerate(pairs, 1)
    ]
    return grouping.rows_of(ranked)


def test_renderings_and_abbreviations_join_the_full_form_whichever_ranks_first():
    pairs = [
        ("动词短语", "VP"),
        ("动词短语", "verb phrase"),
        ("动词词组", "verb phrases"),
        ("", "Verb phrase"),
        ("动词", "verb"),
    ]
    assert grouped(*pairs) == [2, 2, 2, 2, 5]


def test_an_abbreviation_that_the_text_introduces_joins_its_term():
    assert grouped(("LFG理论", "LFG"), ("词汇功能语法", "Lexical Functional Grammar", "LFG")) == [2, 2]


def test_two_concepts_stay_apart_though_they_share_an_abbreviation():
    full = [("范畴语法", "Categorial Grammar", "CG"), ("构式语法", "Construction Grammar", "CG")]
    assert grouped(("构式语法", "CG"), ("范畴语法", "CG"), *full) == [4, 3, 3, 4]


def test_a_loose_rendering_does_not_chain_two_concepts():
    assert grouped(("语法", "grammar"), ("语法", "syntax"), ("句法", "syntax")) == [1, 1, 3]


def test_a_row_has_a_limit():
    rows = grouped(*(("语法", f"grammar {number}") for number in range(grouping.MOST_PAIRS + 1)), ("语法", "UG"))
    assert (rows.count(1), rows[-1]) == (grouping.MOST_PAIRS + 1, 1)
