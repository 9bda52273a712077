import io
import textwrap

import docx
import pytest
from docx.oxml import parse_xml

from mcgnn.core.errors import InputError
from termbank.formats import books
from termbank.formats.pairs import registry
from tests.support.files import as_bytes

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def read(name, content):
    file = io.BytesIO(as_bytes(content))
    assert registry.detect(name, file) == registry.BOOK
    return books.read(name, file)


def levels(paragraphs):
    return [(each.text, each.level) for each in paragraphs]


def test_docx_gives_headings_tables_and_the_text_as_last_revised():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("音系", 1)
    document.add_heading("声调", 2)
    paragraph = document.add_paragraph("普通话有")
    paragraph._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>五</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>四</w:t></w:r></w:ins>"))
    paragraph.add_run("个声调。")
    document.add_paragraph("")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["阴平", "level tone"], strict=True):
        cell.text = text
    document.save(file)
    expected = [("音系", 1), ("声调", 2), ("普通话有四个声调。", 0), ("阴平", 0), ("level tone", 0)]
    assert levels(read("a.docx", file.getvalue())) == expected
    with pytest.raises(InputError, match="damaged"):
        read("a.docx", file.getvalue()[:-100])


def test_markdown_loses_its_markup_but_not_a_starred_example():
    text = (
        "---\ntitle: x\n---\n# Tones\n\nA **tone** is\n[pitch](x.html).\n\n- *John sleep.\n\n声调是\n音高。\nIt is.\n"
    )
    expected = [("Tones", 1), ("A tone is pitch.", 0), ("*John sleep.", 0), ("声调是音高。", 0), ("It is.", 0)]
    assert levels(read("a.md", text)) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_plain_text_has_a_paragraph_a_line_and_typed_headings(encoding):
    text = "第一章 音系\r\n\r\n1.1 声调\r\n　　声调能区别意义，很重要。\r\n第一章讲完了。\r\n* * *\r\n"
    expected = [("第一章 音系", 1), ("1.1 声调", 2), ("声调能区别意义，很重要。", 0), ("第一章讲完了。", 0)]
    assert levels(read("a.txt", text.encode(encoding))) == expected


def test_lines_wrapped_at_a_margin_are_joined():
    paragraph = "A syllable has an initial, a final and a tone, and each of them can tell two words apart. " * 3
    wrapped = textwrap.fill(paragraph, 60)
    assert (
        levels(read("a.txt", f"Chapter 1\n{wrapped}\n\n{wrapped}")) == [("Chapter 1", 1)] + [(paragraph.strip(), 0)] * 2
    )


def test_paragraphs_that_take_turns_are_told_from_a_text_that_quotes_another_language():
    zh, en = "主语通常在谓语的前面，宾语在后面。", "The subject usually comes before the predicate, the object after."
    both = read("a.txt", f"{zh}\n{en}\n" * 3)
    assert books.language_of(both) == books.BOTH
    assert tuple(map(levels, books.separate(both))) == ([(zh, 0)] * 3, [(en, 0)] * 3)
    assert books.language_of(read("a.txt", f"{zh}\n" * 3 + "(1) John sleeps.")) == "zh"
    assert books.language_of(read("a.txt", f"{zh}\n" * 9 + f"{en}\n" * 9 + zh)) == "zh"
    assert books.language_of(read("a.txt", f"{en}\n" * 3 + "(1) 张三睡觉。")) == "en"


def test_a_hyphen_at_the_margin_goes_unless_it_belongs_to_the_word():
    text = (
        "Every syllable of the language begins with a conso-\n"
        "nant, as is said of its phrase-structure and its c-\n"
        "structure by those who draw the trees of a phrase-\n"
        "structure grammar for the spoken language of Sino-\n"
        "Tibetan peoples, with their rules for all the pre-\n"
        "and postverbal words, in a last line that sticks out far beyond all of the others.\n"
    )
    [(found, _level)] = levels(read("a.txt", text))
    assert all(word in found for word in ("consonant", "c-structure", "a phrase-structure", "Sino-Tibetan", "pre- and"))
