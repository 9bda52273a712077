import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcgnn.text.sentences import split


@pytest.mark.parametrize(
    "text",
    [
        "Some verbs, e.g. Give, take two objects. |Others do not.",
        "Pollard et al. (1994) disagree. |So do Sag et al. |This matters.",
        "See p. 12 and Fig. 3, cf. Chomsky. |Prof. Y. R. Chao wrote vol. 2.",
        "It is 3.5 times as common in the U.S. |The reason is unknown.",
        'He asked "Is it? Why?" and left. |"No." |She stayed.',
        "“Is it a word?” he asked. |It is (or is it? Who knows.) a clitic.",
        "(1) a. John sleeps. |b. *John sleep. |(2) Mary left.",
        "1. Vowels are voiced. |2. Stops are not.",
        "It is shown in Appendix A. |Linguists agree.[3] |Do you?",
        "It’s the speakers’ choice. |That’s all… or nearly.",
    ],
)
def test_english_sentences(text):
    assert split(text.replace("|", ""), "en") == text.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "声调能区别意义。|是吗？！|是的。",
        "他说：“走吧。快点。”|我们就走了。",
        "“你好吗？”是一个问句。|《谁？》是书名（对。不对。）吗？",
        "“下雨了。”的主语是什么？|见3.2节，如Prof. Li所说。",
        "（1）a. 张三来了。|b. *来了张三了。",
        "这是半角句号.|这也是!|完",
        "一个没有关上的“引号。|不影响后文。",
    ],
)
def test_chinese_sentences(text):
    assert split(text.replace("|", ""), "zh") == text.split("|")


@given(st.text(" .?!。“”\"'()aA1字\n", max_size=40), st.sampled_from(["zh", "en"]))
def test_sentences_add_up_to_the_text(text, side):
    assert "".join(split(text, side)) == text
