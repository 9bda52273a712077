"""Exporting a corpus to a file."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from django.db.models import Q, QuerySet
from django.http import FileResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from termbank import suggestions, taxonomy
from termbank.corpus import records
from termbank.corpus.records import Labels
from termbank.db.transactions import snapshot
from termbank.formats.notes import Notes
from termbank.formats.pairs import label_studio, registry, release
from termbank.jobs.waiting import wait
from termbank.models import Candidate, Corpus, Document, Pair, Span, Split

RELEASE = "release"


@dataclass(frozen=True)
class Format:
    title: str
    use: str
    extension: str
    media_type: str


FORMATS = {
    **{name: Format(each.title, each.use, each.extension, each.media_type) for name, each in registry.WRITERS.items()},
    RELEASE: Format(
        gettext_noop("Dataset release"),
        gettext_noop("Train, dev and test files with checksums and a card, for Hugging Face."),
        "zip",
        "application/zip",
    ),
}


@dataclass(frozen=True)
class Selection:
    """An empty filter lets every pair through. A category picks whole pairs: those with a span of it or under it."""

    labels: Labels = "best"
    documents: Collection[str] = ()
    states: Collection[str] = ()
    splits: Collection[str] = ()
    categories: Collection[str] = ()


@dataclass(frozen=True)
class Summary:
    pairs: int
    notes: list[str]  # what the format could not hold

    def lines(self) -> list[str]:
        written = ngettext("Exported %(count)s pair.", "Exported %(count)s pairs.", self.pairs)
        return [written % {"count": f"{self.pairs:,}"}, *self.notes]


def write(corpus: Corpus, format_name: str, out: IO[bytes], selection: Selection) -> Summary:
    """Stream the selected pairs from one snapshot. Call it outside any transaction."""
    if format_name not in FORMATS:
        raise UserError(_("The formats are: %(names)s.") % {"names": ", ".join(FORMATS)})
    if selection.labels == "best" and suggestions.is_behind():
        wait(suggestions.request_update(None))
    notes, count = Notes(), 0

    def counted(pairs: QuerySet[Pair]) -> Iterator[core.Pair]:
        nonlocal count
        for record in records.records(pairs, selection.labels):
            count += 1
            yield record

    with snapshot():
        selected = _selected(corpus, selection)
        if format_name == RELEASE:
            splits = {split: counted(selected.filter(split=split)) for split in Split.values}
            release.write(corpus.name, splits, out, notes, is_demo=corpus.is_demo)
        else:
            registry.WRITERS[format_name].write(counted(selected), out, notes)
    lines = notes.lines()
    if not count:
        lines.append(_("No reviewed pair matches.") if selection.labels == "reviewed" else _("No pair matches."))
    return Summary(count, lines)


def download(corpus: Corpus, format_name: str, selection: Selection) -> tuple[FileResponse, Summary]:
    """The export passes through a temporary file, so that a slow client never holds the snapshot open."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        summary = write(corpus, format_name, file, selection)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    kind = FORMATS[format_name]
    stem = "".join(character if character.isalnum() else "-" for character in corpus.name[:60])
    name = f"{stem}.{kind.extension}" if format_name == kind.extension else f"{stem}-{format_name}.{kind.extension}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=kind.media_type), summary


def label_studio_layout() -> str:
    categories = taxonomy.load()
    colours = {category.code: category.colour for category in categories.active}
    return label_studio.layout({code: colours.get(code, "#7a869a") for code in categories.current.values()})


def _selected(corpus: Corpus, selection: Selection) -> QuerySet[Pair]:
    pairs = Pair.objects.filter(corpus=corpus)
    if selection.documents:
        documents = Document.objects.filter(corpus=corpus, name__in=selection.documents)
        _require_known(selection.documents, documents.values_list("name", flat=True), _("There is no document %r."))
        pairs = pairs.filter(document__in=documents)
    if selection.states:
        _require_known(selection.states, list(core.State), _("There is no state %r."))
        pairs = pairs.filter(state__in=selection.states)
    if selection.splits:
        _require_known(selection.splits, Split.values, _("There is no split %r."))
        pairs = pairs.filter(split__in=selection.splits)
    if selection.categories:
        codes = _with_descendants(selection.categories)
        having = Q(pk__in=Span.stored.filter(category__in=codes).values("pair"))
        if selection.labels == "best":
            having |= Q(pk__in=Candidate.stored.filter(category__in=codes).values("pair"))
        pairs = pairs.filter(having)
    return pairs


def _with_descendants(names: Collection[str]) -> set[str]:
    categories = taxonomy.load()
    _require_known(names, filter(categories.code_for, names), _("There is no category %r."))
    codes = {code for name in names if (code := categories.code_for(name))}
    while children := {each.code for each in categories.active if each.parent_id in codes} - codes:
        codes |= children
    return codes | {code for code, current in categories.current.items() if current in codes}


def _require_known(wanted: Collection[str], known: Iterable[str], message: str) -> None:
    if unknown := set(wanted) - set(known):
        raise UserError(message % min(unknown))
