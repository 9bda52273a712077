import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from mcgnn.core.errors import InputError
from termbank.formats import columns, decoding, limits, markup, spreadsheets, tables
from termbank.formats.languages import side_of_tag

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
        ("the speaker’s choice".encode("cp1252"), "save it as UTF-8"),
        (zipped(other="x"), "not an XLSX workbook"),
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


def test_a_cell_that_excel_took_for_a_formula_is_named():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["天", "sky"])
    book.active.append(["形式", "#NAME?"])
    book.save(file)
    with pytest.raises(InputError, match="line 2: a cell shows #NAME"):
        found(file.getvalue())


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
