import csv
import io
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl import load_workbook

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import Pair as Text
from termbank import taxonomy
from termbank.concepts import editing, exporting, importing, rules
from termbank.formats.terms import reading, table_writer, tbx_writer
from termbank.formats.terms.entries import Reading
from termbank.formats.terms.records import ConceptRecord, Exported, Passage, TermRecord
from termbank.models import Category, Concept, Pair, Role
from termbank.taxonomy import editing as category_editing
from termbank.taxonomy import seeding
from tests.support.corpora import make_corpus, make_user
from tests.support.glossaries import store
from tests.support.terms import add, concepts, export_terms, import_terms, outcome, review

pytestmark = pytest.mark.django_db


@pytest.fixture
def rich():
    """Every field that a concept can have."""
    broader = add("语音", "speech sound", "Pho", state="proposed")
    terms = (
        TermRecord("zh", "上声", "preferred", "noun", "shǎng shēng", "上聲", "《切韵》", "读 shǎng", "t1"),
        TermRecord("zh", "=了", "admitted"),
        TermRecord("en", "-ing | <b>; x", "preferred", "noun"),
        TermRecord("en", "+voice", "deprecated", source="Old & wrong"),
    )
    record = ConceptRecord(
        terms,
        categories=("Pho", "His"),
        definitions=(Passage("zh", "四声之一。", "王力"), Passage("en", "A tone.\nIt rises | falls.")),
        contexts=(Passage("en", "It is +voice.", "p. 3", "+voice"),),
        note="Only partly equivalent.",
        source="Notes",
        everyday=True,
        relations=(("broader", editing.get(broader).uid),),
    )
    editing.create(record, None)
    add("旧词|故词", "old word|!olde", state="obsolete")
    editing.create(ConceptRecord((TermRecord("zh", "字"),), note="No equivalent."), None)
    return concepts()


@pytest.mark.parametrize("format_name", ["tbx", "tbx2008"])
def test_everything_survives_a_tbx_round_trip(rich, format_name):
    content = export_terms(format_name, every_state=True)
    assert importing.preview(io.BytesIO(content)).counts == {"matched": 4}
    Concept.stored.all().delete()
    assert outcome(import_terms(content)) == (4, 0, 0)
    assert concepts() == rich


@pytest.mark.parametrize("format_name", ["csv", "xlsx"])
def test_terms_statuses_and_definitions_survive_a_table_round_trip(rich, format_name):
    def held(concept):
        terms = tuple(replace(term, source="", note="", uid="", part_of_speech="") for term in concept.terms)
        return replace(concept, terms=terms, contexts=tuple(replace(one, term="") for one in concept.contexts))

    content = export_terms(format_name, every_state=True)
    Concept.stored.all().delete()
    assert import_terms(content).lines() == ["Concepts added: 4. Matched: 0. Skipped: 0."]
    assert {title: held(one) for title, one in concepts().items()} == {title: held(one) for title, one in rich.items()}


def test_tbx_has_only_the_data_categories_of_tbx_basic_and_no_dangling_reference(rich):
    root = etree.fromstring(export_terms("tbx"))
    assert {element.get("type") for element in root.iter() if element.get("type")} == {
        *("TBX-Basic", "subjectField", "definition", "context", "source", "partOfSpeech", "administrativeStatus")
    }
    every = etree.fromstring(export_terms("tbx", every_state=True))
    assert set(every.xpath("//@target")) == set(every.xpath("//*[*[local-name()='ref']]/@id"))
    assert every.xpath("//*[*='old word']/*[@type='administrativeStatus']/text()") == ["supersededTerm-admn-sts"]


def test_terms_that_look_like_formulas_stay_text_in_spreadsheets():
    add("=了", "-ing")
    [cells] = load_workbook(io.BytesIO(export_terms("xlsx"))).active.iter_rows(min_row=2, max_col=2)
    assert [(cell.value, cell.data_type) for cell in cells] == [("=了", "s"), ("-ing", "s")]
    content = export_terms("csv")
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(content.decode().splitlines()))[1][:2] == ["'=了", "'-ing"]


def test_a_control_character_leaves_tbx_well_formed_and_is_reported():
    uid = editing.get(add("声母", "initial", note="bell\x07")).uid
    lines = exporting.write("tbx", out := io.BytesIO(), exporting.Selection(), None)
    assert "bell\ufffd" in "".join(etree.fromstring(out.getvalue()).itertext())
    assert uid in lines[1]


def test_the_printable_glossary_is_sorted_by_pinyin_and_keeps_markup_as_text():
    import_terms("zh,en\n主语,subject\n西安话,Xi'an dialect\n先行词,<script>antecedent\n宾语,object\n")
    page = etree.HTML(export_terms("html"))
    assert page.xpath("//h2/text() | //span[@lang='zh']/strong/text()") == [
        "B",
        "宾语",
        "X",
        "西安话",
        "先行词",
        "Z",
        "主语",
    ]
    assert not page.xpath("//script")


def test_an_empty_export_says_why():
    with pytest.raises(UserError, match="termbase is empty"):
        export_terms("tbx")
    add("声母", "initial", "Pho", state="proposed")
    with pytest.raises(UserError, match=r"no concept is approved yet.*--all"):
        export_terms("tbx")
    with pytest.raises(UserError, match="no concept has this category"):
        export_terms("tbx", category="Syn")


def test_the_starter_exports_apart_and_marked():
    rows = list(csv.DictReader(export_terms("csv", starter=True, category="Pal").decode("utf-8-sig").splitlines()))
    assert len(rows) > 100
    assert {(row["state"], "model-written, unreviewed" in row["source"]) for row in rows} == {("proposed", True)}


@pytest.mark.parametrize("format_name", ["tbx", "tbx2008", "csv", "html"])
def test_a_cited_sentence_reaches_only_members_of_its_corpus_and_can_be_left_out(administrator, format_name):
    secret = make_corpus([Text("机密的声母", "A secret initial")])
    concept = add("声母", "initial")
    review("机密的声母", ("声母", "initial", "Pho"))
    editing.cite(concept, Pair.objects.get(), administrator)
    member, stranger = make_user("mei", corpus=secret, role=Role.VIEWER), make_user("sam")
    content = export_terms(format_name, member)
    assert b"secret initial" in content
    assert b"secret" not in export_terms(format_name, member, contexts=False)
    if format_name != "html":
        import_terms(content)
    assert b"secret" not in export_terms(format_name, stranger)
    if format_name != "html":
        Concept.stored.all().delete()
        import_terms(content)
        assert b"secret" not in export_terms(format_name, stranger)


TEXT = st.text("声母𠀀ab =+-@'\"|;；,\\<&\t\n\u3000ǚ", min_size=1, max_size=8).filter(str.strip)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(zh=st.lists(TEXT, min_size=1, max_size=3), en=st.lists(TEXT, min_size=1, max_size=3), note=TEXT)
@example(zh=[";"], en=[";"], note=";\n;")
@example(zh=["a"], en=["a"], note="a\ta\na\ta\na\ta")
def test_any_terms_survive_every_format(zh, en, note):
    terms = (*(TermRecord("zh", text) for text in zh), *(TermRecord("en", text) for text in en))
    categories = taxonomy.load()
    record = rules.checked(ConceptRecord(terms, "c1", note=note, definitions=(Passage("en", note, note),)), categories)
    for write in (
        lambda out: table_writer.write_csv([Exported(record)], out),
        lambda out: table_writer.write_xlsx([Exported(record)], out),
        lambda out: tbx_writer.write(tbx_writer.TBX_2019, [record], {"c1"}, out),
    ):
        write(file := io.BytesIO())
        assert [rules.checked(one.record, categories) for one in reading.read(file, Reading())] == [record]


def empty_installation():
    Concept.stored.all().delete()
    Category.objects.update(parent=None)
    Category.objects.all().delete()
    seeding.seed()


@pytest.mark.parametrize("format_name", ["tbx", "tbx2008"])
def test_tbx_brings_its_categories_and_line_breaks_into_an_empty_installation(format_name):
    def described():
        return list(Category.objects.values().order_by("code"))

    sounds = Category.objects.get(pk="Pho")
    sounds.name_en = "Sounds & <signs>"
    category_editing.save(sounds, None)
    category_editing.save(Category(code="Law", name_zh="法律", name_en="Law", colour="#112233"), None)
    category_editing.save(Category(code="Tort", name_zh="侵权法", name_en="Torts", parent_id="Law"), None)
    add("声母", "initial", "Pho", definitions=(Passage("en", "Senses:\n  1. A sound.\n\t2. A letter."),))
    add("过失", "negligence", "Tort")
    category_editing.retire("Tort", None)
    before, categories, content = concepts(), described(), export_terms(format_name)
    empty_installation()
    assert not importing.preview(io.BytesIO(content)).refusal
    assert Category.objects.count() == 9
    import_terms(content)
    assert (concepts(), described()) == (before, categories)

    empty_installation()
    add("语素", "morpheme")
    report = store(content, user=make_user("mei"))
    assert [one.categories for one in concepts().values()] == [(), (), ("Pho",)]
    assert Category.objects.get(pk="Pho").name_en == "Phonology"
    assert "unknown category “Torts”" in "\n".join(report.lines())


@pytest.mark.parametrize("format_name", ["tbx", "tbx2008", "csv", "xlsx"])
def test_an_abbreviation_survives_a_round_trip(format_name):
    terms = (
        TermRecord("zh", "词汇功能语法"),
        TermRecord("zh", "词功", kind="abbreviation"),
        TermRecord("zh", "词汇函数语法", "deprecated"),
        TermRecord("en", "Lexical Functional Grammar"),
        TermRecord("en", "LFG", kind="abbreviation"),
        TermRecord("en", "L.F.G.", "deprecated", kind="abbreviation"),
    )
    editing.create(ConceptRecord(terms), None)
    editing.create(ConceptRecord((TermRecord("zh", "空代词"), TermRecord("en", "PRO", kind="abbreviation"))), None)
    before, content = concepts(), export_terms(format_name)
    assert not format_name.startswith("tbx") or content.count(b'<termNote type="termType">abbreviation<') == 4
    Concept.stored.all().delete()
    import_terms(content)
    assert concepts() == before


def exported_terms(format_name, **selection):
    content = export_terms(format_name, **selection)
    if format_name == "html":
        return etree.HTML(content).xpath("//span[@lang='zh']/strong/text()")
    return [
        term.text
        for entry in reading.read(io.BytesIO(content), Reading())
        for term in entry.record.zh[:1]
        if entry.record.en
    ]


@pytest.mark.parametrize("format_name", ["tbx", "tbx2008", "csv", "xlsx", "docx", "html"])
def test_every_format_can_be_narrowed_to_a_corpus_or_to_a_retired_category(format_name):
    book = make_corpus([Text("声母在前。", "The initial comes first.")])
    make_corpus([Text("语素在后。", "The morpheme comes last.")], "other")
    add("声母", "initial", "Pho")
    add("语素", "morpheme", "Mor")
    category_editing.retire("Mor", None)
    assert exported_terms(format_name) == ["声母", "语素"]
    assert exported_terms(format_name, corpus=book) == ["声母"]
    assert exported_terms(format_name, category="Mor") == ["语素"]
