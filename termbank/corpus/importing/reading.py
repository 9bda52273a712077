"""Importing an upload: who may, how it is requested, and the job that does it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError, UserError
from mcgnn.core.validation import check_storable
from termbank import taxonomy
from termbank.corpus.corpora import clean_name, lock_for
from termbank.corpus.importing import store, texts
from termbank.corpus.importing.matching import Source
from termbank.corpus.importing.texts import Book
from termbank.corpus.kinds import ALIGN, IMPORT
from termbank.files import uploads
from termbank.formats import limits
from termbank.formats.pairs import registry
from termbank.formats.pairs.base import Input
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Corpus, Job, Role, Upload, User
from termbank.people import access

READING = gettext_noop("Reading and storing")


@dataclass(frozen=True)
class Choices:
    """`labels` maps a file's label to a category, or to "" to leave its spans out.

    `columns` has, for each file in turn, the number of the column of each side, from 0; or {} to take those found.
    `texts` says that the files are running text to align, whatever they look like.
    `ids` is false where the files' ids only number their rows.
    """

    corpus: str
    reviewed: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)
    columns: Sequence[Mapping[str, int]] = ()
    texts: bool = False
    ids: bool = True

    def input(self, number: int, file: IO[bytes]) -> Input:
        return Input(file, columns=self.columns[number] if number < len(self.columns) else {})


def may_create(user: User) -> bool:
    return user.is_superuser or access.corpora_of(user, Role.ADMINISTRATOR).exists()


def target(user: User | None, corpus_name: str) -> Corpus | None:
    """The corpus of this name, or None if it is yet to be made. The command line, with no user, may do anything."""
    corpus = Corpus.objects.filter(name=clean_name(corpus_name)).first()
    if user and corpus and (access.role_in(user, corpus.pk) or 0) < Role.CURATOR:
        raise PermissionDenied(_("This name is taken by a corpus that you do not curate."))
    if user and not corpus and not may_create(user):
        raise PermissionDenied(_("Only an administrator can make a new corpus."))
    return corpus


def start(upload: Upload, choices: Choices, books: Sequence[Book] | None = None) -> Job:
    """Queue the import, as the person who uploaded the files. The upload stays if this raises.

    `books` spares reading the upload's texts again.
    """
    corpus = target(upload.user, choices.corpus)
    categories = taxonomy.load()
    for label, category in choices.labels.items():
        check_storable("a label", label)
        if category and not categories.code_for(category):
            raise UserError(_("There is no category %(name)r.") % {"name": category})
    if running := Job.objects.filter(status__in=Job.ACTIVE, arguments__upload=str(upload.pk)).first():
        return running
    books = _books(upload, _formats(upload, choices), choices) if books is None else books
    kind = ALIGN if any(book.is_translated for book in books) else IMPORT
    arguments = {"upload": str(upload.pk), "choices": asdict(choices)}
    return queue.enqueue(kind, arguments, user=upload.user, corpus=corpus, lock=lock_for(choices.corpus))


def run_import(
    run: Run, upload: str, choices: dict[str, Any], align: Callable[[list[Book]], list[Source]] | None = None
) -> Outcome:
    """The files are kept after a failure that is not theirs, such as a missing download, for another try."""
    files = Upload.objects.filter(pk=upload).first()
    if files is None:
        raise UserError(_("The uploaded files are no longer here. Import them again."))
    wanted = Choices(**choices)
    try:
        formats = _formats(files, wanted)
        books = _books(files, formats, wanted)
        from_books = align(books) if align else map(texts.untranslated, books)
        try:
            target(files.user, wanted.corpus)  # roles may have changed, or the name been taken, while this waited
        except PermissionDenied as error:
            raise UserError(str(error)) from None
        sources = chain(_sources(run, files, formats, wanted), from_books)
        origin = store.store(wanted.corpus, sources, user=files.user, reviewed=wanted.reviewed, run=run)
    except InputError:
        uploads.remove(files)
        raise
    outcome = store.outcome(origin)
    uploads.remove(files)  # last, since a job that is killed after this cannot run again
    repair = {"page": ["repair", origin.corpus_id]} if align else {}
    return Outcome(outcome.message, {**outcome.result, **repair})


def as_chosen(records: Iterable[core.Pair], choices: Choices, source: Input) -> Iterable[core.Pair]:
    if choices.labels:
        records = (relabelled(record, choices.labels, source) for record in records)
    return records if choices.ids else (replace(record, id="") for record in records)


def relabelled(record: core.Pair, labels: Mapping[str, str], source: Input) -> core.Pair:
    spans = [replace(span, category=labels.get(span.category, span.category)) for span in record.spans]
    left_out = {span for span, given in zip(spans, record.spans, strict=True) if labels.get(given.category) == ""}
    if not left_out:
        return replace(record, spans=tuple(spans))
    source.notes.add(_("Pairs with marked terms left out, as their label was not wanted"), record.line)
    groups = ([span for span in group if span not in left_out] for group in core.groups_of(spans))
    return replace(record, spans=core.from_groups(groups))


def _formats(upload: Upload, choices: Choices) -> list[str]:
    formats = []
    for number, name in enumerate(uploads.names(upload)):
        with uploads.opened(upload, number) as file:
            found = registry.detect(name, file)
            is_text = found == registry.BOOK or PurePath(name).suffix.lower() in ("", ".txt", ".docx", ".md", ".html")
            if choices.texts and not is_text:
                raise InputError(_("this file holds pairs, not a text to align; import it by itself"))
            formats.append(registry.BOOK if choices.texts else found)
    return formats


def _books(upload: Upload, formats: list[str], choices: Choices) -> list[Book]:
    found = []
    for number, name in enumerate(uploads.names(upload)):
        if formats[number] == registry.BOOK:
            with uploads.opened(upload, number) as file:
                found.append(texts.read(name, file))
    return texts.books_of(found, translated=choices.texts)


def _sources(run: Run, upload: Upload, formats: list[str], choices: Choices) -> Iterator[Source]:
    for number, name in enumerate(uploads.names(upload)):
        if formats[number] != registry.BOOK:
            with uploads.opened(upload, number) as file:
                source = choices.input(number, file)
                records = _reported(run, file, number, len(formats), registry.FORMATS[formats[number]].read(source))
                yield Source(name, as_chosen(records, choices, source), source.notes)


def _reported(run: Run, file: IO[bytes], number: int, count: int, records: Iterator[core.Pair]) -> Iterator[core.Pair]:
    size = limits.size_of(file)
    for seen, record in enumerate(records):
        if not seen % 200:
            run.progress(READING, number * 1000 + file.tell() * 1000 // size, count * 1000)
        yield record
