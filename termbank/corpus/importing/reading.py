"""Importing an upload: who may, how it is requested, and the job that does it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError, UserError
from mcgnn.core.paragraphs import Paragraph
from mcgnn.core.validation import check_storable
from termbank import taxonomy
from termbank.corpus.importing import store
from termbank.corpus.importing.store import Source
from termbank.corpus.kinds import ALIGN, IMPORT
from termbank.files import uploads
from termbank.formats import books, limits
from termbank.formats.pairs import registry
from termbank.formats.pairs.base import Input
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Corpus, Import, Job, Role, Upload, User
from termbank.people import access

READING = gettext_noop("Reading and storing")


@dataclass(frozen=True)
class Choices:
    """`labels` maps a file's label to a category, or to "" to leave its spans out.

    `columns` has, for each file in turn, the number of the column of each side, from 0; or {} to take those found.
    `texts` says that the files are running text to align, whatever they look like.
    """

    corpus: str
    reviewed: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)
    columns: Sequence[Mapping[str, int]] = ()
    texts: bool = False


@dataclass(frozen=True)
class Book:
    """A text and its translation, to be aligned. It takes the name of the Chinese file."""

    name: str
    zh: list[Paragraph]
    en: list[Paragraph]


def may_create(user: User) -> bool:
    return user.is_superuser or access.corpora_of(user, Role.ADMINISTRATOR).exists()


def may_import(user: User) -> bool:
    return may_create(user) or access.corpora_of(user, Role.CURATOR).exists()


def require_importer(user: User) -> None:
    if not may_import(user):
        raise PermissionDenied(_("Only curators and administrators can do this."))


def target(user: User | None, corpus_name: str) -> Corpus | None:
    """The corpus of this name, or None if it is yet to be made. The command line, with no user, may do anything."""
    corpus = Corpus.objects.filter(name=store.clean_name(corpus_name)).first()
    if user and corpus and (access.role_in(user, corpus.pk) or 0) < Role.CURATOR:
        raise PermissionDenied(_("This name is taken by a corpus that you do not curate."))
    if user and not corpus and not may_create(user):
        raise PermissionDenied(_("Only an administrator can make a new corpus."))
    return corpus


def start(upload: Upload, choices: Choices) -> Job:
    """Queue the import, as the person who uploaded the files. The upload stays if this raises."""
    corpus = target(upload.user, choices.corpus)
    categories = taxonomy.load()
    for label, category in choices.labels.items():
        check_storable("a label", label)
        if category and not categories.code_for(category):
            raise UserError(_("There is no category %(name)r.") % {"name": category})
    if running := Job.objects.filter(status__in=Job.ACTIVE, arguments__upload=str(upload.pk)).first():
        return running
    kind = ALIGN if _books(upload, _formats(upload, choices), choices) else IMPORT
    arguments = {"upload": str(upload.pk), "choices": asdict(choices)}
    return queue.enqueue(kind, arguments, user=upload.user, corpus=corpus, lock=store.lock_for(choices.corpus))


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
        aligned = align(_books(files, formats, wanted)) if align else []
        try:
            target(files.user, wanted.corpus)  # roles may have changed, or the name been taken, while this waited
        except PermissionDenied as error:
            raise UserError(str(error)) from None
        notes: list[str] = []
        sources = _noted(notes, _sources(run, files, formats, wanted), aligned)
        origin = store.store(wanted.corpus, sources, user=files.user, reviewed=wanted.reviewed, confirm=run.confirm)
    except InputError:
        uploads.remove(files)
        raise
    Import.objects.filter(pk=origin.pk).update(report={**origin.report, "notes": notes})
    url = reverse("repair" if aligned else "corpus", args=[origin.corpus_id])
    result = {"url": url, "corpus": origin.corpus_id, "import": origin.pk, **origin.report, "notes": notes}
    uploads.remove(files)  # last, since a job that is killed after this cannot run again
    return Outcome("\n".join([_summary(origin), *notes]), result)


def pair_up(texts: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    """Match texts, given by name and language, with their translations: the positions of the Chinese and the English.

    Several are matched in the order of their names, which are likely to be numbered alike.
    """
    by_name = sorted(range(len(texts)), key=lambda at: _natural(texts[at][0]))
    zh, en, both = ([at for at in by_name if texts[at][1] == language] for language in (*core.SIDES, books.BOTH))
    if len(both) == abs(len(zh) - len(en)):  # a text with many examples in the other language looks like both
        fewer = min(zh, en, key=len)
        fewer[:], both = sorted(fewer + both, key=by_name.index), []
    if len(zh) != len(en):
        cause = _(
            "each text needs its translation, but these files hold %(zh)d in Chinese and %(en)d in English: %(names)s."
            " Give both files, one whose paragraphs take turns, or a table with a column for each language"
        )
        raise InputError(cause % {"zh": len(zh), "en": len(en), "names": ", ".join(texts[at][0] for at in zh + en)})
    return sorted([*zip(zh, en, strict=True), *zip(both, both, strict=True)], key=lambda two: by_name.index(two[0]))


def _natural(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", PurePath(name).stem.lower())]


def _formats(upload: Upload, choices: Choices) -> list[str]:
    formats = []
    for number, name in enumerate(uploads.names(upload)):
        with uploads.opened(upload, number) as file:
            found = registry.detect(name, file)
            if choices.texts and found != registry.BOOK and PurePath(name).suffix.lower() not in ("", ".txt"):
                raise InputError(_("a text to align is DOCX, Markdown or plain text; import this file by itself"))
            formats.append(registry.BOOK if choices.texts else found)
    return formats


def _books(upload: Upload, formats: list[str], choices: Choices) -> list[Book]:
    texts = []
    for number, name in enumerate(uploads.names(upload)):
        if formats[number] == registry.BOOK:
            with uploads.opened(upload, number) as file:
                texts.append((name, books.read(name, file)))
    languages = [books.language_of(paragraphs) for _name, paragraphs in texts]
    if choices.texts and languages == [books.BOTH] * 2:
        languages = list(core.SIDES)
    matched = pair_up([(name, language) for (name, _paragraphs), language in zip(texts, languages, strict=True)])
    return [
        Book(texts[zh][0], *(books.separate(texts[zh][1]) if zh == en else (texts[zh][1], texts[en][1])))
        for zh, en in matched
    ]


def _sources(run: Run, upload: Upload, formats: list[str], choices: Choices) -> Iterator[Source]:
    for number, name in enumerate(uploads.names(upload)):
        if formats[number] != registry.BOOK:
            with uploads.opened(upload, number) as file:
                source = Input(file, columns=choices.columns[number] if number < len(choices.columns) else {})
                records = _reported(run, file, number, len(formats), registry.READERS[formats[number]].read(source))
                if choices.labels:
                    records = (_relabelled(record, choices.labels, source) for record in records)
                yield Source(name, records, source.notes)


def _reported(run: Run, file: IO[bytes], number: int, count: int, records: Iterator[core.Pair]) -> Iterator[core.Pair]:
    size = limits.size_of(file)
    for seen, record in enumerate(records):
        if not seen % 200:
            run.progress(READING, number * 1000 + file.tell() * 1000 // size, count * 1000)
        yield record


def _relabelled(record: core.Pair, labels: Mapping[str, str], source: Input) -> core.Pair:
    spans = [replace(span, category=labels.get(span.category, span.category)) for span in record.spans]
    left_out = {span for span, given in zip(spans, record.spans, strict=True) if labels.get(given.category) == ""}
    if not left_out:
        return replace(record, spans=tuple(spans))
    source.notes.add(_("Pairs with spans left out, as their label was not wanted"), record.line)
    groups = ([span for span in group if span not in left_out] for group in core.groups_of(spans))
    return replace(record, spans=core.from_groups(groups))


def _noted(notes: list[str], *sources: Iterable[Source]) -> Iterator[Source]:
    for source in chain(*sources):
        yield source
        notes += (f"{source.name}: {line}" for line in source.notes.lines())


def _summary(origin: Import) -> str:
    report = store.Report(**origin.report)
    added = ngettext("Added %(count)s pair to “%(name)s”.", "Added %(count)s pairs to “%(name)s”.", report.added)
    lines = [added % {"count": f"{report.added:,}", "name": origin.corpus.name}]
    if report.reviewed:
        lines.append(_("Pairs imported as reviewed: %(count)s") % {"count": f"{report.reviewed:,}"})
    if report.labelled:
        lines.append(_("Known pairs that got this import's labels: %(count)s") % {"count": f"{report.labelled:,}"})
    return "\n".join(lines)
