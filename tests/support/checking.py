"""A short book whose translator was not always consistent, and reading back what is delivered for it."""

import io

import docx
from openpyxl import load_workbook

from mcgnn.core.pairs import Pair as Text
from termbank.deliverables.check import findings, freshness, workbook
from termbank.jobs.running import run_job
from termbank.models import Job
from tests.support.corpora import make_corpus
from tests.support.terms import add

BOOK = [
    ("1.1", "语素是最小的有意义的单位。", "A morpheme is the smallest meaningful unit."),
    ("1.1", "每个词至少有一个语素。", "Every word has at least one morpheme."),
    ("1.1", "这个语素很短。", "This morpheme is short."),
    ("1.2", "这个词素很长。", "This morpheme is long."),
    ("1.2", "每个词素都有意义。", "Every morpheme has a meaning."),
    ("1.2", "黏着语素不能单说。", "A bound morpheme cannot stand alone."),
    ("2", "滑音是介于元音和辅音之间的音。", "A glide is a sound between a vowel and a consonant."),
    ("2", "这个滑音很短。", "This glide is short."),
    ("2.1", "这个元音很长。", "This vowel is long."),
    ("2.10", "这个流转音很长。", "This glide is long."),
    ("2.2", "=每个滑音都很短。", "=Every glide is short."),
]


def make_book(rows=BOOK, name="book", **options):
    """A row may end with more hints. A book this short shows no direction, so it is stated."""
    texts = [Text(zh, en, labelled=False, extra={"section": section, **dict(*more)}) for section, zh, en, *more in rows]
    corpus = make_corpus(texts, name, **options)
    Job.objects.all().delete()
    freshness.state_direction(corpus, "en")
    return corpus


def add_glossary():
    pairs = [("语素", "morpheme"), ("黏着语素", "bound morpheme"), ("滑音", "glide"), ("元音", "vowel")]
    return {en: add(zh, en) for zh, en in pairs}


def check(corpus):
    """Runs the check, and returns its findings by term and rendering."""
    job = freshness.request(corpus, None)
    assert run_job(job.pk)
    job.refresh_from_db()
    assert job.status == "succeeded", job.message
    return {(one.row.term, one.row.text): one for one in findings.load(findings.listed(corpus.pk))}


def sheets(content):
    return {sheet.title: list(sheet.values)[1:] for sheet in load_workbook(io.BytesIO(content))}


def to_change(corpus, user=None):
    """The section, the rendering used and its replacement, for each row of the workbook's first sheet."""
    workbook.write(corpus.pk, out := io.BytesIO(), user)
    return sorted((row[0], row[2], row[3]) for row in sheets(out.getvalue())["Findings"])


def table_of(content):
    [table] = docx.Document(io.BytesIO(content)).tables
    return [list(dict.fromkeys(cell.text for cell in row.cells)) for row in table.rows]


def lines_of(content):
    paragraphs = docx.Document(io.BytesIO(content)).paragraphs
    return [(one.style.name, " ".join(one.text.split())) for one in paragraphs if one.text]
