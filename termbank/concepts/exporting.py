"""Writing the termbase to a file, from one snapshot, with only the sentences that the person may see."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import IO

from django.db.models import QuerySet
from django.http import FileResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress, silent
from termbank import taxonomy
from termbank.concepts import browsing, definitions, drafts, rules, storage
from termbank.concepts.importing import categories
from termbank.db.bulk import chunks
from termbank.db.transactions import snapshot
from termbank.files import downloads
from termbank.formats import markup, spreadsheets
from termbank.formats.notes import Notes
from termbank.formats.printing import document, glossary
from termbank.formats.terms import table_writer, tbx_writer
from termbank.formats.terms.records import APPROVED, ConceptRecord, Exported
from termbank.models import Category, Classification, Concept, Corpus, User

CHUNK = 500


@dataclass(frozen=True)
class Selection:
    """`starter` exports the starter glossary instead of the termbase, and `corpus` only that corpus's own."""

    every_state: bool = False
    contexts: bool = True
    category: str = ""
    starter: bool = False
    corpus: Corpus | None = None
    layout: glossary.Layout = field(default_factory=glossary.Layout)  # of a Word glossary

    @property
    def corpus_id(self) -> int | None:
        return self.corpus.pk if self.corpus else None

    @property
    def stem(self) -> str:
        """Of the file's name."""
        return "starter-model-written" if self.starter else self.corpus.name if self.corpus else "termbase"


@dataclass(frozen=True)
class Contents:
    """What goes into a file. `concepts` can be gone through once, so the rest says beforehand what is in it."""

    selection: Selection
    concepts: Iterable[Exported]
    uids: Collection[str]
    categories: Collection[str]


@dataclass(frozen=True)
class Format(downloads.Format):
    write: Callable[[Contents, IO[bytes], Notes], None]


def _write_tbx(edition: tbx_writer.Edition, contents: Contents, out: IO[bytes], notes: Notes) -> None:
    described = {row["code"]: row for row in Category.objects.values(*categories.DESCRIBED)}
    lineages = map(taxonomy.load().lineage, sorted(contents.categories))
    used = dict.fromkeys(code for lineage in lineages for code in reversed(lineage))

    def named() -> Iterator[ConceptRecord]:
        for record in (concept.record for concept in contents.concepts):
            texts = [record.note, record.source]
            texts += (text for term in record.terms for text in (term.text, term.note, term.source))
            texts += (text for one in record.definitions + record.contexts for text in (one.text, one.source))
            if markup.ILLEGAL.search("".join(texts)):
                notes.add(_("Concepts with a character that XML cannot hold, now U+FFFD"), record.uid)
            yield replace(record, categories=tuple(described[code]["name_en"] for code in record.categories))

    tbx_writer.write(edition, named(), contents.uids, out, [described[code] for code in used])


def _write_table(
    writer: Callable[[Iterable[Exported], IO[bytes]], None], contents: Contents, out: IO[bytes], notes: Notes
) -> None:
    def noted() -> Iterator[Exported]:
        for concept in contents.concepts:
            if any(term.source or term.note for term in concept.stored.terms):
                notes.add(_("Concepts whose terms have sources or notes, which only TBX holds"), concept.stored.title)
            yield concept

    writer(noted(), out)


def _write_page(contents: Contents, out: IO[bytes], notes: Notes) -> None:
    records = [concept.record for concept in contents.concepts]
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


def _write_word(contents: Contents, out: IO[bytes], notes: Notes) -> None:
    records, selection = (concept.record for concept in contents.concepts), contents.selection
    names = {category.code: category.name for category in Category.objects.all()}
    glossary.write(out, records, selection.layout, names, selection.corpus.name if selection.corpus else "")


FORMATS = {
    "tbx": Format("TBX-Basic 2019", "tbx", tbx_writer.MEDIA_TYPE, partial(_write_tbx, tbx_writer.TBX_2019)),
    "tbx2008": Format("TBX-Basic 2008", "tbx", tbx_writer.MEDIA_TYPE, partial(_write_tbx, tbx_writer.TBX_2008)),
    "xlsx": Format("Excel (XLSX)", "xlsx", spreadsheets.XLSX_TYPE, partial(_write_table, table_writer.write_xlsx)),
    "csv": Format("CSV", "csv", spreadsheets.CSV_TYPE, partial(_write_table, table_writer.write_csv)),
    "docx": Format(gettext_lazy("Word glossary (DOCX)"), "docx", document.DOCX_TYPE, _write_word),
    "html": Format(gettext_lazy("Printable glossary (HTML)"), "html", "text/html; charset=utf-8", _write_page),
}


def write(
    format_name: str, out: IO[bytes], selection: Selection, user: User | None, progress: Progress = silent
) -> list[str]:
    """Returns what to tell the user. With nothing to export, a `UserError` says why."""
    kind, notes = format_named(format_name), Notes()
    if selection.starter and selection.corpus:
        raise UserError(_("The starter glossary belongs to no corpus. Choose one or the other."))
    with snapshot():
        if selection.category and not taxonomy.load().code_for(selection.category):
            raise UserError(_("There is no category %(name)r.") % {"name": selection.category})
        contents = _starter(selection) if selection.starter else _termbase(selection, user, progress)
        if not contents.uids:
            raise UserError(_why_empty(selection, user))
        kind.write(contents, out, notes)
        if selection.corpus and (left := _found(selection, user).count() - len(contents.uids)):
            notes.counts[_("Concepts of this glossary that are left out, since they are not approved")] = left
    return [_("Concepts exported: %(count)d") % {"count": len(contents.uids)}, *notes.lines()]


def download(format_name: str, selection: Selection, user: User) -> tuple[FileResponse, list[str]]:
    writer = partial(write, format_name, selection=selection, user=user)
    return downloads.download(selection.stem, format_named(format_name), writer)


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UserError(_("The formats are: %(names)s.") % {"names": ", ".join(FORMATS)})
    return FORMATS[name]


def chosen(selection: Selection, user: User | None) -> QuerySet[Concept]:
    found = _found(selection, user)
    return found if selection.every_state else found.filter(state=APPROVED)


def _found(selection: Selection, user: User | None) -> QuerySet[Concept]:
    """In every state."""
    return browsing.find(user, category=selection.category, corpus=selection.corpus_id)


def _termbase(selection: Selection, user: User | None, progress: Progress) -> Contents:
    found = chosen(selection, user)
    uids = dict(found.values_list("pk", "uid"))
    codes = Classification.objects.filter(concept__in=found.order_by().values("pk")).values_list("category", flat=True)

    def concepts() -> Iterator[Exported]:
        for number, chunk in enumerate(chunks(uids, CHUNK)):
            progress(gettext_noop("Writing"), number * CHUNK, len(uids))
            rows = browsing.rows(chunk, user, selection.corpus_id)
            records = {row.pk: row.record for row in rows}
            added = definitions.for_export(records, user, selection.corpus_id, contexts=selection.contexts)
            for row in rows:
                record = replace(row.record, contexts=row.record.contexts if selection.contexts else (), cited=())
                yield Exported(record, row.count, added[row.pk].definitions, added[row.pk].contexts)

    return Contents(selection, concepts(), set(uids.values()), set(codes.distinct()))


def _starter(selection: Selection) -> Contents:
    known = taxonomy.load()
    records = [
        storage.completed(rules.checked(replace(record, uid=f"starter-{at + 1}"), known))
        for at, record in browsing.find_in_starter(category=selection.category)
    ]
    concepts = (Exported(record, drafts=drafts.of(record)) for record in records)
    codes = {code for record in records for code in record.categories}
    return Contents(selection, concepts, {record.uid for record in records}, codes)


def _why_empty(selection: Selection, user: User | None) -> str:
    if selection.starter or (selection.category and not _found(selection, user).exists()):
        return _("Nothing to export: no concept has this category.")
    if waiting := _found(selection, user).count():
        return _(
            "Nothing to export: no concept is approved yet, and %(count)d are proposed or obsolete."
            " Approve them in the termbase, or export concepts in every state (--all)."
        ) % {"count": waiting}
    if selection.corpus:
        return _("Nothing to export: this corpus has no glossary yet. Accept terms on its Terms page.")
    return _(
        "Nothing to export: the termbase is empty. Confirm term pairs in review, or import a glossary."
        " The model-written starter glossary is kept apart from your terms."
    )
