"""DOCX, EPUB, HTML and Markdown, and the hints that their pairs get."""

import io
import zipfile
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcgnn.core.errors import InputError
from termbank.formats import archives, books
from termbank.formats.books.pairs import pairs_of
from termbank.formats.notes import Notes
from termbank.formats.pairs import registry
from tests.support.documents import docx, epub, field, paragraph, run, table, zipped
from tests.support.files import as_bytes, read, texts_of


def pairs(content, name="a", notes=None, side="zh"):
    """The text stands on the Chinese side, whatever its language."""
    file = io.BytesIO(as_bytes(content))
    assert registry.detect(name, file) == registry.BOOK
    return pairs_of(name, [([each], []) for each in books.sentences_of(books.read(name, file, notes), side)])


def texts(content, **options):
    return [pair.zh for pair in pairs(content, **options)]


def heading(text, level, more=""):
    return paragraph(text, properties=f'<w:outlineLvl w:val="{level - 1}"/>{more}')


def call(kind, number):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def note(kind, number, text):
    return f'<w:{kind} w:id="{number}">{paragraph(text)}</w:{kind}>'


CHAPTERS = {
    "docx": docx(
        *(heading("第三章 音系", 1), heading("3.1 声调", 2)),
        paragraph("上声会变。这叫", run("连读", "<w:i/>"), run("变调", "<w:b/>"), "。", call("endnote", 2)),
        *(heading("第四章 句法", 1), paragraph("主语在前。", call("footnote", 2), run("删去", "<w:vanish/>"))),
        footnotes=note("footnote", 0, "——") + note("footnote", 2, "也有例外。"),
        endnotes=note("endnote", 2, "又称连调。"),
    ),
    "epub": epub(
        '<nav>目录</nav><p><a href="c1.xhtml">第四章 句法</a></p><h1>第三章 音系</h1><h2>3.1 声调</h2>'
        '<p>上声会变。这叫<span class="x">连读变调</span>。<a id="r1" href="c2.xhtml#n1"><sup>1</sup></a></p>',
        '<h1>第四章 句法</h1><aside epub:type="footnote" id="n"><p>2. 也有例外。</p></aside>'
        '<p>主语在前。<a epub:type="noteref" href="#n">2</a><span class="gone">删去</span></p>',
        '<p><a id="n1" href="c0.xhtml#r1">1</a> 又称连调。</p>',
        css="/* a */ span.x { font-style: italic } .gone { display: none } @media print { .x { display: none } }",
    ),
    "html": "<!DOCTYPE html><title>书</title><script>a()</script><h1>第三章 音系</h1><h2>3.1 声调</h2>"
    "<p>上声会\n变。这叫<em>连读变调</em>。<a href=#f1>[1]</a><h1>第四章 句法</h1>"
    "<p>主语在前。<sup><a href=#f2>2</a></sup><span hidden>删去</span>"
    '<ol><li id=f1>又称连调。<a role="doc-backlink" href=#>↩</a><li id=f2><p>也有例外。</ol>',
    "md": "# 第三章 音系\n\n## 3.1 声调\n\n上声会变。这叫**连读变调**。[^a]\n\n[^a]: 又称连调。\n\n"
    "# 第四章 句法\n\n主语在前。[^b]\n\n[^b]: 也有例外。\n",
}


@pytest.mark.parametrize("extension", CHAPTERS)
def test_every_format_gives_the_same_chapters_notes_and_hints(extension):
    assert [(pair.document, pair.zh, pair.extra) for pair in pairs(CHAPTERS[extension], f"书.{extension}")] == [
        ("书 / 第三章 音系", "第三章 音系", {"heading": 1, "section": "3"}),
        ("书 / 第三章 音系", "3.1 声调", {"heading": 2, "section": "3.1"}),
        ("书 / 第三章 音系", "上声会变。", {"section": "3.1"}),
        ("书 / 第三章 音系", "这叫连读变调。", {"section": "3.1", "emphasis": [["zh", 2, 6]]}),
        ("书 / 第三章 音系", "又称连调。", {"section": "3.1", "kind": "note"}),
        ("书 / 第四章 句法", "第四章 句法", {"heading": 1, "section": "4"}),
        ("书 / 第四章 句法", "主语在前。", {"section": "4"}),
        ("书 / 第四章 句法", "也有例外。", {"section": "4", "kind": "note"}),
    ]


def test_chapters_are_the_highest_headings_of_which_there_are_several():
    found = pairs("# 书名\n## 音系\n### 声调\n正文。\n## 练习\n## 练习\n", "书.md")
    assert [pair.document for pair in found] == ["书 / 书名", *["书 / 音系"] * 3, "书 / 练习", "书 / 练习 (2)"]


def test_a_section_is_the_nearest_number_above_or_else_a_title():
    found = pairs("# 前言\n# 第十二章 语音\n## 第二节 声调\n### 变调\n## 20世纪的研究\n# 后记\n", "书.md")
    assert [pair.extra["section"] for pair in found] == ["前言", "12", "12.2", "12.2", "12", "后记"]


def test_words_automatic_numbers_name_sections_and_mark_examples():
    def numbered(name, depth=0):
        return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{name}"/></w:numPr>'

    def counter(name, *patterns):
        levels = (
            f'<w:lvl w:ilvl="{n}"><w:start w:val="7"/><w:lvlText w:val="{p}"/></w:lvl>' for n, p in enumerate(patterns)
        )
        own = f'<w:abstractNum w:abstractNumId="{name}">{"".join(levels)}</w:abstractNum>'
        return f'{own}<w:num w:numId="{name}"><w:abstractNumId w:val="{name}"/></w:num>'

    body = [heading("语音", 1, numbered(1)), *(heading(text, 2, numbered(1, 1)) for text in ("元音", "声调"))]
    example = paragraph("*他吃了。", properties=numbered(2))
    found = pairs(docx(*body, example, numbering=counter(1, "第%1章", "%1.%2") + counter(2, "(%1)")))
    assert [pair.extra["section"] for pair in found] == ["7", "7.7", "7.8", "7.8"]
    assert (found[3].zh, found[3].extra["kind"]) == ("*他吃了。", "example")


def test_word_keeps_symbols_equations_and_the_base_of_both_forms_of_ruby():
    ruby = f"<w:r><w:ruby><w:rt>{run('qù')}</w:rt><w:rubyBase>{run('去')}</w:rubyBase></w:ruby></w:r>"
    old_ruby = field(r'EQ \* jc2 \* "Font:宋体" \* hps10 \o\ad(\s\up 9(shǎng),上)')
    theta, arrow = '<w:r><w:sym w:font="Symbol" w:char="F071"/></w:r>', run("à", '<w:rFonts w:ascii="Wingdings"/>')
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>n+1</m:t></m:r></m:den></m:f>"
    found = pairs(
        docx(
            paragraph("平", old_ruby, ruby, "入是四声。"),
            paragraph("符号", theta, arrow, "<m:oMath><m:r><m:t>φ</m:t></m:r></m:oMath>", "都是希腊字母。"),
            paragraph(f"<m:oMathPara><m:oMath>{half}</m:oMath></m:oMathPara>"),
        )
    )
    assert [pair.zh for pair in found] == ["平上去入是四声。", "符号θ→φ都是希腊字母。", "1/(n+1)"]
    assert found[2].extra == {"kind": "formula"}
    assert texts("<html><ruby>上<rp>(</rp><rt>shǎng</rt></ruby>声的<math><mi>φ</mi></math>") == ["上声的φ"]


def test_a_drop_cap_stays_with_its_word():
    frame = '<w:framePr w:dropCap="drop" w:lines="3"/>'
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Key idea.')}</w:txbxContent></w:pict></w:r>"
    body = [paragraph("T", box, properties=frame), paragraph("ones differ."), paragraph("So do vowels.")]
    assert texts(docx(*body, paragraph("Z", properties=frame))) == ["Tones differ.", "Key idea.", "So do vowels.", "Z"]


def test_index_entries_stay_with_their_sentence():
    found = pairs(docx(paragraph("声调能辨义。", field(' XE "声调:功能" \\b'), "元音", field('XE "元音"'), "也能。")))
    assert [pair.extra["index"] for pair in found] == [[["zh", "声调:功能"]], [["zh", "元音"]]]


def test_what_is_not_read_is_reported():
    styles = '<w:style w:styleId="h"><w:rPr><w:vanish/></w:rPr></w:style>'
    hidden, shown = run("CHECK", '<w:rStyle w:val="h"/>'), run("正文。", '<w:vanish w:val="0"/>')
    body = paragraph("第一章 语音……………1"), paragraph(hidden, shown, "<w:r><w:drawing/><w:object/></w:r>")
    assert texts(docx(*body, styles=styles, comments="<w:comment/>"), notes=(notes := Notes())) == ["正文。"]
    assert notes.lines() == [
        "Hidden text left out: 1 (CHECK)",
        "Pictures, which are not read: 1",
        "Embedded objects, which are not read: 1",
        "Comments, which are not read: 1",
        "Lines of the contents or the index left out: 1",
    ]


def test_a_broken_link_to_a_picture_is_no_damage():
    with zipfile.ZipFile(io.BytesIO(docx(paragraph("正文。")))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    link = '<Relationships><Relationship Id="rId9" Type="image" Target="../NULL"/></Relationships>'
    assert texts(zipped({**members, "word/_rels/document.xml.rels": link})) == ["正文。"]


def test_an_epub_keeps_the_pages_of_its_printed_edition():
    mark = '<span epub:type="pagebreak" title="{}"/>'
    found = pairs(epub(f"{mark.format('xi')}<p>第一句。第二{mark.format(1)}句。</p><p>第三句。</p>"))
    assert [(pair.zh, pair.extra["page"]) for pair in found] == [
        ("第一句。", "xi"),
        ("第二句。", "xi"),
        ("第三句。", "1"),
    ]


def test_a_bilingual_table_gives_a_pair_a_row_but_a_book_with_one_stays_a_book():
    rows = [
        ("天很蓝。云很白。", "The sky is blue. The clouds are white."),
        ("轻声很短。", "The neutral tone is short."),
    ]
    grid = table(("序号", "原文", "译文"), *((str(number), *row) for number, row in enumerate(rows, 1)))
    notes = Notes()
    assert texts_of(read("a.docx", docx(paragraph("对照表"), grid), notes)) == rows
    assert notes.lines() == ["Paragraphs outside the tables left out: 1 (对照表)"]
    assert "轻声很短。" in texts(docx(paragraph("这是很长的正文。" * 30), grid))


LOCKED = '<encryption><CipherReference URI="OPS/text/c0.xhtml"/></encryption>'
REFUSED = {
    "encrypted": epub("<p>x</p>", **{"META-INF/encryption.xml": LOCKED}),
    "damaged": epub("<p>x</p>", **{"OPS/book.opf": "<package"}),
    "entities": epub("<p>x</p>", **{"OPS/book.opf": '<!DOCTYPE p [<!ENTITY a "b">]><p>&a;</p>'}),
    "unpacks to more": epub("<p>long</p>" * 200_000),
    "nested too deeply": "<html>" + "<div>" * 5000 + "deep",
    "holds no text": "<html><img src=scan.png>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_document_that_cannot_be_read_says_why(cause, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BOOK_XML", 1_000_000)
    with pytest.raises(InputError, match=cause):
        pairs(REFUSED[cause])


PIECES = st.sampled_from(["声调", "。", "tone", ". ", " ", "𠮷", "ǚ", "<", "&", "（1）", "“", "”", "\xa0"])


@given(st.lists(st.lists(st.tuples(PIECES, st.booleans()), max_size=8), min_size=1, max_size=3))
def test_any_text_and_its_emphasis_come_through_each_format(lines):
    lines = [[("字", False), *runs] for runs in lines]
    word = docx(*(paragraph(*(run(escape(text), "<w:i/>" * on) for text, on in runs)) for runs in lines))
    page = "".join(
        "<p>" + "".join(f"<i>{escape(t)}</i>" if on else escape(t) for t, on in runs) + "</p>" for runs in lines
    )
    whole = "".join(text for runs in lines for text, _on in runs)
    stressed = "".join(text for runs in lines for text, on in runs if on)
    for content in (word, epub(page), f"<html>{page}"):
        found = pairs(content)
        assert "".join("".join(pair.zh for pair in found).split()) == "".join(whole.split())
        marked = "".join(pair.zh[start:end] for pair in found for _side, start, end in pair.extra.get("emphasis", ()))
        assert list(filter(str.isalpha, marked)) == list(filter(str.isalpha, stressed))
