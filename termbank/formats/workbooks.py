"""The sheets of XLSX, XLS and ODS files."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from typing import IO, NamedTuple, cast

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from mcgnn.core.errors import InputError
from termbank.formats import archives, extents
from termbank.formats.extents import Extent, Merge
from termbank.formats.limits import MAX_CELLS

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # XLS and DOC, and also any Office file that is encrypted
_ODF_MANIFEST = "META-INF/manifest.xml"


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
    ods = extents.of_ods(file) if archives.is_zip(file) and _is_ods(file) else None
    for name, extent in (ods or {}).items():  # its sheets are all loaded as it opens
        _check(name, extent)
    book = _open(file)
    for about in book.sheets_metadata:
        is_hidden = about.visible != SheetVisibleEnum.Visible
        if about.typ == SheetTypeEnum.WorkSheet and (hidden or not is_hidden):
            yield about.name, is_hidden, _rows(book, about.name, file, None if ods is None else ods[about.name])


def _open(file: IO[bytes]) -> CalamineWorkbook:
    with archives.damage_reported():
        try:
            file.seek(0)
            return CalamineWorkbook.from_filelike(file)
        except CalamineError:
            if archives.is_zip(file):
                raise
            file.seek(0)
            if "EncryptedPackage".encode("utf-16-le") in file.read():
                raise archives.encrypted() from None
            cause = _("this is an old Word file, or a damaged or locked workbook; save it as DOCX or XLSX")
            raise InputError(cause) from None


def _is_ods(file: IO[bytes]) -> bool:
    with archives.opened(file, ("mimetype", "manifest.xml")) as archive:
        names = archive.namelist()
        if _ODF_MANIFEST in names and b":encryption-data" in archive.read(_ODF_MANIFEST):
            raise archives.encrypted()
        return "mimetype" in names and b"opendocument.spreadsheet" in archive.read("mimetype")


def _rows(book: CalamineWorkbook, name: str, file: IO[bytes], ods: Extent | None) -> Iterator[Row]:
    with archives.damage_reported():
        if not ods and archives.is_zip(file):
            _check(name, extents.of_xlsx(file, name))
        sheet = book.get_sheet_by_name(name, load_merged_cells=not ods)
        if sheet.start is None or sheet.end is None:
            return
        _check(name, Extent(sheet.end[0] + 1, sheet.end[1] + 1))
        merges = ods.merges if ods else [(first[1], first[0], last[0]) for first, last in sheet.merged_cell_ranges]
        margin = [""] * sheet.start[1]  # rows begin at the first column in use
        starting: dict[int, list[Merge]] = defaultdict(list)
        for merge in merges:
            starting[merge[1]].append(merge)
        reaching: dict[int, tuple[int, object]] = {}  # by column: the last row that a value fills
        for at, found in enumerate(cast(Iterator[list[object]], sheet.iter_rows(preserve_errors=True))):
            if found.count("") == len(found) and not any(at <= last for last, _value in reaching.values()):
                continue  # cheaply, since a stray cell may lie a million rows down
            values: list[object] = [*margin, *found]
            for column, (last, value) in reaching.items():
                if at <= last:
                    values[column] = value
            reaching.update({c: (last, values[c]) for c, _first, last in starting.get(at, ()) if c < len(values)})
            errors = tuple(column for column, value in enumerate(values) if isinstance(value, CellError))
            yield Row(at + 1, list(map(_text, values)), errors)


def _check(name: str, extent: Extent) -> None:
    if extent.rows * extent.columns > MAX_CELLS:
        cause = _("the sheet “%(name)s” spreads over more than %(limit)d cells; delete what lies far from the table")
        raise InputError(cause % {"name": name, "limit": MAX_CELLS})


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if isinstance(value, CellError) else str(value)
