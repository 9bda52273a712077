"""Writing CSV and XLSX in which every cell stays text: -ing, +voice and =了 are terms, not formulas."""

import codecs
import csv
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import IO, Any

from django.utils.translation import gettext as _
from lxml import etree

from mcgnn.core.errors import UserError

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_ROWS = 1_048_576
MAX_CELL = 32_767

Value = str | int | float | None

ERRORS = frozenset({"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"})

_FORMULA = re.compile(rf"'*(?:[-=+@\t\r\n－＝＋＠]|(?:{'|'.join(map(re.escape, sorted(ERRORS)))})\Z)")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


@dataclass(frozen=True)
class Sheet:
    """`widths` are in characters, by header; text in those columns wraps."""

    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Value]]
    widths: Mapping[str, int] | None = None


def write_csv(out: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    out.write(codecs.BOM_UTF8)  # without it, Excel assumes the system's code page
    writer = csv.writer(codecs.getwriter("utf-8")(out), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def write_xlsx(out: IO[bytes], sheets: Iterable[Sheet]) -> None:
    """Rows that do not fit a sheet go on in another."""
    book = _openpyxl().Workbook(write_only=True)
    try:
        _fill(book, sheets)
        # Not book.save, which on a full disk leaves its archive open, to fail again as the program ends.
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            import_module("openpyxl.writer.excel").ExcelWriter(book, archive).write_data()
    except etree.SerialisationError as error:  # from the sheets' temporary files
        raise OSError(_("The workbook could not be written. The disk may be full.")) from error
    finally:
        for page in book.worksheets:
            with suppress(Exception):  # it is closed already, or has just failed
                page.close()


def _fill(book: Any, sheets: Iterable[Sheet]) -> None:
    wrapped = _openpyxl().styles.Alignment(wrap_text=True, vertical="top")
    for sheet in sheets:
        page = _page(book, sheet)
        wide = {at for at, name in enumerate(sheet.header) if name in (sheet.widths or {})}
        for count, row in enumerate(sheet.rows):
            if count and not count % (MAX_ROWS - 1):
                page = _page(book, sheet)
            cells = [_cell(page, value) for value in row]
            for at in wide:
                cells[at].alignment = wrapped
            page.append(cells)


def from_csv_cell(text: str) -> str:
    """Take off the apostrophe that `write_csv` put on."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _guarded(value: Value) -> Value:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


@cache
def _openpyxl() -> Any:
    """25 MB, which a process that writes no workbook does without."""
    return import_module("openpyxl")


def _page(book: Any, sheet: Sheet) -> Any:
    page = book.create_sheet(re.sub(r"[\\*?:/\[\]]", " ", sheet.title)[:28])
    page.freeze_panes = "A2"
    header = [_cell(page, name) for name in sheet.header]
    for number, (name, cell) in enumerate(zip(sheet.header, header, strict=True), 1):
        page.column_dimensions[_openpyxl().utils.get_column_letter(number)].width = (sheet.widths or {}).get(name, 16)
        cell.font = _openpyxl().styles.Font(bold=True)
    page.append(header)
    return page


def _cell(page: Any, value: Value) -> Any:
    if not isinstance(value, str) or not value:
        return _openpyxl().cell.WriteOnlyCell(page, None if value == "" else value)
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > MAX_CELL:
        cause = _("A cell of XLSX holds %(limit)d characters, and “%(text)s…” is longer. Choose CSV instead.")
        raise UserError(cause % {"limit": MAX_CELL, "text": value[:30]})
    cell = _openpyxl().cell.WriteOnlyCell(page, text)
    cell.data_type = "s"
    if _FORMULA.match(text):
        cell.quotePrefix = True  # so that it also stays text when someone edits it
    return cell
