"""What an upload holds, shown before it is imported."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from mcgnn.core.paragraphs import Paragraph
from mcgnn.core.validation import check_storable
from termbank import taxonomy
from termbank.corpus.importing import reading
from termbank.files import uploads
from termbank.formats import books
from termbank.formats.pairs import registry, table
from termbank.formats.pairs.base import Input
from termbank.models import Upload

SHOWN = 5
MAX_LABELS = 200
COUNTED = 5000  # pairs of a file without labels

Stretch = tuple[str, core.Span | None]  # some of a side's text, and the span that it is


@dataclass(frozen=True)
class Columns:
    titles: list[str]
    chosen: Mapping[str, int]  # by side


@dataclass(frozen=True)
class FilePreview:
    name: str
    format: str = ""
    error: str = ""
    rows: list[dict[core.Side, list[Stretch]]] = field(default_factory=list)
    count: int | None = None  # unknown for a long file that has no labels to look for
    labelled: bool = False
    unknown_labels: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    columns: Columns | None = None
    paragraphs: list[Paragraph] = field(default_factory=list)
    language: str = ""  # of a text to align: a side, or `books.BOTH`


def preview(upload: Upload, columns: Mapping[int, Mapping[str, int]] | None = None) -> list[FilePreview]:
    """`columns` overrules what is found in tables: by the number of the file, a column's number for each side."""
    previews = []
    for number, name in enumerate(uploads.names(upload)):
        with uploads.opened(upload, number) as file:
            try:
                previews.append(_preview(name, file, (columns or {}).get(number, {})))
            except InputError as error:
                previews.append(FilePreview(name, error=str(error)))
    return previews


def translations(files: list[FilePreview]) -> tuple[list[tuple[str, str]], str]:
    """The names of the texts that would be aligned with each other, or else why they cannot be."""
    texts = [(file.name, file.language) for file in files if file.language]
    try:
        return [(texts[zh][0], texts[en][0]) for zh, en in reading.pair_up(texts) if zh != en], ""
    except InputError as error:
        return [], str(error)


def _preview(name: str, file: IO[bytes], chosen: Mapping[str, int]) -> FilePreview:
    kind = registry.detect(name, file)
    if kind == registry.BOOK:
        paragraphs = books.read(name, file)
        shown = [Paragraph(text[:300], level) for text, level, *_rest in paragraphs[:SHOWN]]
        return FilePreview(
            name, _("Text to align"), paragraphs=shown, count=len(paragraphs), language=books.language_of(paragraphs)
        )
    source = Input(file, columns=chosen)
    first: list[core.Pair] = []
    labels: Counter[str] = Counter()
    count, labelled = 0, False
    for count, record in enumerate(registry.READERS[kind].read(source), 1):
        try:
            check_storable("the pair", record.zh + record.en + "".join(span.category for span in record.spans))
        except InputError as error:
            raise error.at(line=record.line) from None
        if count <= SHOWN:
            first.append(record)
        labels.update(span.category for span in record.spans if span.category in labels or len(labels) < MAX_LABELS)
        labelled |= record.labelled
        if count == COUNTED and kind in ("table", "tmx", "xliff") and not labelled:
            count = 0
            break
    if not first:
        raise InputError(_("the file holds no sentence pairs"))
    categories = taxonomy.load()
    unknown = {label: n for label, n in labels.most_common(MAX_LABELS) if label and not categories.code_for(label)}
    return FilePreview(
        name=name,
        format=_(registry.READERS[kind].title),
        rows=[_row(pair.with_spans(categories.update(pair.spans))) for pair in first],
        count=count or None,
        labelled=labelled,
        unknown_labels=Counter(unknown),
        notes=source.notes.lines(),
        columns=_columns(Input(file, columns=chosen)) if kind == "table" else None,
    )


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
