"""Lists with a pair a line, parted by whatever their author typed: 音位，phoneme or "- phoneme (音位)"."""

import re
from collections.abc import Sequence
from itertools import islice

from mcgnn.core.han import HAN
from termbank.formats.tables import Row
from termbank.formats.terms import looks

MAX_LINE = 2000
MAX_CUTS = 30  # that are tried in one line, for each kind of separator

_BULLET = re.compile(r"^\s*(?:[-*+]\s+|[•·●▪]\s*|\d+(?:[、．)）]|\.(?!\d)|\t)\s*|[(（\[]\d+[)）\]]\s*)")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+?)\1")
_HEADING = re.compile(r"#+\s")
_COLON = re.compile(r"：|:\s|\t")
_BRACKETS = re.compile(r"([^(（]+)[(（](.+)[)）]")
_SURE = [re.compile(pattern) for pattern in (r"\t", r"=>|->|→|↔|——|\s[-–—=]+\s|[：＝]|:\s", "，")]
_UNSURE = [re.compile(pattern) for pattern in (r"[,;；:=|—/]", r"\s{2,}|\u3000", r"\s")]  # also inside a term
_NEW_SCRIPT = re.compile(rf"(?<={HAN.pattern})-?(?=[A-Za-z]{{3}})|(?<=[a-z]{{3}})-?(?={HAN.pattern})")
_WORD = re.compile("[A-Za-z0-9]+")


def is_list(rows: Sequence[Row]) -> bool:
    """Whether rows that were cut as a table still have both languages in one cell, or begin with a bullet."""
    sample = [row for row in rows[:: len(rows) // 200 + 1] if not _HEADING.match(row.cell(0))]
    cells = [[cell for cell in row.cells if cell.strip()] or [""] for row in sample]
    in_two = [row for row in cells if _has_two_terms(row)]
    in_one = [cell for row in cells if not _has_two_terms(row) for cell in row[:2] if len(_cells(cell)) > 1]
    if len(in_one) > len(in_two):
        return len(in_one) * 3 >= len(sample)
    has_bullets = sum(bool(_BULLET.match(row[0]) and _BULLET.sub("", row[0])) for row in in_two) * 2 > len(in_two)
    has_both_commas = any("，" in cell for cell in in_one)
    return (has_bullets or has_both_commas) and all(len(row) == 2 for row in in_two)


def _has_two_terms(cells: list[str]) -> bool:
    """A Chinese term may hold a name or a symbol, but hardly an ordinary English word."""
    is_chinese = (HAN.search(cell) and not re.search("(?<![A-Za-z])[a-z]{3}", cell) for cell in cells)
    return any(map(looks.is_latin, cells)) and any(is_chinese)


def parted(row: Row) -> Row:
    """The Chinese term, the English term and a definition; or, if the line is no pair, the line alone."""
    line = "\t".join(filter(None, map(str.strip, row.cells)))
    return Row(row.line, _cells(line))


def _cells(line: str) -> list[str]:
    if len(line) > MAX_LINE or _HEADING.match(line):
        return [line]
    text = _EMPHASIS.sub(r"\2", _BULLET.sub("", line)).strip()
    for colon in islice(_COLON.finditer(text), 3):
        if pair := _pair(text[: colon.start()].strip()):
            return [*pair, text[colon.end() :].strip()]
    return _pair(text) or [line]


def _pair(text: str) -> list[str]:
    """The Chinese term and the English, at the cut that leaves the least English with the Chinese."""
    for separator in _SURE:
        if pairs := _cuts(text, separator):
            return min(pairs, key=_stray_words)
    bracketed = [pair] if (found := _BRACKETS.fullmatch(text)) and (pair := _ordered(found[1], found[2])) else []
    groups = enumerate([bracketed, *(_cuts(text, separator) for separator in _UNSURE)])
    ranked = [(_stray_words(pair), rank, -len(pair[0]), pair) for rank, pairs in groups for pair in pairs]
    return min(ranked)[-1] if ranked else min(_cuts(text, _NEW_SCRIPT), key=_stray_words, default=[])


def _cuts(text: str, separator: re.Pattern[str]) -> list[list[str]]:
    places = islice(separator.finditer(text), MAX_CUTS)
    return [pair for found in places if (pair := _ordered(text[: found.start()], text[found.end() :]))]


def _ordered(left: str, right: str) -> list[str]:
    for zh, en in ((left.strip(), right.strip()), (right.strip(), left.strip())):
        if looks.is_latin(en) and HAN.search(zh) and looks.is_term(zh, "zh") and looks.is_term(en, "en"):
            is_whole = all(len(re.findall("[(（]", one)) == len(re.findall("[)）]", one)) for one in (zh, en))
            return [zh, en] if is_whole else []
    return []


def _stray_words(pair: list[str]) -> int:
    """A symbol that the English term has too belongs to the Chinese: X-bar theory, X 杠理论."""
    symbols = {word for word in _WORD.findall(pair[1]) if not word[1:].islower() or not word.isalpha()}
    return sum(word not in symbols and not word.isdigit() for word in _WORD.findall(pair[0]))
