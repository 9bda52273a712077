"""In each text, a line that is expected to be set aside begins with the first letter of its kind and a bar."""

import io

import pytest

from termbank.formats import books

CHINESE = """\
汉语的“把”字句有处置义，如例（1）所示：
e|（1）他把门关上了。
e|（2）a. 我把饭吃了。
e|b. *我把饭吃。
（2a）是合格的句子。
音节可以分成三个部分。
（1）声母是音节开头的辅音。
（2）韵母是声母后面的部分。
德语的动词在第二位。
e|（3）Er schläft.
e|他 睡觉
e|“他在睡觉。”
句子的规则只有一条。
f|S → NP VP
规则里的“→”读作“改写为”，它左边只有一个符号。
c|tones <- read.csv("tones.csv")
参考文献
b|王某某，1985，《音韵浅说》，北京：某某出版社。
b|Smith, A. 1999. Tones. Oxford: Some Press.
第二章 语法
语法研究始于1898年。
"""
ENGLISH = """\
Aspect is marked on the verb.
e|ta chi-le fan
e|3SG eat-PFV rice
e|‘She ate.’
The rule in (14) derives the order.
f|(14) λx. sleep(x) = ⟦VP⟧
(14) shows that the verb is a function.
There are two reasons for this.
(1) Verbs take arguments.
(2) Nouns do not always take them.
b|Brown, B. (2001). Aspect. London: A Press.
b|Green, C. & White, D. (2003). Tense. Journal 3, 1–20.
b|Jones, E. 2005. Mood. Berlin: B Press.
Jones (2005) disagrees. So does Brown.
"""


def sentences(text, name="a.txt"):
    paragraphs = books.read(name, io.BytesIO(text.encode()))
    return books.sentences_of(paragraphs, books.language_of(paragraphs))


@pytest.mark.parametrize("text", [CHINESE, ENGLISH], ids=["zh", "en"])
def test_examples_formulas_code_and_bibliographies_are_told_from_prose_and_lists(text):
    found = sentences("\n\n".join(line.rpartition("|")[2] for line in text.splitlines()))
    marked = [f"{each.kind[0]}|{line}" for each in found if each.kind for line in each.text.splitlines()]
    assert marked == [line for line in text.splitlines() if "|" in line]


def test_a_licence_in_capitals_is_no_entry_of_a_bibliography():
    licence = "NOTWITHSTANDING, RESPONSIBILITY REPRESENTATIONS MERCHANTABILITY NONINFRINGEMENT CONSEQUENTIAL DAMAGES"
    assert [(each.kind, each.text) for each in sentences(licence)] == [("", licence)]


def test_the_lines_of_an_example_and_of_a_piece_of_code_stay_together():
    found = sentences(
        "(5) a. wo lai. ni qu.\n\nI come you go\n\nb. ta lai\n\nRun this.\n\n```\nif a:\n  b()\n```", "a.md"
    )
    assert [(each.kind, each.text) for each in found] == [
        ("example", "(5) a. wo lai. ni qu.\nI come you go"),
        ("example", "b. ta lai"),
        ("", "Run this."),
        ("code", "if a:\n  b()"),
    ]


def test_an_example_in_a_note_is_set_aside_whether_or_not_it_has_lines():
    first = ["Compare this:", "(i) ta qu le", "he go already", "‘He went.’", "(ii) Lists are numbered so too."]
    second = "It is so in German. Er sah den Hund he saw the.ACC dog.ACC. See there."
    found = sentences("Tone[^a] is pitch.[^b]\n\n[^a]: " + "\n\n    ".join(first) + f"\n\n[^b]: {second}", "a.md")
    assert [each.kind for each in found] == ["", "note", "example", "note", "note", "example", "note"]


def test_a_notes_link_back_is_no_sentence():
    page = '<p>Tone.<sup><a href="#a">1</a></sup><ol class="footnotes"><li id="a">See Li. <a href="#b">↩</a></ol>'
    assert [each.text for each in sentences(page, "a.html")] == ["Tone.", "See Li."]


def test_typed_notes_are_notes_and_typed_contents_are_left_out():
    found = sentences("目录\n第一章 语音 1\n第二章 语法 9\n后记 20\n第一章 语音\n声调能辨义。\n注释\n[1] 轻声除外。\n")
    assert [(each.kind, each.text) for each in found] == [
        ("", "第一章 语音"),
        ("", "声调能辨义。"),
        ("", "注释"),
        ("note", "轻声除外。"),
    ]
