import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcgnn.core.paragraphs import Paragraph
from mcgnn.text.passages import sentences_of


def split(text, side):
    return [sentence.text for sentence in sentences_of([Paragraph(text)], side)]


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
        "Mandarin has four tones.1 |Cantonese has six.2,3 |“Some have nine.”14 |See Fig.3 Left or 3.5 Tones.",
        "It has levels. |c-structure is one of them. |devour is transitive. |Lat. pater, sg. nom. etc. are forms.",
        "Tones differ. 12 |They are “pitch.” (Chao 1968: 25) |So say Li et al. |Speakers agree. |12 March was cold.",
        "It is old. |(Its source is a book of 1898 on grammar.) |See Li et al. (Li 1999) Table 2.",
        "Tones differ. [3] |Stops do not.(4) |So since 1957.14 |The rest is open. 18 |Adger agrees. |[5] shows it.",
        "Section 3.2 The Verb has more. |It rose by 2.5 Hz. |30 Mandarin speakers agree. |2.1 The end.",
        "It moves to v.28 |This is what they refer to.7 |van Valin has ‘to go’. |fMRI is in Part B. |wh-words are not.",
        "It is done in MRS. |Case comes from little v. |Nouns have none, cf. Roe v. Wade.",
        "He wrote: “No language is spoken in one way by everyone. |Each has its dialects and also its registers.”",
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
        "普通话有四个声调。1|粤语有六个。2|名词不变。[3][4]|20世纪以来如此。|3个例外见下。|5 月再谈。",
        "声调是音高。①|元音不是。（某某 1985：12）|辅音也不是。|（1a）是例外。",
        "声调是音高。1，3|所以元音不是。 [4]|辅音也不是。29|θ理论另说。|3所学校除外。",
        "理由有二：①声调是音高。|②元音不是。",
        "他问：“走不走？”|我没有回答。|他说：“走吧。”|中国很远。",
        '他说"走吧。"|我们就走了。',
    ],
)
def test_chinese_sentences(text):
    assert split(text.replace("|", ""), "zh") == text.split("|")


@given(st.text(" .?!。“”\"'()aA1字\n", max_size=40), st.sampled_from(["zh", "en"]))
def test_sentences_add_up_to_the_text(text, side):
    assert "".join(split(text, side)) == text
