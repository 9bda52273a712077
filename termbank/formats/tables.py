"""The rows of separated text, of workbooks, and of the tables in documents."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from termbank.formats import books, decoding, spreadsheets, workbooks
from termbank.formats.books.blocks import Grid
from termbank.formats.limits import MAX_RECORD
from termbank.formats.notes import Notes
from termbank.formats.workbooks import Row

__all__ = ["Row", "Table", "is_document", "read", "separator_of"]

SEPARATORS = "\t,;|"

_DECLARED = re.compile(r'"?sep=([\t,;|])"?\s*', re.IGNORECASE)
_QUOTED_ROW = re.compile(r'"[^"]*"([\t,;|])"[^"]*"(?:\1"[^"]*")*\s*')  # such as the header of Termbank's own CSV

csv.field_size_limit(MAX_RECORD)


class Table(NamedTuple):
    """`name` is a sheet's, "Table 2" in a document, and empty for separated text. Empty rows are left out."""

    name: str
    rows: Iterator[Row]
    separator: str = ""  # of separated text
    hidden: bool = False


def read(file: IO[bytes], *, hidden: bool = False, notes: Notes | None = None) -> Iterator[Table]:
    """The sheets of a workbook, the tables of a document, or the one table of separated text, as the content shows.

    A cell that is merged downwards is repeated in each row. One that is merged across stays in its first column.
    `notes` takes what is not read of a document.
    """
    if workbooks.is_workbook(file):
        for name, is_hidden, rows in workbooks.sheets(file, hidden):
            yield Table(name, _filled(rows), hidden=is_hidden)
    elif is_document(file):
        yield from _document_tables(file, notes or Notes())
    else:
        separator = separator_of(file) or "\t"
        yield Table("", _filled(_text_rows(file, separator)), separator)


def is_document(file: IO[bytes]) -> bool:
    """Whether it has paragraphs around its tables: DOCX, EPUB, HTML, or Markdown with a table."""
    return not workbooks.is_workbook(file) and books.format_of("", file) != books.TEXT


def separator_of(file: IO[bytes]) -> str | None:
    """The character that cuts the first rows into the same number of cells most often."""
    with closing(decoding.lines(file)) as lines:
        sample = [line[:100_000] for line in islice(lines, 200) if line.strip()]
    if sample and (declared := _DECLARED.fullmatch(sample[0]) or _QUOTED_ROW.fullmatch(sample[0])):
        return declared[1]
    if sum("\t" in line.strip() for line in sample) * 2 > len(sample) and not _quoted_throughout(sample):
        return "\t"  # sentences are full of commas, but hold no tabs
    evenness = {separator: _evenness(sample, separator) for separator in SEPARATORS}
    best = max(evenness, key=evenness.__getitem__)
    return best if evenness[best][0] else None


def _quoted_throughout(sample: list[str]) -> bool:
    return all(line.startswith('"') for line in sample) and not any('"\t' in line for line in sample)


def _evenness(sample: list[str], separator: str) -> tuple[int, int]:
    """Ties go to the separator that is not followed by a space, as punctuation is."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(sample, delimiter=separator, skipinitialspace=True):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0), -sum(line.count(f"{separator} ") for line in sample)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row.errors or any(map(str.strip, row.cells)))


def _text_rows(file: IO[bytes], separator: str) -> Iterator[Row]:
    reader = csv.reader(
        decoding.lines(file),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if separator == "\t" and _quotes_are_text(file) else csv.QUOTE_MINIMAL,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if line > 1 or not _DECLARED.fullmatch(separator.join(cells)):
                yield _row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        cause = _('a quoted cell is not closed, or has a " in it that is not doubled; is the file cut short?')
        raise InputError(cause, line=line) from None


def _quotes_are_text(file: IO[bytes]) -> bool:
    """Spreadsheets quote the cells of tab-separated files; people and scripts do not, and leave quotations open."""
    with closing(decoding.lines(file)) as lines:
        try:
            rows = csv.reader(lines, delimiter="\t", strict=True)
            return any("\t" in cell and ("\n" in cell or "\r" in cell) for cells in rows for cell in cells)
        except csv.Error:
            return True


def _row(line: int, cells: list[str]) -> Row:
    """Excel saves the errors that cells show into CSV as they look."""
    errors = tuple(at for at, cell in enumerate(cells) if cell in spreadsheets.ERRORS)
    return Row(
        line, ["" if at in errors else spreadsheets.from_csv_cell(cell) for at, cell in enumerate(cells)], errors
    )


def _document_tables(file: IO[bytes], notes: Notes) -> Iterator[Table]:
    number = 0
    for block in books.blocks_of("", file, notes):
        if isinstance(block, Grid):
            number += 1
            yield Table(_("Table %(number)d") % {"number": number}, _filled(_grid_rows(block)))
        elif block.text.strip():
            notes.add(_("Paragraphs outside the tables left out"), block.text.strip()[:20])


def _grid_rows(grid: Grid) -> Iterator[Row]:
    above = Row(0, [])
    for line, cells in zip(grid.lines, grid.rows, strict=True):
        texts = [
            above.cell(at) if cell is None else "\n".join(each.text for each in cell if each.text)
            for at, cell in enumerate(cells)
        ]
        yield (above := Row(line, texts))
