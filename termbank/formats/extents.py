"""How far each sheet of a workbook reaches, found without loading it.

The workbook library makes room for every cell between the first and the last, so one stray cell can take gigabytes.
"""

import posixpath
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import IO

from termbank.formats import archives, markup

Merge = tuple[int, int, int]  # a column, and the first and last row of a cell in it, from 0

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# A cell that only has a style, as whole rows and columns often do, closes at once.
_FILLED = re.compile(rb"""<(?:\w{1,20}:)?c\s[^<>]{0,200}?\br=["']([A-Z]{1,3})(\d{1,9})[^<>]{0,200}+(?<!/)>(?!</)""")
_OVERLAP = 500  # bytes, which hold any such tag


@dataclass
class Extent:
    rows: int = 0
    columns: int = 0
    merges: list[Merge] = field(default_factory=list)  # of ODS, for which the library has none


def of_xlsx(file: IO[bytes], name: str) -> Extent:
    extent = Extent()
    with archives.opened(file, ("workbook.xml", "workbook.xml.rels")) as archive:
        for path in _paths(archive, name):
            with archive.open(path) as sheet:
                tail = b""
                for block in iter(partial(sheet.read, 1 << 20), b""):
                    if cells := _FILLED.findall(tail + block):
                        columns, rows = map(set, zip(*cells, strict=True))
                        extent.rows = max(extent.rows, *map(int, rows))
                        extent.columns = max(extent.columns, *map(_column_number, columns))
                    tail = block[-_OVERLAP:]
    return extent


def of_ods(file: IO[bytes]) -> dict[str, Extent]:
    """By the sheet's name."""
    extents: dict[str, Extent] = defaultdict(Extent)
    passed: dict[str, int] = defaultdict(int)
    with archives.opened(file, ()) as archive, archive.open("content.xml") as content:
        for row in markup.elements(content, {"table-row"}):
            name = next(row.iterancestors(f"{_ODF}table")).get(f"{_ODF}name", "")
            extent, at, column = extents[name], passed[name], 0
            passed[name] += int(row.get(f"{_ODF}number-rows-repeated", 1))
            for cell in row:
                if (down := int(cell.get(f"{_ODF}number-rows-spanned", 1))) > 1:
                    extent.merges.append((column, at, at + down - 1))
                column += int(cell.get(f"{_ODF}number-columns-repeated", 1))
                if any(str(key).endswith(("value-type", "formula")) for key in cell.attrib):
                    extent.rows, extent.columns = passed[name], max(extent.columns, column)
    return extents


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)


def _paths(archive: zipfile.ZipFile, name: str) -> list[str]:
    """Of the member that holds the sheet. Its name may be in other letter case than the workbook says."""
    members = {path.lower(): path for path in archive.namelist()}
    book, links = (
        markup.parse(archive.read(members[part])) for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    sheets = (sheet for sheet in book.iter("{*}sheet") if sheet.get("name") == name)
    ids = {value for sheet in sheets for key, value in sheet.attrib.items() if str(key).endswith("}id")}
    targets = (posixpath.join("/xl", link.get("Target", "")) for link in links if link.get("Id") in ids)
    return [members[path] for target in targets if (path := posixpath.normpath(target)[1:].lower()) in members]
