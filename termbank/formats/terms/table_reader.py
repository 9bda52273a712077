"""Glossaries as tables and lists: which sheets and rows hold concepts, and what is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES
from termbank.formats import books, decoding, tables
from termbank.formats.tables import Row
from termbank.formats.terms import headers, layout, lines, looks, roles, rows
from termbank.formats.terms.entries import EVERY_SHEET, MAX_ENTRIES, Entry, Reading, Sheet, place, too_many
from termbank.formats.terms.layout import Layout

MAX_SHEETS = 1000

_NOT_TERMS = re.compile(r"修[订訂改]|版本|[说說]明|read ?me|revision|change ?log|changes|history|instruction", re.I)


@dataclass(frozen=True)
class _Table:
    name: str
    layout: Layout
    separator: str = ""
    hidden: bool = False
    guessed: frozenset[int] = frozenset()  # the lines of a list that do not show where one term ends

    def place(self, row: Row) -> str:
        """With a word of the row, by which people know it sooner than by its number."""
        terms = (cell for role, cell in zip(self.layout.roles, row.cells, strict=False) if role in SIDES)
        word = next(filter(None, (" ".join(cell[:20].split()) for cell in (*terms, *row.cells))), "")
        return f"{place(self.name, row.line)} {word}".strip()

    @cached_property
    def usual_width(self) -> int | None:
        """The number of cells that most rows of separated text have, if most have the same."""
        header = [self.layout.header] if self.layout.header else []
        widths = Counter(len(row.cells) for row in (*header, *self.layout.rows))
        width, count = max(widths.items(), key=lambda one: (one[1], -one[0]), default=(0, 0))
        return width if count * 3 >= widths.total() * 2 else None


def read(file: IO[bytes], reading: Reading) -> Iterator[Entry]:
    found = list(_tables(file, reading))
    causes = [_why_left_out(table, found, reading) for table in found]
    for table, cause in zip(found, causes, strict=True):
        shape = table.layout
        has_header = shape.header is not None
        reading.sheets.append(
            Sheet(table.name, not cause, has_header, len(shape.rows), shape.columns, cause or shape.problem)
        )
    _check_choices(reading)
    used = [table for table, cause in zip(found, causes, strict=True) if not cause]
    for table in used or [one for one in found if not one.layout.has_terms][:1]:
        if table.layout.problem:
            advice = _("Choose each column's role in the preview, or with --column 1=zh --column 2=en.")
            raise InputError(f"{table.name}{': ' * bool(table.name)}{table.layout.problem}. {advice}")
    for table, cause in zip(found, causes, strict=True):
        if cause:
            remark = _("Rows of “%(sheet)s”, which is left out (%(cause)s)") % {"sheet": table.name, "cause": cause}
            reading.left_out.counts[remark] = len(table.layout.titles) + len(table.layout.rows)
        else:
            yield from _entries(table, reading)


def _tables(file: IO[bytes], reading: Reading) -> Iterator[_Table]:
    """Every table is held whole, since the choice of sheets depends on all of them."""
    count = 0

    def counted(found: Iterable[Row]) -> Iterator[Row]:
        nonlocal count
        for row in found:
            if not (count := count + 1) % 1000:
                reading.progress(gettext_noop("Reading"), count, 0)
            if count > MAX_ENTRIES + headers.MAX_TITLE_ROWS:
                raise too_many()
            if "\0" in "".join(row.cells):
                raise InputError(_("a cell contains U+0000"), line=row.line)
            yield row

    has_terms, name = False, None
    for number, table in enumerate(tables.read(file, hidden=True)):
        if number == MAX_SHEETS:
            raise InputError(_("the file has more than %(limit)d tables; split it") % {"limit": MAX_SHEETS})
        name, separator, found = table.name, table.separator, list(counted(table.rows))
        if is_list := lines.is_list(found):
            found, separator = _lines(file) if separator else found, ""
        if found:
            yield (one := _table(name, found, reading, separator, hidden=table.hidden, is_list=is_list))
            has_terms = has_terms or one.layout.has_terms
    if not has_terms and tables.is_document(file):
        found = list(counted(Row(at, [one.text]) for at, one in enumerate(books.read("", file), 1)))
        if lines.is_list(found):
            yield _table(_("Text"), found, reading, is_list=True)
        elif name is None:
            raise InputError(_("the document has no table, and no list with a pair of terms on each line"))


def _lines(file: IO[bytes]) -> list[Row]:
    """Lines as they are, but for tabs, which never belong to a term."""
    numbered = enumerate(decoding.lines(file), 1)
    return [Row(at, line.strip().split("\t")) for at, line in numbered if line.strip()]


def _table(
    name: str, found: list[Row], reading: Reading, separator: str = "", *, hidden: bool = False, is_list: bool
) -> _Table:
    choices = reading.choices
    chosen = {**choices.columns.get(EVERY_SHEET, {}), **choices.columns.get(name, {})}
    guessed: frozenset[int] = frozenset()
    if is_list:
        found, guessed = lines.parted(found)
        chosen = {"1": "zh", "2": "en", "3": "definition"} | chosen
    shape = layout.find(
        found,
        reading.is_category,
        has_header=choices.headers.get(name, choices.headers.get(EVERY_SHEET)),
        chosen=chosen,
        is_tabbed=separator == "\t",
    )
    return _Table(name, shape, separator, hidden, guessed)


def _why_left_out(table: _Table, every: Sequence[_Table], reading: Reading) -> str:
    """Beside a sheet with a header, one without is taken only if it has the same columns."""
    chosen = reading.choices.sheets.get(table.name, reading.choices.sheets.get(EVERY_SHEET))
    if chosen is not None:
        return "" if chosen else _("not chosen")
    if table.hidden:
        return _("hidden")
    if not table.layout.has_terms:
        return table.layout.problem
    others = [one for one in every if one.layout.has_terms and not one.hidden and not _NOT_TERMS.search(one.name)]
    if others and _NOT_TERMS.search(table.name):
        return _("its name says that it holds notes")
    headed = [_outline(one.layout) for one in others if one.layout.header]
    if headed and not table.layout.header and _outline(table.layout) not in headed:
        return _("unlike the others, it has no header")
    return ""


def _outline(shape: Layout) -> list[str]:
    return [column.role if column.role in SIDES else "" for column in shape.columns if column.examples]


def _check_choices(reading: Reading) -> None:
    choices, names = reading.choices, [sheet.name for sheet in reading.sheets]
    for name in {*choices.sheets, *choices.headers, *choices.columns} - {EVERY_SHEET, *names}:
        cause = _("the file has no sheet “%(name)s”; it has: %(names)s")
        raise InputError(cause % {"name": name, "names": ", ".join(filter(None, names)) or "-"})


def _entries(table: _Table, reading: Reading) -> Iterator[Entry]:
    shape = table.layout
    for column in shape.columns:
        if column.role == roles.NONE and column.examples:
            name = column.header or _("column %(number)d") % {"number": column.number}
            reading.notes.add(_("Columns that are left out"), f"{table.name} {name}".strip())
    for row in shape.titles:
        reading.left_out.add(_("Titles and comments that are left out"), table.place(row))
    for count, row in enumerate(shape.rows):
        if not count % 1000:
            reading.progress(gettext_noop("Checking"), count, len(shape.rows))
        if not shape.is_own and row.cell(0).startswith("# "):
            reading.left_out.add(_("Titles and comments that are left out"), table.place(row))
        elif _repeats_header(row, shape):
            reading.left_out.add(_("Repeated headers that are left out"), table.place(row))
        elif table.separator in (",", ";") and _is_cut(row, table):
            cause = _("the row has a cell too many; put a text that holds “%(mark)s” in quotation marks")
            reading.skip(cause % {"mark": table.separator}, table.place(row))
        else:
            try:
                yield rows.entry(row, shape, table.name, reading, is_cut_by_guess=row.line in table.guessed)
            except InputError as error:
                reading.skip(error.cause, table.place(row))


def _repeats_header(row: Row, shape: Layout) -> bool:
    """As tables do that were pasted one below the other."""
    if shape.header and row.cells == shape.header.cells:
        return True
    zh, en = (row.cell(shape.roles.index(side)).strip() for side in SIDES)
    names = {roles.named_by(zh), roles.named_by(en)} if len(zh) < 20 and not shape.is_own else set()
    return names == set(SIDES) or (zh == en and names == {roles.ORIGINAL})  # "Term" under each language


def _is_cut(row: Row, table: _Table) -> bool:
    """Whether a separator that belongs to a text has pushed the rest of the row to the right."""
    shape, cells = table.layout, [cell.strip() for cell in row.cells]
    zh, en = (shape.roles.index(side) for side in SIDES)
    width = len(shape.header.cells) if shape.header else table.usual_width
    is_long = width is not None and len(cells) > width
    if shape.is_own:
        return any(cells[width:])
    if en < zh and looks.is_latin(row.cell(zh)) and looks.is_latin(row.cell(en)) and row.cell(zh) != row.cell(en):
        return any(looks.termhood(cell, "zh") == 1 for cell in cells[zh + 1 : zh + 3]) and (
            is_long or row.cell(zh).islower()
        )
    if zh < en and looks.script(row.cell(zh)) == looks.script(row.cell(en)) == "zh":
        return any(map(looks.is_latin, cells[en + 1 :]))
    if width is None or not is_long or width != (table.usual_width or width):
        return False
    if any(cells[width:]):  # straight after a term, text in the other script is a remark
        return width - 1 not in (zh, en) or looks.script(cells[width]) == looks.script(cells[width - 1])
    return (
        table.usual_width is not None and en + 1 < width and looks.is_latin(cells[en + 1]) and cells[en + 1].islower()
    )
