"""The rows of CSV, TSV and XLSX files."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime, time
from itertools import islice
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from termbank.formats import archives, decoding, spreadsheets
from termbank.formats.limits import MAX_RECORD

SEPARATORS = "\t,;|"

_DECLARED = re.compile(r'"?sep=([\t,;|])"?\s*', re.IGNORECASE)
_QUOTED_ROW = re.compile(r'"[^"]*"([\t,;|])"[^"]*"(?:\1"[^"]*")*\s*')  # such as the header of Termbank's own CSV

csv.field_size_limit(MAX_RECORD)
warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read


class Row(NamedTuple):
    """Cells keep their spacing."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    """`name` is a sheet's, and empty for a text file. Empty rows are left out."""

    name: str
    rows: Iterator[Row]


def read(file: IO[bytes]) -> Iterator[Table]:
    """The one table of a text file, or each visible sheet of a workbook. The content tells which it is."""
    if archives.is_zip(file):
        yield from _sheets(file)
    else:
        yield Table("", _filled(_text_rows(file)))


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
    return (row for row in rows if any(map(str.strip, row.cells)))


def _text_rows(file: IO[bytes]) -> Iterator[Row]:
    separator = separator_of(file) or "\t"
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
                yield Row(line, [spreadsheets.from_csv_cell(cell) for cell in cells])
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


def _sheets(file: IO[bytes]) -> Iterator[Table]:
    from openpyxl import load_workbook  # 25 MB, which a process that meets no workbook does without

    if "xl/workbook.xml" not in archives.members(file):
        raise InputError(_("this is not an XLSX workbook; save it as XLSX or CSV"))
    with archives.damage_reported():
        sheets = load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
    for sheet in sheets:
        if sheet.sheet_state == "visible":
            yield Table(sheet.title, _filled(_sheet_rows(sheet)))


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows
    with archives.damage_reported():
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line > spreadsheets.MAX_ROWS:
                raise InputError(_("the sheet has more rows than XLSX allows"))
            if any(cell.data_type == "e" and cell.value == "#NAME?" for cell in cells):
                cause = _("a cell shows #NAME? because it was taken for a formula; type an apostrophe before its text")
                raise InputError(cause, line=line)
            yield Row(line, [_text(cell.value) for cell in cells])


def _text(value: object) -> str:
    if isinstance(value, str):
        return spreadsheets.from_xlsx_cell(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
