import io

import pytest
from docx import Document
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl import Workbook

from mcgnn.core.errors import InputError
from termbank.formats.terms import reading, table_reader
from termbank.formats.terms.entries import Choices, Reading
from termbank.formats.terms.records import Passage
from tests.support.corpora import INPUTS

CATEGORIES = {"pho", "syn", "mor", "phonology", "音系学", "形态学", "句法学", "语义学"}
TWO = ["音位 = phoneme", "声调 = tone"]
MULTITERM = """<mtf><conceptGrp><concept>7</concept>
<system type="entryClass">1</system><transacGrp><transac type="origination">li</transac></transacGrp>
<descripGrp><descrip type="Subject">Phonology|句法学</descrip></descripGrp>
<descripGrp><descrip type="Client">Press</descrip></descripGrp>
<languageGrp><language type="English" lang="EN-GB"/>
  <descripGrp><descrip type="Definition">A phrase with a <xref Tlink="English:noun">noun</xref>
      as its head.</descrip><descripGrp><descrip type="Source">Primer</descrip></descripGrp></descripGrp>
  <termGrp><term>nominal group</term><descripGrp><descrip type="Status">forbidden</descrip></descripGrp></termGrp>
  <termGrp><term>noun phrase</term>
    <descripGrp><descrip type="Context">A noun phrase ends.</descrip></descripGrp></termGrp>
  <termGrp><term>NP</term><descripGrp><descrip type="Type">Acronym</descrip></descripGrp></termGrp>
</languageGrp>
<languageGrp><language type="German" lang="DE"/><termGrp><term>Nominalphrase</term></termGrp></languageGrp>
<languageGrp><language type="Chinese (Simplified)"/>
  <termGrp><term>名词短语</term><descripGrp><descrip type="状态">草稿</descrip></descripGrp></termGrp>
</languageGrp></conceptGrp></mtf>"""


def read(content, **choices):
    """The records that have both languages, and the report."""
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    state = Reading(Choices(**choices), lambda name: name.lower() in CATEGORIES)
    records = [entry.record for entry in reading.read(file, state)]
    return [one for one in records if one.zh and one.en], "\n".join(state.left_out.lines() + state.notes.lines())


def brief(record):
    """! marks a deprecated term, * an abbreviation, and ? a concept that is only proposed."""
    sides = (
        "|".join("!" * (term.status == "deprecated") + term.text + "*" * bool(term.kind) for term in terms)
        for terms in (record.zh, record.en)
    )
    more = [*record.categories, *(one.text for one in record.definitions), *filter(None, [record.note, record.source])]
    return "?" * (record.state == "proposed") + "; ".join([" = ".join(sides), *more])


def briefs(content, **choices):
    return [brief(record) for record in read(content, **choices)[0]]


def workbook(hidden=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row.split(","))
    book.save(out := io.BytesIO())
    return out.getvalue()


REPORTED = {
    "source-target.csv": ["音位 = phoneme", "音节 = syllable", "连读变调 = tone sandhi"],
    "language-code-columns.csv": [
        "鼻音 = nasal; A sound made with the air passing through the nose.",
        "双唇音 = bilabial; A sound made with both lips.",
        "送气 = aspirated; Followed by a puff of air.",
    ],
    "omegat-comment.txt": [
        "元音 = vowel",
        "韵尾 = coda; 只在讨论音节结构的时候这样译，音乐章节另有译法",
        "重音 = stress; 不要和句子层面的强调混在一起",
        "声母 = onset",
        "滑音 = glide; 第二版以前的旧稿里写作半元音",
    ],
    "definition-column.csv": ["语调 = intonation; 音系学; 句子的音高变化", "词缀 = affix; 形态学; 附着在词根上的语素"],
    "memoq-csv.csv": ["语素|词素 = morpheme", "量词 = classifier|measure word", "词根 = root"],
    "first-row-like-a-header.csv": [
        "音节 = syllable; Pho",
        "主语 = subject; Syn",
        "句子 = sentence; Syn",
        "词根 = root; Mor",
    ],
    "big5.csv": ["母音 = vowel", "子音 = consonant", "聲調 = tone", "音節 = syllable"],
    "markdown-table.md": ["擦音 = fricative", "塞擦音 = affricate; 见第二章", "边音 = lateral"],
    "merged-cells.xlsx": ["音位 = phoneme; 音系学", "音节 = syllable; 音系学", "论元 = argument; 句法学; 语义学"],
    "variant-marks.csv": ["语素|词素 = morpheme", "元音|母音 = vowel", "语境|上下文 = context", "声调 = tone"],
    "traditional-header.csv": ["母音 = vowel; 大陸稱元音", "子音 = consonant; 大陸稱輔音", "音節 = syllable"],
    "plain-list.txt": ["音位 = phoneme", "音节 = syllable", "声调 = tone", "连读变调 = tone sandhi"],
    "multiterm.xml": ["语素|词素 = morpheme", "词根 = root"],
    "word-glossary.docx": ["元音 = vowel", "辅音 = consonant", "声调 = tone"],
    "column-called-line.csv": ["音位 = phoneme; Phonology", "音节 = syllable; Phonology", "声调 = tone; Phonology"],
}


def sample(name):
    return (INPUTS / "glossaries" / name).read_bytes()


@pytest.mark.parametrize("name", REPORTED)
def test_files_that_were_misread_give_their_concepts(name):
    assert briefs(sample(name)) == REPORTED[name]


def test_what_is_left_out_is_named_with_its_sheet_or_column():
    report = read(sample("merged-cells.xlsx"))[1]
    assert "术语 row 4 韵尾" in report
    assert "“修订记录”, which is left out" in report
    assert "(column 4)" in read(sample("column-called-line.csv"))[1]


@pytest.mark.parametrize(
    "content",
    [
        "id,sourceLang,targetLang,sourceString,targetString\n1,en,zh_CN,phoneme,音位\n2,en,zh_CN,tone,声调",
        "en,zh-CN,phoneme,音位\nen,zh-CN,tone,声调\nen,ja,tone,声調\nen,zh-CN,phoneme,\n",
        "source,target,tgt_lng\nphoneme,音位,zh-CN\ntone,声调,zh-CN\ntone,声調,ja\ntone,ton,fr-FR",
        "# Glossary in tab-separated format -*- coding: utf-8 -*-\nphoneme\t音位\n# checked\tup to here\ntone\t声调\n",
        "No.,Term,Translation\n1,phoneme,音位\n2,tone,声调",
        "术语,译名\n音位,phoneme\n声调,tone",
        "词条,外文\n音位,phoneme\n声调,tone",
        "术语,English\n音位,phoneme\n声调,tone",
        "中文,英文\nphoneme,音位\ntone,声调",
        "Term,中文 Chinese,French\nphoneme,音位,phonème\ntone,声调,ton",
        "de,ja,en,zh-Hant\nPhonem,音素,phoneme,音位\nTon,トーン,tone,声调",
        "汉语,拼音,英语\n音位,yīnwèi,phoneme\n声调,shēngdiào,tone",
        "音位,yīnwèi,phoneme,n.\n声调,shēngdiào,tone,n.",
        "T-001,phoneme,/ˈfəʊniːm/,音位,https://example.org/a\nT-002,tone,/təʊn/,声调,https://example.org/b",
        "语言学术语表,Glossary\n编者,Editors\n中文,English\n音位,phoneme\n中文,English\n声调,tone",
        "中文,English,备注\n语音 Sounds,,\n音位,phoneme,-\ntone,声调,",
        "# 术语\n\n## A\n\n英文|中文\n-|-\nphoneme|音位\n\n## B\n\n英文|中文\n-|-\ntone|声调\n",
        "<!doctype html><table><tr><th>中文<th>English<tr><td>音位<td>phoneme<tr><td>声调<td>tone</table>",
        "音位 phoneme\n声调 tone",
        "语言学术语表 Glossary of Linguistics\n音位 phoneme\n声调 tone",
        "zh,en\n音位,phoneme\n声调,tone,见第二章",
        "音位phoneme\n声调tone",
        "1 音位 phoneme\n2 声调 tone",
        "phoneme 音位 12, 45\ntone 声调 7–9",
        "phoneme……音位\ntone ...... 声调",
        "音位－phoneme\n声调－tone",
        "Chinese,English\nTerm,Term\n音位,phoneme\n声调,tone",
        "Entry_Creator,English,Term_Info,Chinese_PRC,Term_Info\nli,phoneme*,,音位,\nwu,tone,,声调,",
        "术语表\n\nphoneme：音位\ntone：声调",
        "## Terms\n\n- **phoneme** - 音位\n- **tone** - 声调\n",
        "1. 音位（phoneme）\n2. 声调（tone）",
        "1、phoneme, 音位\n2、tone, 声调",
        "phoneme = 音位\ntone → 声调",
        "中文，English\n音位,phoneme\n声调，tone",
        workbook(a=["音位 phoneme", "声调 tone"]),
    ],
)
def test_tables_and_lists_of_many_shapes_give_the_same_terms(content):
    assert briefs(content) == TWO


@pytest.mark.parametrize("line", ["{zh} {en}", "{en} {zh}", "{zh}{en}"])
def test_a_list_with_no_mark_is_cut_between_the_terms(line):
    terms = {"约束理论": "Binding Theory", "X 杠理论": "X-bar theory", "1990 年方案": "1990 scheme", "鼻音": "nasal"}
    content = "\n".join(line.format(zh=zh, en=en) for zh, en in terms.items())
    assert briefs(content) == [f"{zh} = {en}" for zh, en in terms.items()]


@pytest.mark.parametrize(
    "line", ["noun phrase NP 短语", "syllable n. 音节", "音节 yīnjié syllable", "word for word 逐词", "A-chainA语链"]
)
def test_a_line_that_could_be_cut_elsewhere_is_only_proposed(line):
    records, report = read(f"音位 phoneme\n声调 tone\n{line}")
    assert [record.state for record in records] == ["approved", "approved", "proposed"]
    assert "where one term ends: 1 (line 3)" in report


@pytest.mark.parametrize(
    "first",
    ["句子,sentence", "主语,subject", "术语,term", "汉语,Chinese", "英语,English", "词类,category", "AIDS,AIDS"],
)
def test_a_first_row_is_no_header_unless_the_rows_below_bear_that_out(first):
    assert briefs(f"{first}\n音位,phoneme\n声调,tone") == [first.replace(",", " = "), *TWO]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "能区别意义的最小语音单位,音位,phoneme\n音节的音高及其变化,声调,tone",
            "音位 = phoneme; 能区别意义的最小语音单位",
        ),
        ("phoneme\t音位\t旧译音素\ntone\t声调\t不作音调", "音位 = phoneme; 旧译音素"),
        ("民法,合同,contract\n民法,侵权,tort\n民法,物权,property\n刑法,盗窃,theft", "合同 = contract; 民法"),
        ("名词,noun,表示人或事物的词\n动词,verb,表示动作行为的词", "名词 = noun; 表示人或事物的词"),
        ("单词,释义\nphoneme,音位\ntone,声调", "音位 = phoneme"),
        ("Term,译名,Source\nphoneme,音位,Chao\ntone,声调,Wang", "音位 = phoneme; Chao"),
        ("英文术语,中文翻译,常用缩写\nnoun phrase,名词短语,NP\ntone,声调,", "名词短语 = noun phrase|NP*"),
        ("English,中文,定义（英文）,Synonyms\nvowel,元音,An open sound.,母音", "元音|母音 = vowel; An open sound."),
        ("音位 phoneme：能区别意义的单位。\n声调 tone：音高。", "音位 = phoneme; 能区别意义的单位。"),
        ("X-bar theory X 杠理论\ntone 声调", "X 杠理论 = X-bar theory"),
        ("量词，classifier; measure word\n声调，tone\n音位，phoneme", "量词 = classifier|measure word"),
        ("量词 classifier; measure word\n声调 tone", "量词 = classifier|measure word"),
        ("classifier; measure word (量词)\ntone (声调)", "量词 = classifier|measure word"),
        ("FoxP2: FoxP2基因\ntone: 声调", "FoxP2基因 = FoxP2"),
        ("en,zh-CN,zh-TW\nvowel,元音,母音\nsyllable,音节,音節", "元音|母音 = vowel"),
        ("en,zh-CN,zh-TW\nsyllable,音节,音節", "音节 = syllable"),
        (
            "open recent file\t打开最近的文件\t菜单\nsave every file\t保存所有的文件\t按钮",
            "打开最近的文件 = open recent file; 菜单",
        ),
        ("-ing形式 -ing form\n声调 tone", "-ing形式 = -ing form"),
        (
            "Entry_ID;English;Term_Info;Term_Example;English;Term_Info;Term_Example;Polish;Term_Info;Term_Example;"
            'Chinese_Taiwan;Term_Info\n0;class|ifier;HalfPrefix;;counter;"HalfPrefix;NonTerm";;klasyfikator;NonTerm;'
            "To jest klasyfikator.;量詞;",
            "量詞 = classifier|!counter",
        ),
        ("CID,en,forbidden,en,forbidden,zh_cn\n1,head sound,true,initial,false,声母", "声母 = initial|!head sound"),
    ],
    ids=lambda value: value[:20],
)
def test_columns_are_found_by_what_terms_look_like(content, expected):
    record = read(content)[0][0]
    assert (brief(record), record.contexts) == (expected, ())


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("和/或\tand/or", "和/或 = and/or"),
        ("输入/输出\tinput/output", "输入/输出 = input/output"),
        ("A/B 测试\tsplit test", "A/B 测试 = split test"),
        ("代词\the/she", "代词 = he/she"),
        ("时、体和情态\ttense, aspect and mood", "时、体和情态 = tense, aspect and mood"),
        ("格（主格、宾格）\tcase (nominative, accusative)", "格（主格、宾格） = case (nominative, accusative)"),
        ("量词\tclassifier / measure word", "量词 = classifier|measure word"),
        ("量词\tclassifier, measure word", "?量词 = classifier|measure word"),
        ("时体\ttense/aspect", "?时体 = tense/aspect"),
    ],
)
def test_a_mark_parts_variants_or_belongs_to_the_term_and_a_guess_is_only_proposed(row, expected):
    assert briefs(f"zh\ten\n{row}") == [expected]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("名词短语（NP）\tnoun phrase\xa0(NP)", "名词短语 = noun phrase|NP*"),
        ("名词短语(NP)\tnoun phrase", "名词短语 = noun phrase|NP*"),
        ("限定词短语\tdeterminer phrase(DetP); DP", "限定词短语 = determiner phrase|DP|DetP*"),
        ("时、体和情态\ttense, aspect and mood (TAM)", "时、体和情态 = tense, aspect and mood|TAM*"),
        ("中心语（HPSG）\thead (HPSG)", "中心语（HPSG） = head (HPSG)"),
        ("浊化\tvoice (V)", "浊化 = voice (V)"),
        ("擦音\tfricative (FR) noise", "擦音 = fricative (FR) noise"),
    ],
)
def test_an_abbreviation_in_brackets_is_a_term_of_its_own(row, expected):
    assert briefs(f"zh\ten\n{row}") == [expected]


@pytest.mark.parametrize(
    "row", ["不翻译\tschwa", "（待定）\tschwa", "参见央元音\tschwa", "央元音\tTBD", "央元音\tsee schwa"]
)
def test_a_remark_in_place_of_a_term_is_only_proposed(row):
    found, report = read(f"zh\ten\n见母\tinitial jian\n{row}")
    assert [record.state for record in found] == ["approved", "proposed"]
    assert "may be only a remark" in report


def test_the_person_settles_what_a_mark_means():
    content = "zh\ten\n语素/词素\tclassifier, measure word; counter"
    assert briefs(content, marks={"/": False, ",": True}) == ["语素/词素 = classifier|measure word|counter"]
    assert briefs(content, marks={",": False, ";": False}) == ["语素|词素 = classifier, measure word; counter"]


@pytest.mark.parametrize(
    "content",
    [
        "zh,en\n音位,phoneme\n重音,stress, lexical\n声调,tone",
        "zh,en,note\n音位,phoneme,\n重音,stress, lexical,\n声调,tone,",
        "en,zh,note\nphoneme,音位\nstress, lexical,重音\ntone,声调",
        "zh,en,note\n音位,phoneme\n重音,重读,stress\n声调,tone",
        "\n音位,phoneme\n重音,stress, lexical\n声调,tone",
        "\nphoneme,音位\nstress, lexical,重音\ntone,声调",
    ],
)
def test_a_row_cut_by_an_unquoted_comma_is_reported(content):
    records, report = read(content)
    assert list(map(brief, records)) == TWO
    assert "in quotation marks: 1 (line 3 " in report


def test_two_lists_side_by_side_are_no_synonyms():
    content = "英文,中文,英文,中文\nphoneme,音位,verb,动词\ntone,声调,word,词"
    with pytest.raises(InputError, match="side by side"):
        read(content)
    assert briefs(content, columns={"": {"1": "en", "2": "zh"}}) == TWO


def test_a_short_row_whose_cells_have_slipped_is_reported():
    content = (
        "元音\tvowel\n只在讨论音系的时候这样译\t音位\tphoneme\n不要和句子的语调混在一起\t声调\ttone\n\t滑音\tglide"
    )
    assert "no English term: 1 (line 1" in read(content)[1]


def test_a_category_may_end_in_a_full_stop():
    assert briefs("zh,en,category\n主语,subject,Syn.") == ["主语 = subject; Syn"]


def test_every_row_left_out_is_named():
    report = read(workbook(Terms=["zh,en", "音位,phoneme", *["声调,#REF!"] * 30]))[1]
    assert all(f"Terms row {line}" in report for line in range(3, 33))


def test_a_file_that_is_truly_ambiguous_is_refused_until_a_column_is_chosen():
    content = "母音,元音,vowel\n子音,辅音,consonant"
    with pytest.raises(InputError, match=r"columns 1 \(母音\) and 2 \(元音\) could each hold the Chinese.*--column"):
        read(content)
    assert briefs(content, columns={"": {"2": "zh", "1": "admitted"}})[0] == "元音|母音 = vowel"
    assert briefs(content, columns={"": {"2": "zh"}})[0] == "元音 = vowel"
    assert briefs("词汇,vocabulary\n音位,phoneme\n声调,tone", headers={"": True}) == TWO


@pytest.mark.parametrize(
    "content",
    [
        "Term,Definition\n音位,The smallest unit of sound that tells words apart.\n声调,Pitch that tells words apart.",
        "主语在句子的前面。\tThe subject comes first in it.\n宾语在后面。\tThe object comes after the verb.",
        "音位 phoneme 是最小的单位。我们在下面讨论它。\n声调也是。",
    ],
)
def test_sentences_are_not_taken_for_terms(content):
    with pytest.raises(InputError, match="no column holds"):
        read(content)


def test_sheets_that_hold_no_glossary_are_reported_and_can_be_chosen():
    content = workbook(
        ["Old"],
        A=["中文,English", "音位,phoneme"],
        B=["声调,tone"],
        Changes=["初稿,first draft"],
        Staff=["Li,editor,编辑", "Li,reader,校对"],
        Old=["中文,English", "音素,phoneme"],
    )
    records, report = read(content)
    assert list(map(brief, records)) == TWO
    assert all(f"“{name}”" in report for name in ("Changes", "Staff", "Old"))
    assert briefs(content, sheets={"": False, "Old": True}) == ["音素 = phoneme"]
    with pytest.raises(InputError, match="no sheet “C”; it has: A, B"):
        read(content, sheets={"C": True})


def test_a_word_file_with_a_pair_a_paragraph_is_read():
    document = Document()
    for text in ("术语表", "音位\tphoneme", "声调（tone）"):
        document.add_paragraph(text)
    document.save(out := io.BytesIO())
    assert briefs(out.getvalue()) == TWO


@pytest.mark.parametrize(("status", "state"), [("new", "proposed"), ("approved", "approved")])
def test_an_entry_that_multiterm_calls_new_is_only_proposed(status, state):
    content = MULTITERM.replace("草稿", "").replace('"entryClass">1', f'"status">{status}')
    assert [record.state for record in read(content)[0]] == [state]


def test_multiterm_s_fields_are_read_at_every_level():
    [record], report = read(MULTITERM)
    assert brief(record).startswith("?名词短语 = !nominal group|noun phrase|NP*; Phonology; 句法学;")
    assert record.definitions == (Passage("en", "A phrase with a noun as its head.", "Primer"),)
    assert record.contexts == (Passage("en", "A noun phrase ends.", term="noun phrase"),)
    assert "“Client”" in report
    assert "“DE”" in report
    with pytest.raises(InputError, match="its languages are: DE, EN-GB, French"):
        read(MULTITERM.replace("Chinese (Simplified)", "French"))


@pytest.mark.parametrize(
    "content",
    ["音位,phoneme\n" * 30, "音位，phoneme\n" * 30, MULTITERM.replace("</mtf>", MULTITERM[5:-6] * 6 + "</mtf>")],
)
def test_a_file_past_the_limit_is_refused(monkeypatch, content):
    for module in (reading, table_reader):
        monkeypatch.setattr(module, "MAX_ENTRIES", 5)
    with pytest.raises(InputError, match="split it"):
        read(content)


CHINESE = st.text("音位声调元辅语素𠀀", min_size=2, max_size=5)
ENGLISH = st.lists(st.text("bcdfgqxz", min_size=4, max_size=7), min_size=1, max_size=3).map(" ".join)
PAIRS = st.lists(st.tuples(CHINESE, ENGLISH), min_size=1, max_size=6, unique_by=(lambda p: p[0], lambda p: p[1]))


@settings(max_examples=150)
@given(PAIRS, st.sampled_from([",", ";", "\t", "，", "：", " ", " - ", " = "]), st.booleans(), st.booleans())
def test_any_pairs_survive_any_separator_order_and_header(pairs, separator, english_first, has_header):
    rows = [("中文", "English")] * has_header + pairs
    content = "\n".join(separator.join(row[::-1] if english_first else row) for row in rows)
    assert briefs(content) == [" = ".join(pair) for pair in pairs]


@settings(max_examples=30)
@given(PAIRS)
def test_any_pairs_survive_multiterm_memoq_and_markdown(pairs):
    root = etree.Element("mtf")
    for pair in pairs:
        concept = etree.SubElement(root, "conceptGrp")
        for tag, text in zip(("ZH-CN", "EN"), pair, strict=True):
            etree.SubElement(section := etree.SubElement(concept, "languageGrp"), "language", lang=tag)
            etree.SubElement(etree.SubElement(section, "termGrp"), "term").text = text
    memoq = "Entry_ID,Chinese_PRC,Term_Info,English,Term_Info\n"
    memoq += "".join(f"{at},{zh},HalfPrefix,{en},HalfPrefix\n" for at, (zh, en) in enumerate(pairs))
    markdown = "|中文|English|\n|-|-|\n" + "".join(f"|**{zh}**|{en}|\n" for zh, en in pairs)
    for content in (etree.tostring(root, encoding="utf-16"), memoq, markdown):
        assert briefs(content) == [" = ".join(pair) for pair in pairs]


PIECES = [*',;|\t\n\n"/、，：() #-\\', "音位", "tone", "中文", "en", "id", "fingerprint", "Term_Info", "#N/A", "1. "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused_with_a_cause(content):
    try:
        records = read(content)[0]
    except InputError as error:
        assert error.cause
    else:
        assert all(term.text == term.text.strip() != "" for record in records for term in record.terms)
