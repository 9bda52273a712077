"""What an upload holds, and whatever its import would refuse, shown before it is imported."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from mcgnn.core.paragraphs import Paragraph
from mcgnn.core.validation import check_storable
from termbank import taxonomy
from termbank.corpus.importing import reading, store, texts
from termbank.corpus.importing.matching import Source
from termbank.corpus.importing.reading import Choices
from termbank.files import uploads
from termbank.formats import books
from termbank.formats.pairs import registry, table
from termbank.formats.pairs.base import Input
from termbank.models import Upload

SHOWN = 5
MAX_LABELS = 200

Stretch = tuple[str, core.Span | None]  # some of a side's text, and the span that it is


@dataclass(frozen=True)
class Columns:
    titles: list[str]
    chosen: Mapping[str, int]  # by side


@dataclass
class FilePreview:
    name: str
    format: str = ""
    error: str = ""
    rows: list[dict[core.Side, list[Stretch]]] = field(default_factory=list)
    count: int = 0  # of pairs, or of a text's paragraphs
    labelled: bool = False
    has_ids: bool = False
    unknown_labels: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    columns: Columns | None = None
    paragraphs: list[Paragraph] = field(default_factory=list)
    language: str = ""  # of a running text: a side, or `books.BOTH`


@dataclass
class Preview:
    """`mismatch` is why the texts make no books. `refusal` is the corpus's, so that another name may avoid it."""

    files: list[FilePreview]
    books: list[texts.Book] = field(default_factory=list)
    mismatch: str = ""
    refusal: str = ""

    @property
    def blocked(self) -> bool:
        return bool(self.mismatch) or any(file.error for file in self.files)


def preview(upload: Upload, choices: Choices) -> Preview:
    """Each file is read once, to its end."""
    found = Preview([FilePreview(name) for name in uploads.names(upload)])
    running: list[texts.Text] = []
    sources = _sources(upload, choices, found.files, running)
    try:
        reading.target(upload.user, choices.corpus)
        store.rehearse(choices.corpus, sources)
    except (InputError, PermissionDenied) as error:
        found.refusal = str(error)
    for _source in sources:  # those after a refusal are still shown
        pass
    try:
        found.books = texts.books_of(running)
    except InputError as error:
        found.mismatch = str(error)
    if found.blocked:
        found.refusal = ""
    return found


def _sources(upload: Upload, choices: Choices, files: list[FilePreview], running: list[texts.Text]) -> Iterator[Source]:
    for number, shown in enumerate(files):
        with uploads.opened(upload, number) as file:
            try:
                kind = registry.detect(shown.name, file)
                if kind == registry.BOOK:
                    running.append(_text(shown, file))
                    continue
                shown.format = _(registry.FORMATS[kind].title)
                shown.columns = _columns(choices.input(number, file)) if kind == "table" else None
            except InputError as error:
                shown.error = str(error)
                continue
            source = choices.input(number, file)
            pairs = _watched(shown, registry.FORMATS[kind].read(source), choices, source)
            yield Source(shown.name, reading.as_chosen(pairs, choices, source))
            for _pair in pairs:  # those that a refusal left unread
                pass
            shown.notes = source.notes.lines()


def _text(shown: FilePreview, file: IO[bytes]) -> texts.Text:
    text = texts.read(shown.name, file)
    shown.format, shown.language = _(books.format_of(shown.name, file)), text.language
    shown.count, shown.notes = len(text.paragraphs), text.notes.lines()
    shown.paragraphs = [Paragraph(each.text[:300], each.level) for each in text.paragraphs[:SHOWN]]
    return text


def _watched(shown: FilePreview, pairs: Iterator[core.Pair], choices: Choices, source: Input) -> Iterator[core.Pair]:
    """Fills in `shown` as the pairs go by. Labels that someone has yet to map are no reason to refuse them."""
    categories = taxonomy.load()
    try:
        for pair in pairs:
            try:
                check_storable("the pair", pair.zh + pair.en + "".join(span.category for span in pair.spans))
            except InputError as error:
                raise error.at(line=pair.line) from None
            shown.count += 1
            shown.labelled |= pair.labelled
            shown.has_ids |= bool(pair.id)
            if shown.count <= SHOWN:
                shown.rows.append(_row(pair.with_spans(categories.update(pair.spans))))
            unknown = [span.category for span in pair.spans if span.category and not categories.code_for(span.category)]
            known = shown.unknown_labels
            known.update(label for label in unknown if label in known or len(known) < MAX_LABELS)
            unmapped = {label: "" for label in unknown if label not in choices.labels}
            yield reading.relabelled(pair, unmapped, Input(source.file)) if unmapped else pair
        if not shown.count:
            raise InputError(_("the file holds no sentence pairs"))
    except InputError as error:
        shown.error = str(error)


def _row(pair: core.Pair) -> dict[core.Side, list[Stretch]]:
    row: dict[core.Side, list[Stretch]] = {}
    for side in core.SIDES:
        text, at, row[side] = pair.text(side)[:1000], 0, []
        for span in pair.spans_on(side):
            if at <= span.start < span.end <= len(text):
                row[side] += [(text[at : span.start], None), (text[span.start : span.end], span)]
                at = span.end
        row[side].append((text[at:], None))
    return row


def _columns(source: Input) -> Columns:
    _sheet, layout = next(table.layouts(source))
    rows = [layout.header, *layout.sample] if layout.header else layout.sample
    width = min(max(len(row.cells) for row in rows), 200)
    titles = [next((row.cell(column)[:30] for row in rows if row.cell(column).strip()), "") for column in range(width)]
    return Columns(titles, {side: layout.columns[side] for side in core.SIDES})
