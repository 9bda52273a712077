"""Finding a table's columns: by header in either language, or else by script."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.han import HAN
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.folding import fold
from termbank.formats.languages import LATIN, side_of_tag, side_of_text
from termbank.formats.tables import Row

SAMPLE = 60
MAX_TITLE_ROWS = 20

_NOUN = (
    r"(?:text|sentences?|segment|terms?|name|translation|source|target|original"
    r"|文本|句子?|术语|術語|名称|原文|译文|譯文)"
)
_LANGUAGES: dict[Side, re.Pattern[str]] = {
    "zh": re.compile(
        rf"{_NOUN}?(?:simplified|简体)?(?:chinese|mandarin|zh|cn|中文?|汉语?|漢語)(?:simplified|简体)?{_NOUN}?"
    ),
    "en": re.compile(rf"{_NOUN}?(?:english|en|英[文语語]?){_NOUN}?"),
}
_TAG = re.compile(r"[a-z]{2,3}(?:[-_](?:[a-z]{2}|han[st])){0,2}")
_EITHER_SIDE = re.compile(rf"{_NOUN}{{1,2}}[12ab]?|src|tgt|trg|[源原]语言?|目标语言?")


class NoColumns(InputError):
    """The table has no Chinese or no English column. In a workbook, that may be a sheet of notes."""


@dataclass(frozen=True)
class Layout:
    """`columns` maps "zh", "en" and whichever other roles were found to positions in a row's cells."""

    columns: Mapping[str, int]
    header: Row | None
    titles: list[Row]  # left out, above the header or the first pair
    sample: list[Row]  # the first rows of `rows`
    rows: Iterator[Row]

    def cell(self, row: Row, role: str) -> str:
        return row.cell(self.columns.get(role))


def header_key(text: str) -> str:
    """Headers are compared whatever their case, width, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", fold(text))


def find(
    rows: Iterator[Row], roles: Mapping[str, Collection[str]] | None = None, chosen: Mapping[str, int] | None = None
) -> Layout:
    """`roles` gives the headers of other columns, or more for "zh" and "en". `chosen` overrules what is found."""
    names = {header_key(name): role for role, headers in (roles or {}).items() for name in headers}
    first = list(islice(rows, SAMPLE))
    at = next((at for at, row in enumerate(first[:MAX_TITLE_ROWS]) if _is_header(row, names, first[:at])), None)
    header = None if at is None else first[at]
    start = _count_titles(first) if at is None else at + 1
    columns: dict[str, int] = {}
    for column, cell in enumerate(header.cells if header else ()):
        if role := _role(cell, names):
            columns.setdefault(role, column)
    columns = {role: column for role, column in columns.items() if column not in (chosen or {}).values()}
    columns.update(chosen or {})
    for side in SIDES:
        if side not in columns:
            columns[side] = _by_script(first[start:], side, set(columns.values()))
    if columns["zh"] == columns["en"]:
        raise InputError(_("Chinese and English cannot be the same column"))
    if header is None and _names_columns(first[start:], columns):
        start += 1  # among the titles, which are reported, since it may be a pair after all
    body: Iterator[Row] = chain(first[start:], rows)
    if header:  # tables pasted one below the other repeat it
        body = (row for row in body if row.cells != header.cells)
    return Layout(columns, header, first[: start - bool(header)], first[start:], body)


def _role(cell: str, names: Mapping[str, str]) -> str | None:
    return names.get(header_key(cell[:100])) or side_of_header(cell)


@lru_cache(maxsize=256)
def side_of_header(cell: str) -> Side | None:
    if len(cell) > 60:
        return None
    if _TAG.fullmatch(fold(cell)) and (side := side_of_tag(fold(cell))):
        return side
    parts = [header_key(part) for part in (cell, *re.split(r"[(（/]", cell), HAN.sub("", cell))]
    return next((side for side, pattern in _LANGUAGES.items() if any(map(pattern.fullmatch, parts))), None)


def _is_header(row: Row, names: Mapping[str, str], above: list[Row]) -> bool:
    """One known name is not enough, since 汉语 and "Chinese" also make a pair."""
    found = {_role(cell, names) for cell in row.cells} - {None}
    known = len(found) + sum(bool(_EITHER_SIDE.fullmatch(header_key(cell[:60]))) for cell in row.cells)
    if above and not found >= set(SIDES):  # far down, only an unmistakable header turns the rows above into titles
        return known > 1 and all(_width(title) < _width(row) for title in above)
    return known > 1


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _count_titles(rows: list[Row]) -> int:
    """With no header, a title is a lone first cell with no separator after it, or with an empty row below."""
    lone = next((at for at, row in enumerate(rows) if _width(row) > 1 or not row.cells[0].strip()), 0)
    while lone and len(rows[lone - 1].cells) > 1 and rows[lone].line == rows[lone - 1].line + 1:
        lone -= 1
    return lone


def _by_script(rows: list[Row], side: Side, taken: set[int]) -> int:
    """Counting each value once keeps a column of categories or chapter names from winning."""
    letters = HAN if side == "zh" else LATIN
    amounts: dict[int, int] = {}
    for column in range(min(max((len(row.cells) for row in rows), default=0), 200)):
        text = " ".join({row.cell(column)[:500] for row in rows})
        if column not in taken and side_of_text(text) == side:
            amounts[column] = len(letters.findall(text))
    if not amounts:
        cause = _("no column holds Chinese text") if side == "zh" else _("no column holds English text")
        advice = _("put the two languages in two columns, headed 中文 and English")
        raise NoColumns(f"{cause}; {advice}")
    return max(amounts, key=amounts.__getitem__)


def _names_columns(rows: list[Row], columns: Mapping[str, int]) -> bool:
    """An unknown header shows by being short, and by having both cells in one script, unlike every row below it."""

    def one_script(row: Row) -> bool:
        zh, en = (row.cell(columns[side]) for side in SIDES)
        return zh != en and side_of_text(zh) is not None and side_of_text(zh) == side_of_text(en)

    if len(rows) < 2 or max(map(len, rows[0].cells)) > 20:
        return False
    return one_script(rows[0]) and not any(map(one_script, rows[1:]))
