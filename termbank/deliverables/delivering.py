"""The three files that an editor sends, written at once for a short text and by a job for a book."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import IO, Any

from django.http import FileResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import UserError
from termbank.concepts import exporting, glossary
from termbank.deliverables import index
from termbank.deliverables.check import freshness, workbook
from termbank.deliverables.kinds import WRITE
from termbank.files import downloads
from termbank.formats.printing.glossary import USUAL_COLUMNS, Layout
from termbank.formats.spreadsheets import XLSX_TYPE
from termbank.jobs import queue, waiting
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Corpus, Job, Pair, User
from termbank.people import access

GLOSSARY, FINDINGS, INDEX = FILES = ("glossary", "findings", "index")
FEW_PAIRS, FEW_ENTRIES = 1500, 400


@dataclass(frozen=True)
class Wanted:
    """`file` is among `FILES`. Each reads the other fields that concern it."""

    file: str
    format: str = "docx"
    order: str = "pinyin"
    columns: tuple[str, ...] = USUAL_COLUMNS
    category: str = ""
    every_state: bool = False
    doubtful: bool = True


def is_quick(corpus: Corpus, wanted: Wanted) -> bool:
    entries = glossary.of(corpus.pk)
    if Pair.objects.filter(corpus=corpus)[FEW_PAIRS:].exists() or entries[FEW_ENTRIES:].exists():
        return False
    return wanted.file != FINDINGS or not freshness.is_behind(corpus.pk, entries)


def download(corpus: Corpus, wanted: Wanted, user: User) -> tuple[FileResponse, list[str]]:
    return downloads.download(_stem(corpus, wanted), _format(wanted), partial(_write, corpus, wanted, user))


def start(corpus: Corpus, wanted: Wanted, user: User) -> Job:
    """The job belongs to no corpus, so that its owner sees it whatever their role, and nobody else gets the file."""
    _format(wanted)
    fields = {**asdict(wanted), "columns": list(wanted.columns)}
    return queue.enqueue(WRITE, {"corpus_id": corpus.pk, "fields": fields, "user_id": user.pk}, user=user)


def run_write(run: Run, corpus_id: int, fields: dict[str, Any], user_id: int) -> Outcome:
    user, wanted = User.objects.get(pk=user_id), Wanted(**fields)
    if not (corpus := access.corpora_of(user).filter(pk=corpus_id).first()):
        raise UserError(_("This corpus is no longer there for you."))
    if wanted.file == FINDINGS and (check := freshness.catch_up(corpus, user)):
        waiting.within(run, check if check.is_active else freshness.request(corpus, user))
    run.progress(gettext_noop("Writing the file"), 0, 0)
    writer = partial(_write, corpus, wanted, user)
    result, lines = downloads.keep(run.job, _stem(corpus, wanted), _format(wanted), writer, corpus_id=corpus_id)
    return Outcome("\n".join(lines), result)


def _write(corpus: Corpus, wanted: Wanted, user: User, out: IO[bytes]) -> list[str]:
    if wanted.file == FINDINGS:
        return workbook.write(corpus.pk, out, user, doubtful=wanted.doubtful)
    if wanted.file == INDEX:
        return index.write(
            corpus, wanted.format, out, wanted.order, every_state=wanted.every_state, category=wanted.category
        )
    selection = exporting.Selection(
        every_state=wanted.every_state,
        contexts=wanted.format != "docx" or "context" in wanted.columns,
        category=wanted.category,
        corpus=corpus,
        layout=Layout(wanted.order, wanted.columns),
    )
    return exporting.write(wanted.format, out, selection, user)


def _format(wanted: Wanted) -> downloads.Format:
    """Also refuses what no file can be written for."""
    if wanted.file == FINDINGS:
        return downloads.Format("Excel (XLSX)", "xlsx", XLSX_TYPE)
    if wanted.file == GLOSSARY:
        Layout(wanted.order, wanted.columns)
    elif wanted.order not in index.ORDERS:
        raise UserError(_("The orders are: %(names)s.") % {"names": ", ".join(index.ORDERS)})
    formats = exporting.FORMATS if wanted.file == GLOSSARY else index.FORMATS
    if wanted.format not in formats:
        raise UserError(_("The formats are: %(names)s.") % {"names": ", ".join(formats)})
    return formats[wanted.format]


def _stem(corpus: Corpus, wanted: Wanted) -> str:
    return f"{corpus.name[:60]}-{'automark' if wanted.format == 'automark' else wanted.file}"
