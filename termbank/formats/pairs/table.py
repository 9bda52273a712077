"""Sentence pairs as the rows of a table."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core import jsonl
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Pair, Span, State, groups_of, in_order
from termbank.formats import columns, spreadsheets, tables, workbooks
from termbank.formats.columns import Layout
from termbank.formats.notes import Notes
from termbank.formats.pairs.base import Format, Input, Writable, note_other_keys
from termbank.formats.tables import Row

HEADER = ["id", "document", "zh", "en", "state", "term pairs", "spans"]
WIDTHS = {"zh": 50, "en": 70, "term pairs": 40}
ROLES = {
    "id": ["id"],
    "document": ["document", "doc", "chapter", "文档", "章节"],
    "state": ["state"],
    "term pairs": ["term pairs"],
    "spans": ["spans"],
    "number": ["no", "number", "序号", "编号"],
}


def layouts(source: Input) -> Iterator[tuple[tables.Table, Layout]]:
    """Each sheet that holds both languages."""
    skipped: list[tuple[str, InputError]] = []
    found = False
    for table in tables.read(source.file, notes=source.notes):
        try:
            layout = columns.find(table.rows, ROLES, source.columns)
        except columns.NoColumns as error:
            skipped.append((table.name, error))
        else:
            found = True
            yield table, layout
    if skipped and not found:
        raise skipped[0][1]
    for name, _error in skipped:
        source.notes.add(_("Sheets left out, as they lack a Chinese or an English column"), name)


def read(source: Input) -> Iterator[Pair]:
    has_sheets = workbooks.is_workbook(source.file)
    for number, (table, layout) in enumerate(layouts(source)):
        width = len(layout.header.cells) if layout.header else _usual_width(layout)
        _note_unused(layout, width, source.notes)
        for row in layout.rows:
            if set(row.errors) & {layout.columns[side] for side in SIDES}:
                source.notes.add(_("Rows with a cell that shows an error such as #N/A, taken as empty"), row.line)
            try:
                if any(map(str.strip, row.cells[width:])):
                    if table.separator in (",", ";"):
                        raise InputError(_("this row has too many cells; quote each text that contains the separator"))
                    source.notes.add(_("Rows with further cells, which were left out"), row.line)
                pair = _pair(layout, row, table.name if number and has_sheets else "")
            except InputError as error:
                raise error.at(line=row.line) from None
            if any(map(str.isalnum, pair.zh + pair.en)) or (pair.state and (pair.zh + pair.en).strip()):
                yield pair
            else:
                source.notes.add(_("Rows left out, as neither side has a word"), row.line)


def _note_unused(layout: Layout, width: int, notes: Notes) -> None:
    for title in layout.titles:
        notes.add(_("Title rows left out"), title.line)
    for column in sorted(set(range(min(width, 200))) - set(layout.columns.values())):
        if words := next((row.cell(column) for row in layout.sample if any(map(str.isalpha, row.cell(column)))), ""):
            notes.add(_("Columns left out"), (layout.header or Row(0, [])).cell(column) or words)


def _usual_width(layout: Layout) -> int:
    widths = [len(row.cells) for row in layout.sample]
    return max(max(sorted(set(widths)), key=widths.count, default=0), max(layout.columns.values()) + 1)


def _pair(layout: Layout, row: Row, sheet: str) -> Pair:
    """Only Termbank's own columns hold labels. In other tables an id made of digits just numbers the rows."""
    texts = {side: layout.cell(row, side) for side in SIDES}
    own = {"state", "spans"} <= layout.columns.keys()
    name = layout.cell(row, "id")
    labels = layout.cell(row, "spans").strip() if own else ""
    return Pair(
        zh=texts["zh"],
        en=texts["en"],
        spans=_spans(labels),
        id=name if own else "" if name.strip().isdigit() else name.strip(),
        document=layout.cell(row, "document") or sheet,
        state=jsonl.state_from(layout.cell(row, "state")) if own else None,
        labelled=bool(labels),
        line=row.line,
    )


def _spans(cell: str) -> tuple[Span, ...]:
    try:
        return in_order(jsonl.span_from(term) for term in json.loads(cell or "[]"))
    except (ValueError, TypeError, RecursionError):
        raise InputError(_('the column "spans" does not hold a JSON list of spans')) from None


def write_csv(pairs: Iterable[Pair], out: IO[bytes], notes: Notes) -> None:
    spreadsheets.write_csv(out, HEADER, (_cells(pair, notes) for pair in pairs))


def write_xlsx(pairs: Iterable[Pair], out: IO[bytes], notes: Notes) -> None:
    def fitted(cells: list[str]) -> list[str]:
        if len(cells[-1]) <= spreadsheets.MAX_CELL:
            return cells
        notes.add(_("Pairs written without their marked terms, which are too many for a cell"), cells[0])
        return [*cells[:4], State.UNREVIEWED.value, "", ""]

    rows = (fitted(_cells(pair, notes)) for pair in pairs)
    spreadsheets.write_xlsx(out, [spreadsheets.Sheet("pairs", HEADER, rows, WIDTHS)])


def _cells(pair: Pair, notes: Notes) -> list[str]:
    note_other_keys(pair, notes)
    spans = json.dumps([jsonl.term_of(span) for span in pair.spans], ensure_ascii=False, separators=(",", ":"))
    readable = "\n".join(map(_describe, groups_of(pair.spans)))
    return [pair.id, pair.document, pair.zh, pair.en, pair.state or "", readable, spans]


def _describe(group: tuple[Span, ...]) -> str:
    sides = (" + ".join(span.text for span in group if span.side == side) for side in SIDES)
    return f"{' = '.join(filter(None, sides))} [{group[0].category or '?'}]"


TABLE = Format(gettext_noop("Table"), read)
XLSX = Writable(
    "XLSX",
    read,
    gettext_noop("A row for each pair, with its terms, for Excel."),
    "xlsx",
    spreadsheets.XLSX_TYPE,
    write_xlsx,
)
CSV = Writable("CSV", read, gettext_noop("The same rows, as text."), "csv", spreadsheets.CSV_TYPE, write_csv)
