"""Writing the termbase to a file, from one snapshot, with only the sentences that the person may see."""

import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import IO

from django.http import FileResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.concepts import browsing, evidence, rules, storage
from termbank.db.bulk import chunks
from termbank.db.transactions import snapshot
from termbank.formats import markup, spreadsheets
from termbank.formats.notes import Notes
from termbank.formats.terms import table, tbx_writer
from termbank.formats.terms.records import APPROVED, ConceptRecord
from termbank.models import Category, Concept, User

Counted = Iterable[tuple[ConceptRecord, int]]


@dataclass(frozen=True)
class Selection:
    """`starter` exports the starter glossary instead of the termbase."""

    every_state: bool = False
    contexts: bool = True
    category: str = ""
    starter: bool = False


@dataclass(frozen=True)
class Format:
    title: StrOrPromise
    extension: str
    media_type: str
    write: Callable[[Counted, Collection[str], IO[bytes], Notes], None]


def _write_tbx(
    edition: tbx_writer.Edition, concepts: Counted, uids: Collection[str], out: IO[bytes], notes: Notes
) -> None:
    names = dict(Category.objects.values_list("code", "name_en"))

    def named() -> Iterator[ConceptRecord]:
        for record, _count in concepts:
            texts = [record.note, record.source]
            texts += (text for term in record.terms for text in (term.text, term.note, term.source))
            texts += (text for one in record.definitions + record.contexts for text in (one.text, one.source))
            if markup.ILLEGAL.search("".join(texts)):
                notes.add(_("Concepts with a character that XML cannot hold, now U+FFFD"), record.uid)
            yield replace(record, categories=tuple(names[code] for code in record.categories))

    tbx_writer.write(edition, named(), uids, out)


def _write_table(
    writer: Callable[[Counted, IO[bytes]], None], concepts: Counted, uids: Collection[str], out: IO[bytes], notes: Notes
) -> None:
    def noted() -> Iterator[tuple[ConceptRecord, int]]:
        for record, count in concepts:
            if any(term.source or term.note for term in record.terms):
                notes.add(_("Concepts whose terms have sources or notes, which only TBX holds"), record.title)
            yield record, count

    writer(noted(), out)


def _write_glossary(concepts: Counted, uids: Collection[str], out: IO[bytes], notes: Notes) -> None:
    records = [record for record, _count in concepts]
    names = {category.code: str(category) for category in Category.objects.all()}
    titles = {record.uid: record.title for record in records}
    entries = [
        {
            "letter": letter if (letter := storage.sort_key(record)[:1].upper()).isalpha() else "#",
            "record": record,
            "categories": [names[code] for code in record.categories],
            "see": [titles[uid] for _kind, uid in record.relations if uid in titles],
        }
        for record in sorted(records, key=storage.sort_key)
    ]
    letters = [(letter, list(group)) for letter, group in groupby(entries, key=lambda entry: entry["letter"])]
    out.write(render_to_string("concepts/glossary.html", {"letters": letters, "count": len(records)}).encode())


FORMATS = {
    "tbx": Format("TBX-Basic 2019", "tbx", tbx_writer.MEDIA_TYPE, partial(_write_tbx, tbx_writer.TBX_2019)),
    "tbx2008": Format("TBX-Basic 2008", "tbx", tbx_writer.MEDIA_TYPE, partial(_write_tbx, tbx_writer.TBX_2008)),
    "xlsx": Format("Excel (XLSX)", "xlsx", spreadsheets.XLSX_TYPE, partial(_write_table, table.write_xlsx)),
    "csv": Format("CSV", "csv", spreadsheets.CSV_TYPE, partial(_write_table, table.write_csv)),
    "html": Format(gettext_lazy("Printable glossary (HTML)"), "html", "text/html; charset=utf-8", _write_glossary),
}


def write(format_name: str, out: IO[bytes], selection: Selection, user: User | None) -> list[str]:
    """Returns what to tell the user. With nothing to export, a `UserError` says why."""
    if format_name not in FORMATS:
        raise UserError(_("The formats are: %(names)s.") % {"names": ", ".join(FORMATS)})
    notes = Notes()
    with snapshot():
        if selection.category and not taxonomy.load().code_for(selection.category):
            raise UserError(_("There is no category %(name)r.") % {"name": selection.category})
        uids, concepts = _starter(selection) if selection.starter else _termbase(selection, user)
        if not uids:
            raise UserError(_why_empty(selection))
        FORMATS[format_name].write(concepts, uids, out, notes)
    return [_("Concepts exported: %(count)d") % {"count": len(uids)}, *notes.lines()]


def download(format_name: str, selection: Selection, user: User) -> tuple[FileResponse, list[str]]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        lines = write(format_name, file, selection, user)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    kind = FORMATS[format_name]
    name = f"{'starter-model-written' if selection.starter else 'termbase'}.{kind.extension}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=kind.media_type), lines


def _termbase(selection: Selection, user: User | None) -> tuple[set[str], Counted]:
    found = browsing.find(user, state="" if selection.every_state else APPROVED, category=selection.category)
    uids = dict(found.values_list("pk", "uid"))

    def counted() -> Iterator[tuple[ConceptRecord, int]]:
        for chunk in chunks(uids, 500):
            for row in browsing.rows(chunk, user):
                contexts = (*row.record.contexts, *evidence.quotations(row.record, user)) if selection.contexts else ()
                yield replace(row.record, contexts=contexts, cited=()), row.count

    return set(uids.values()), counted()


def _starter(selection: Selection) -> tuple[set[str], Counted]:
    categories = taxonomy.load()
    records = [
        storage.completed(rules.checked(replace(record, uid=f"starter-{at + 1}"), categories))
        for at, record in browsing.find_in_starter(category=selection.category)
    ]
    return {record.uid for record in records}, [(record, 0) for record in records]


def _why_empty(selection: Selection) -> str:
    if selection.starter or (selection.category and not browsing.find(None, category=selection.category).exists()):
        return _("Nothing to export: no concept has this category.")
    if waiting := browsing.find(None, category=selection.category).exclude(state=Concept.State.APPROVED).count():
        return _(
            "Nothing to export: no concept is approved yet, and %(count)d are proposed or obsolete."
            " Approve them in the termbase, or export concepts in every state (--all)."
        ) % {"count": waiting}
    return _(
        "Nothing to export: the termbase is empty. Confirm term pairs in review, or import a glossary."
        " The model-written starter glossary is kept apart from your terms."
    )
