import io
import zipfile
from types import SimpleNamespace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from python_calamine import CalamineWorkbook

from mcgnn.core.errors import InputError
from termbank.formats import columns, decoding, limits, markup, spreadsheets, tables, workbooks
from termbank.formats.languages import side_of_tag
from tests.support.corpora import INPUTS
from tests.support.documents import ods, ods_cell, ods_row

PAIRS = [("声母在前，韵母在后。", "The initial comes first, then the final."), ("-ing形式", "-ing form")]
CLEAN = "中文\tEnglish\n" + "".join(f"{zh}\t{en}\n" for zh, en in PAIRS)


def found(data, **options):
    [table] = tables.read(io.BytesIO(data if isinstance(data, bytes) else data.encode()))
    layout = columns.find(table.rows, **options)
    return [(layout.cell(row, "zh"), layout.cell(row, "en")) for row in layout.rows]


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("copies", [1, 9000])
def test_every_encoding_gives_the_same_rows(encoding, copies):
    assert found((CLEAN * copies).encode(encoding)) == PAIRS * copies


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\t", ";"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\t\n\n"),
        "sep=;\n" + CLEAN.replace("\t", ";"),
        "语言学例句\n第一版\t2020\n\n" + CLEAN,
        "Examples\n" + CLEAN.partition("\n")[2],
        CLEAN.partition("\n")[2],
        CLEAN.replace("中文\tEnglish", "SOURCE\tTarget text"),
        CLEAN.replace("中文\tEnglish", "zh_CN\tEN-GB"),
        CLEAN.replace("中文\tEnglish", "Left\tRight"),
        CLEAN.replace("中文\tEnglish", "中文 (Chinese)\t英文译文"),
        "".join(f'{number},"{en}",{zh}\n' for number, (zh, en) in enumerate(PAIRS)),
        "".join(f'{zh}, "{en}"\n' for zh, en in PAIRS),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_pairs(text):
    assert found(text) == PAIRS


def test_quotation_marks_typed_into_a_tab_separated_file_are_text():
    rows = [("“走。", '"Go.'), ("快。”", 'Quickly."')]
    assert found("".join(f"{zh}\t{en}\n" for zh, en in rows)) == rows
    assert found('他说“走”。\t"Go," he said.\n') == [("他说“走”。", '"Go," he said.')]


def test_the_pair_for_chinese_itself_is_no_header():
    assert found("汉语,Chinese\n英语,English\n") == [("汉语", "Chinese"), ("英语", "English")]


def test_chosen_columns_overrule_the_header():
    assert found("zh,en,better\n天,sky,heaven\n", chosen={"en": 2}) == [("天", "heaven")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("bonjour,hello\nmerci,thanks\n", "no column holds Chinese"),
        ('天,sky\n地,"earth\n', "line 2: a quoted cell is not closed"),
        (b"\x89PNG\r\n\x1a\n\x00\xff\xfe", "not text"),
        ("the “speaker” says".encode("cp1252"), "save it as UTF-8"),
        (zipped(other="x"), "not DOCX, EPUB or a workbook"),
        (zipped(other="x")[:-9], "damaged"),
        (zipped(bomb="0" * 20_000_000), "unpacks to more"),
        (zipped(**{"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "entities"),
    ],
    ids=range(8),
)
def test_a_bad_table_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        found(data)


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="line 2: one record is larger"):
        list(decoding.lines(io.BytesIO(b"a\n" + b"b" * (limits.MAX_RECORD + 1))))


CELLS = st.one_of(
    st.sampled_from(["-ing", "+voice", "=了", "@x", "'-ing", "'tis", "_x0041_", "#N/A", "007", "a\r\nb", " =1"]),
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12),
)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_cells_survive_csv_and_xlsx(cells):
    rows = [["行", *row] for row in cells]
    header = ["一", "二", "三"]
    csv, xlsx = io.BytesIO(), io.BytesIO()
    spreadsheets.write_csv(csv, header, rows)
    spreadsheets.write_xlsx(xlsx, [spreadsheets.Sheet("a/b", header, rows, {"二": 40})])
    for file in (csv, xlsx):
        assert [[row.cell(at) for at in range(3)] for row in next(tables.read(file)).rows] == [header, *rows]


def test_terms_do_not_become_formulas():
    csv, xlsx = io.BytesIO(), io.BytesIO()
    spreadsheets.write_csv(csv, ["a"], [["=了"]])
    spreadsheets.write_xlsx(xlsx, [spreadsheets.Sheet("terms", ["a"], [["=了"]])])
    assert csv.getvalue().decode() == '\ufeff"a"\r\n"\'=了"\r\n'
    cell = load_workbook(xlsx).active["A2"]
    assert (cell.value, cell.data_type) == ("=了", "s")


def rows_of(data, **options):
    return {table.name: list(table.rows) for table in tables.read(io.BytesIO(data), **options)}


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize("text", ["字tone", "是subject", "语音学,phonetics", "tʰa⁵⁵ → ↑=↓ 声"])
def test_a_few_words_are_not_taken_for_another_encoding(text, encoding):
    assert decoding.whole(io.BytesIO(text.encode(encoding))) == text


def test_big5_is_read():
    text = "母音,vowel\n子音,consonant\n聲調,tone\n音節,syllable\n"
    assert found(text.encode("cp950")) == found(text)


@pytest.mark.parametrize("word", ["speaker’s", "élan", "Müller", "tone—and"])
@pytest.mark.parametrize("padding", [0, 900])
def test_western_text_is_not_taken_for_chinese(word, padding):
    text = "A vowel is a sound. " * padding + f"It is the {word} own. " + "So is a nasal. " * padding
    with pytest.raises(InputError, match="save it as UTF-8"):
        decoding.whole(io.BytesIO(text.encode("cp1252")))


@pytest.mark.parametrize("text", ["聲母,initial", "音節,syllable", "語素,morpheme"])
def test_a_few_words_of_big5_are_read(text):
    assert decoding.whole(io.BytesIO(text.encode("cp950"))) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Term\n巢础\nroyal jelly\ndrone\n", "gb18030"), ("詞彙,lexicon\n語法,grammar\n語意,semantics", "cp950")],
)
def test_a_few_words_that_could_be_western_text_are_refused_and_not_misread(text, encoding):
    with pytest.raises(InputError, match="encoding is unclear"):
        decoding.whole(io.BytesIO(text.encode(encoding)))


def test_cells_merged_downwards_are_filled_and_errors_are_no_text():
    book = Workbook()
    for row in [[], [None, "术语表"], [None, "音系", "音位", "phoneme"], [None, None, "韵尾", "#N/A"]]:
        book.active.append(row)
    book.active.merge_cells("B2:D2")
    book.active.merge_cells("B3:B4")
    book.create_sheet("old").sheet_state = "hidden"
    expected = [
        (2, ["", "术语表", "", ""], ()),
        (3, ["", "音系", "音位", "phoneme"], ()),
        (4, ["", "音系", "韵尾", ""], (3,)),
    ]
    assert rows_of(saved(book)) == {"Sheet": expected}
    assert list(rows_of(saved(book), hidden=True)) == ["Sheet", "old"]
    assert rows_of("韵尾,#N/A\n".encode()) == {"": [(1, ["韵尾", ""], (1,))]}


def test_a_workbook_with_an_empty_fill_is_not_damaged():
    book = Workbook()
    book.active.append(["天", "sky"])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/styles.xml"] = members["xl/styles.xml"].replace(b"</fills>", b"<fill/></fills>")
    assert found(zipped(**members)) == [("天", "sky")]


@pytest.mark.parametrize("corner", ["XFD1048576", "CA1000000"])
def test_a_sheet_with_a_stray_cell_far_away_is_refused_before_it_is_loaded(corner, monkeypatch):
    book = Workbook()
    book.active["A1"], book.active[corner] = "天", "stray"
    opened = SimpleNamespace(sheets_metadata=CalamineWorkbook.from_filelike(io.BytesIO(saved(book))).sheets_metadata)
    monkeypatch.setattr(workbooks, "CalamineWorkbook", SimpleNamespace(from_filelike=lambda file: opened))
    far = '<table:table-row table:number-rows-repeated="999999"/>'
    stray = '<table:table-cell table:number-columns-repeated="80"/>' + ods_cell("stray")
    for data in (saved(book), ods(ods_row(ods_cell("天")), far, ods_row(stray))):
        with pytest.raises(InputError, match="far from the table"):
            found(data)


def test_a_style_far_away_is_no_cell():
    book = Workbook()
    book.active.append(["天", "sky"])
    book.active["XFD1048576"].number_format = "@"
    rest = '<table:table-cell table:number-columns-repeated="16384"/>'
    rows = ods_row(ods_cell("天") + ods_cell("sky")), ods_row(rest, 'table:number-rows-repeated="1048575"')
    assert found(saved(book)) == found(ods(*rows)) == [("天", "sky")]


def test_ods_is_read_with_its_merged_cells():
    first = ods_cell("语素", 'table:number-rows-spanned="2"') + ods_cell("morpheme")
    data = ods(ods_row(first), ods_row("<table:covered-table-cell/>" + ods_cell("moneme")))
    assert found(data) == [("语素", "morpheme"), ("语素", "moneme")]


def test_xls_is_read_with_its_merged_cells_errors_and_hidden_sheets():
    data = (INPUTS / "excel-97.xls").read_bytes()
    assert rows_of(data) == {
        "术语": [
            (1, ["类别", "中文", "English"], ()),
            (2, ["音系学", "音位", "phoneme"], ()),
            (3, ["音系学", "𠮷声", "-ing"], ()),
            (4, ["2024", "韵尾", ""], (2,)),
        ]
    }
    assert list(rows_of(data, hidden=True)) == ["术语", "old"]
    with pytest.raises(InputError, match="damaged"):
        rows_of(data[:2000])


def test_the_tables_of_word_markdown_and_html_are_tables():
    document = docx.Document()
    document.add_paragraph("Glossary")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "语素"
    table.cell(0, 1).text, table.cell(1, 1).text = "morpheme", "moneme"
    markdown = "# Glossary\n\n语素|**morpheme**\n---|---\n`语素`|[moneme](x.md)\n"
    html = "<html><table><tr><td rowspan=2>语素<td><b>morpheme</b><tr><td>moneme</table>"
    for data in (saved(document), markdown, markdown.replace("\n", "\r"), html):
        assert found(data) == [("语素", "morpheme"), ("语素", "moneme")]
    assert [row.line for row in rows_of(markdown.encode())["Table 1"]] == [3, 5]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY x "y"><!ENTITY z "&x;&x;">]><a><b>&z;</b></a>', "entities"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><a><b>&x;</b></a>', "entities"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a><b>&nbsp;</b></a>', "nbsp"),
        ("<a>" * 150, "nested too deeply"),
        ("<a>" * 5000, "nested too deeply"),
        ("<a><b>cut", "cut short"),
        ("<a><b>" + f"<c>{'t' * 1000}</c>" * 9000, "one record is larger"),
    ],
    ids=range(7),
)
def test_bad_xml_is_refused_with_its_cause(xml, cause):
    with pytest.raises(InputError, match=cause):
        list(markup.elements(io.BytesIO(xml.encode()), {"b"}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_xml_is_read_in_its_declared_encoding_and_not_kept(encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE a SYSTEM "a.dtd"><a>{"<b>𠮷</b>" * 50_000}</a>'
    seen = [(b.text, b.getparent().index(b)) for b in markup.elements(io.BytesIO(xml.encode(encoding)), {"b"})]
    assert len(seen) == 50_000
    assert set(seen) == {("𠮷", 0), ("𠮷", 1)}


def test_languages_are_known_by_any_spelling_of_their_tag():
    tags = ["zh", "ZH_cn", "zh-Hans", "zh-TW", "en-GB", "EN", "enm", "ja"]
    assert list(map(side_of_tag, tags)) == ["zh"] * 4 + ["en"] * 2 + [None] * 2
