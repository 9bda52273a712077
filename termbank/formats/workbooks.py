"""The sheets of XLSX, XLS and ODS files."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from typing import IO, NamedTuple, cast

from django.utils.translation import gettext as _
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mcgnn.core.errors import InputError
from termbank.formats import archives, markup
from termbank.formats.limits import MAX_CELLS

Merge = tuple[int, int, int]  # a column, and the first and last row of a cell in it, from 0

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # XLS and DOC, and also any Office file that is encrypted
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Row(NamedTuple):
    """Cells keep their spacing. One that shows an error such as #N/A is empty, and its column is in `errors`."""

    line: int
    cells: list[str]
    errors: tuple[int, ...] = ()

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def is_workbook(file: IO[bytes]) -> bool:
    file.seek(0)
    if file.read(4) == _OLD_OFFICE:
        return True
    return archives.is_zip(file) and ("xl/workbook.xml" in archives.members(file) or _is_ods(file))


def sheets(file: IO[bytes], hidden: bool) -> Iterator[tuple[str, bool, Iterator[Row]]]:
    """Each sheet's name, whether it is hidden, and its rows."""
    book = _open(file)
    for about in book.sheets_metadata:
        is_hidden = about.visible != SheetVisibleEnum.Visible
        if about.typ == SheetTypeEnum.WorkSheet and (hidden or not is_hidden):
            yield about.name, is_hidden, _rows(book, about.name, file)


def _open(file: IO[bytes]) -> CalamineWorkbook:
    with archives.damage_reported():
        try:
            file.seek(0)
            return CalamineWorkbook.from_filelike(file)
        except CalamineError as error:
            if archives.is_zip(file):
                raise
            file.seek(0)
            if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in file.read():
                cause = _("the file is encrypted; ask for a copy without a password or copy protection")
            else:
                cause = _("this is an old Word file, or a damaged workbook; save it as DOCX or XLSX")
            raise InputError(cause) from None


def _is_ods(file: IO[bytes]) -> bool:
    with archives.opened(file, ("mimetype",)) as archive:
        return "mimetype" in archive.namelist() and b"opendocument.spreadsheet" in archive.read("mimetype")


def _rows(book: CalamineWorkbook, name: str, file: IO[bytes]) -> Iterator[Row]:
    with archives.damage_reported():
        sheet, merges = _sheet(book, name, file)
        if sheet.start is None:
            return
        margin = [""] * sheet.start[1]  # rows begin at the first column in use
        starting: dict[int, list[Merge]] = defaultdict(list)
        for merge in merges:
            starting[merge[1]].append(merge)
        reaching: dict[int, tuple[int, object]] = {}  # by column: the last row that a value fills
        for at, found in enumerate(sheet.iter_rows(preserve_errors=True)):
            values: list[object] = [*margin, *cast(list[object], found)]
            for column, (last, value) in reaching.items():
                if at <= last:
                    values[column] = value
            reaching.update({c: (last, values[c]) for c, _first, last in starting.get(at, ()) if c < len(values)})
            errors = tuple(column for column, value in enumerate(values) if isinstance(value, CellError))
            yield Row(at + 1, list(map(_text, values)), errors)


def _sheet(book: CalamineWorkbook, name: str, file: IO[bytes]) -> tuple[CalamineSheet, list[Merge]]:
    too_large = InputError(
        _("the sheet “%(name)s” spreads over more than %(limit)d cells; delete what lies far from the table")
        % {"name": name, "limit": MAX_CELLS}
    )
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [(first[1], first[0], last[0]) for first, last in sheet.merged_cell_ranges]
    except MergedCellsNotSupported:
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), list(_ods_merges(file, name))
    except CalamineError as error:
        raise too_large if "limit exceeded" in str(error) else error from None
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
        raise too_large
    return sheet, merges


def _ods_merges(file: IO[bytes], name: str) -> Iterator[Merge]:
    with archives.opened(file, ()) as archive, archive.open("content.xml") as content:
        at = 0
        for row in markup.elements(content, {"table-row"}):
            if next(row.iterancestors(f"{_ODF}table")).get(f"{_ODF}name") == name:
                column = 0
                for cell in row:
                    if (down := int(cell.get(f"{_ODF}number-rows-spanned", 1))) > 1:
                        yield column, at, at + down - 1
                    column += int(cell.get(f"{_ODF}number-columns-repeated", 1))
                at += int(row.get(f"{_ODF}number-rows-repeated", 1))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if isinstance(value, CellError) else str(value)
