"""Reads one-language files with a token and its BIO, BMES or BIOES tag on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcgnn.core.errors import InputError
from mcgnn.core.han import HAN
from mcgnn.core.pairs import Pair, Side, Span
from mcgnn.core.validation import validate

_TAG = re.compile(r"O|([BIMES])[-_](\S+)", re.IGNORECASE)
_HEADER = re.compile(r"\S+\s+(label|tag|标签)", re.IGNORECASE)


class _Row(NamedTuple):
    line: int
    token: str
    prefix: str
    category: str


def read(lines: Iterable[str]) -> Iterator[Pair]:
    """Each sentence as a pair with one empty side: Chinese if a quarter of the file's tokens are, else English.

    The tag is the last column. The token is the first, or the second where the first numbers the tokens.
    """
    sentences = list(_sentences(lines))
    chinese = [bool(HAN.search(row.token)) for rows in sentences for row in rows]
    side: Side = "zh" if 4 * sum(chinese) >= len(chinese) else "en"
    for rows in sentences:
        pair = _pair(rows, side)
        validate(pair)
        yield pair


def _sentences(lines: Iterable[str]) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    for number, raw in enumerate(lines, 1):
        line = raw.strip(" \t\r\n")
        cells = re.split(" *\t[ \t]*" if "\t" in line else " +", line)
        if len(cells) > 1 and (tag := _TAG.fullmatch(cells[-1])) and (cells[0] != "#" or len(cells) == 2 or rows):
            numbered = len(cells) > 2 and cells[0] == str(len(rows) + 1) and (not rows or rows[0].token != "1")
            if cells[0] != "-DOCSTART-":
                rows.append(_Row(number, cells[numbered], (tag[1] or "O").upper(), tag[2] or ""))
        elif not line:
            if rows:
                yield rows
            rows = []
        elif line == "O":
            rows.append(_Row(number, " ", "O", ""))
        elif not line.startswith("#") and not (number == 1 and _HEADER.fullmatch(line)):
            raise InputError("expected a token and its tag (O, or B-, I-, M-, E- or S- and a category)", line=number)
    if rows:
        yield rows


def _pair(rows: Sequence[_Row], side: Side) -> Pair:
    """A tag that continues nothing starts a span, as in the IOB1 files of CoNLL."""
    text = ""
    runs: list[tuple[int, int, str]] = []
    open_category = ""
    for row in rows:
        if text and (side == "en" or ((text[-1] + row.token[0]).isascii() and len(row.token) > 1)):
            text += " "
        start, text = len(text), text + row.token
        if row.prefix in "IME" and row.category == open_category:
            runs[-1] = (runs[-1][0], len(text), row.category)
        elif row.prefix != "O":
            runs.append((start, len(text), row.category))
        open_category = row.category if row.prefix in "BIM" else ""
    spans = tuple(Span(side, start, end, text[start:end], category) for start, end, category in runs)
    return Pair(text if side == "zh" else "", text if side == "en" else "", spans, line=rows[0].line)
