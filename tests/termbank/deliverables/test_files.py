import csv
import io
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse

from mcgnn.core.errors import UserError
from termbank.concepts import editing
from termbank.deliverables import delivering, index, locating
from termbank.formats.terms.records import Passage, TermRecord
from termbank.models import Category, Job, Role
from tests.support.checking import BOOK, add_glossary, lines_of, make_book, sheets, table_of
from tests.support.corpora import make_user, run_jobs
from tests.support.terms import add, change


@pytest.fixture
def concepts(transactional_db):
    found = add_glossary()
    variants = (TermRecord("zh", "词素"), TermRecord("zh", "形位", "deprecated"))
    short = TermRecord("en", "MPH", kind="abbreviation")
    defined = (Passage("zh", "最小的 <单位>\x07", "§1.1"), Passage("en", "The smallest unit.", "§1.1"))
    terms = (*editing.get(found["morpheme"]).terms, *variants, short)
    change(found["morpheme"], terms=terms, definitions=defined, categories=("Mor",))
    add("别人的词", "another client's term")
    return found


@pytest.fixture
def book(concepts):
    return make_book()


@pytest.fixture
def fetch(book, client):
    client.force_login(make_user("mei", corpus=book, role=Role.VIEWER))
    return lambda file, **query: client.get(reverse("deliver", args=[book.pk]), {"file": file, **query})


def indexed(corpus, format_name="csv", order="both"):
    index.write(corpus, format_name, out := io.BytesIO(), order)
    if format_name == "csv":
        return list(csv.reader(io.StringIO(out.getvalue().decode("utf-8-sig"))))
    return out.getvalue()


def test_the_word_glossary_has_the_chosen_columns_in_the_chosen_order(fetch):
    rows = table_of(fetch("glossary", column=["zh", "pinyin", "en", "definition", "note"]).getvalue())
    assert rows[0] == ["Chinese", "Pinyin", "English", "Definition"]
    assert [row[0] for row in rows[1:]] == ["H", "滑音", "N", "黏着语素", "Y", "语素\n词素", "元音"]
    assert rows[-2][1:] == ["yǔ sù", "morpheme\nMPH", "最小的 <单位>\ufffd\nThe smallest unit.\n§1.1"]
    assert "Model-written draft" in rows[-1][3]

    rows = table_of(fetch("glossary", order="english", column=["zh", "en", "category", "context"]).getvalue())
    assert [row[0] for row in rows[1:]] == ["B", "bound morpheme", "G", "glide", "M", "morpheme\nMPH", "V", "vowel"]
    assert rows[6][2] == "Morphology" and rows[6][3].startswith("语素是最小的")


def test_a_word_file_is_formatted_by_styles_that_name_an_east_asian_font(fetch):
    package = zipfile.ZipFile(io.BytesIO(fetch("glossary", column=["zh", "en"]).getvalue()))
    styles, body = (package.read(f"word/{name}.xml").decode() for name in ("styles", "document"))
    assert 'w:eastAsia="SimSun"' in styles and 'w:styleId="GlossaryTerm"' in styles
    assert '<w:pStyle w:val="GlossaryTerm"/>' in body and "<w:tblHeader/>" in body and "<w:b/>" not in body


@pytest.mark.parametrize(
    "query", [{"column": "note"}, {"column": "zh", "order": "size"}, {"column": "zh", "format": "automark"}]
)
def test_a_glossary_that_cannot_be_written_gets_its_cause(fetch, query):
    response = fetch("glossary", **query)
    assert response.status_code == 400 and 'role="alert"' in response.text


def test_a_retired_category_can_still_be_chosen(fetch):
    Category.objects.filter(code="Mor").update(retired=True)
    assert "Morphology (retired)" in fetch("").text
    assert "morpheme" in (text := fetch("index", format="csv", category="Mor").getvalue().decode())
    assert "glide" not in text


def test_a_book_s_files_are_written_by_a_job_for_their_owner(fetch, client, monkeypatch):
    monkeypatch.setattr(delivering, "FEW_PAIRS", 5)
    for file, read in (("findings", sheets), ("index", lines_of), ("glossary", table_of)):
        page = fetch(file, column="zh").url
        run_jobs()
        job = Job.objects.filter(kind="deliver").latest("pk")
        assert page == reverse("job", args=[job.pk])
        assert "滑音" in str(read(client.get(job.result["download"]).getvalue()))


def test_the_index_as_a_table(book, tmp_path):
    call_command("export_index", "book", format="csv", out=tmp_path / "index.csv")
    assert list(csv.reader((tmp_path / "index.csv").read_text(encoding="utf-8-sig").splitlines())) == [
        ["zh", "en", "places"],
        ["滑音", "glide", "2, 2.2"],
        ["黏着语素", "bound morpheme", "1.2"],
        ["语素", "morpheme", "1.1, 1.2"],
        ["元音", "vowel", "2, 2.1"],
    ]


def test_the_word_index_has_both_orders_with_subentries_and_references(book):
    lines = [line for line in lines_of(indexed(book, "docx")) if line[0] != "index heading"]
    assert lines[1:] == [
        ("Heading 1", "汉英索引"),
        ("index 1", "词素 见 语素"),
        ("index 1", "滑音 glide 2, 2.2"),
        ("index 1", "黏着语素 bound morpheme 1.2"),
        ("index 1", "语素 morpheme 1.1, 1.2"),
        ("index 2", "黏着语素 bound morpheme 1.2"),
        ("index 1", "元音 vowel 2, 2.1"),
        ("Heading 1", "English–Chinese index"),
        ("index 1", "bound morpheme 黏着语素 1.2"),
        ("index 1", "glide 滑音 2, 2.2"),
        ("index 1", "morpheme 语素 1.1, 1.2"),
        ("index 2", "bound morpheme 黏着语素 1.2"),
        ("index 1", "MPH see morpheme"),
        ("index 1", "vowel 元音 2, 2.1"),
    ]


def test_each_order_gives_the_pages_of_its_own_edition_and_of_the_author_s_marks(concepts):
    def on(zh, en, **more):
        return {"page": zh, "pages": {"zh": zh, "en": en}, **more}

    glide = ("滑音很短。", "A glide is short.")
    rows = [("1", *glide, on(zh, en)) for zh, en in (("xi", "ix"), ("9", "12"), ("10", "12"), ("11", "14"))]
    book = make_book([*rows, ("2", "它们很短。", "They are short.", on("30", "40", index=[["en", "glide"]]))])
    assert [indexed(book, order=order)[1][2] for order in ("pinyin", "english")] == ["xi, 9–11, 30", "ix, 12, 14, 40"]
    assert locating.page_of({"page": "3", "pages": {"zh": "3"}}, "en") == ""


def test_the_concordance_file_has_each_spelling_that_word_must_find(concepts):
    add("比例", "C:V ratio")
    book = make_book([*BOOK[5:6], ("3", "语素的比例。", "Morphemes and the C:V ratio.")])
    assert lines_of(content := indexed(book, "automark", "english")) == []
    assert table_of(content) == [
        ["bound morpheme", "bound morpheme 黏着语素"],
        ["bound morpheme", "morpheme 语素:bound morpheme 黏着语素"],
        ["C:V ratio", r"C\:V ratio 比例"],
        ["morpheme", "morpheme 语素"],
        ["MPH", "morpheme 语素"],
        ["Morphemes", "morpheme 语素"],
    ]


def test_an_empty_index_is_refused(concepts):
    with pytest.raises(UserError, match="Nothing to index"):
        indexed(make_book([("1", "你好。", "Hello.")]))


def test_the_corpus_page_says_what_to_do_next(transactional_db, client):
    book = make_book()
    client.force_login(make_user("chen", corpus=book, role=Role.CURATOR))

    def next_step():
        return client.get(reverse("corpus", args=[book.pk])).context["next"]

    assert next_step() == "terms"
    vowel = add("元音", "vowel")
    assert next_step() == "define"
    change(vowel, definitions=(Passage("en", "An open sound."),))
    assert next_step() == "check"
    client.get(reverse("check", args=[book.pk]))
    run_jobs()
    assert next_step() == "deliver"
