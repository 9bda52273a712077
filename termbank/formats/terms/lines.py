"""Lists with a pair a line, parted by whatever their author typed: 音位，phoneme or "- phoneme (音位)"."""

import re
from collections.abc import Sequence

from termbank.formats.languages import HAN
from termbank.formats.tables import Row
from termbank.formats.terms import looks

MAX_LINE = 2000

_BULLET = re.compile(r"^\s*(?:[-*+]\s+|[•·●▪]\s*|\d+(?:[、．)）]|\.(?!\d)|\t)\s*|[(（\[]\d+[)）\]]\s*)")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+?)\1")
_HEADING = re.compile(r"#+\s")
_COLON = re.compile(r"：|:\s")
_BRACKETS = re.compile(r"([^(（]+)[(（](.+)[)）]")
# The surest first. The last two stand for the place where the script changes.
_SEPARATORS = [
    re.compile(pattern)
    for pattern in (
        r"\t",
        r"\s*(?:=>|->|→|↔|——|\s[-–—=/|]+\s|[：:＝])\s*",
        r"\s*[，,;；=|—/]\s*",
        r"\s{2,}|\u3000",
        r"\s",
        r"(?<=[\u3400-\u9fff])-?(?=[A-Za-z]{3})|(?<=[a-z]{3})-?(?=[\u3400-\u9fff])",
    )
]


def is_list(rows: Sequence[Row]) -> bool:
    """Whether rows that were cut as a table still have both languages in one cell, or begin with a bullet."""
    sample = [row for row in rows[:: len(rows) // 200 + 1] if not _HEADING.match(row.cell(0))]
    cells = [[cell for cell in row.cells if cell.strip()] or [""] for row in sample]
    in_one = [first for first, *rest in cells if len(_cells(first)) > 1 and not any(map(looks.is_latin, rest))]
    in_two = [row for row in cells if any(map(looks.is_latin, row)) and any(map(HAN.search, row))]
    if len(in_one) > len(in_two):
        return len(in_one) * 3 >= len(sample)
    has_bullets = sum(bool(_BULLET.match(row[0]) and _BULLET.sub("", row[0])) for row in in_two) * 2 > len(in_two)
    has_both_commas = any("，" in cell for cell in in_one)
    return (has_bullets or has_both_commas) and all(len(row) == 2 for row in in_two)


def parted(row: Row) -> Row:
    """The Chinese term, the English term and a definition; or, if the line is no pair, the line alone."""
    line = "\t".join(filter(None, map(str.strip, row.cells)))
    return Row(row.line, _cells(line))


def _cells(line: str) -> list[str]:
    if len(line) > MAX_LINE or _HEADING.match(line):
        return [line]
    text = _EMPHASIS.sub(r"\2", _BULLET.sub("", line)).strip()
    for colon in (*_COLON.finditer(text), *re.finditer("\t", text)):
        if pair := _pair(text[: colon.start()].strip()):
            return [*pair, text[colon.end() :].strip()]
    return _pair(text) or [line]


def _pair(text: str) -> list[str]:
    halves = [(text[: found.start()], text[found.end() :]) for one in _SEPARATORS[:4] for found in one.finditer(text)]
    if found := _BRACKETS.fullmatch(text):
        halves.append((found[1], found[2]))
    places = [[(text[: at.start()], text[at.end() :]) for at in one.finditer(text)] for one in _SEPARATORS[4:]]
    for group in (halves, *places):
        pairs = [pair for left, right in group if (pair := _ordered(left.strip(), right.strip()))]
        if pairs and group is not halves:
            # At a space, the Chinese term takes only such letters as the English has too: X-bar theory | X 杠理论.
            return max(pairs, key=_shared_letters)
        if pairs:
            return pairs[0] if HAN.search(text[: text.index(pairs[0][1])]) else _longest_english(pairs, text)
    return []


def _longest_english(pairs: list[list[str]], text: str) -> list[str]:
    """In "classifier, measure word, 量词", the English runs up to the last separator before the Chinese."""
    return next((pair for pair in pairs if HAN.search(re.split("[，,;；|]", pair[0])[0])), pairs[0])


def _ordered(left: str, right: str) -> list[str]:
    for zh, en in ((left, right), (right, left)):
        if looks.is_latin(en) and HAN.search(zh) and not looks.is_sentence(zh) and looks.termhood(en, "en"):
            return [zh, en] if looks.length(zh, "zh") <= 20 else []
    return []


def _shared_letters(pair: list[str]) -> tuple[bool, int]:
    zh, en = pair
    own = re.findall(r"[A-Za-z0-9]+", zh)
    is_shared = all(word in re.findall(r"[A-Za-z0-9]+", en) for word in own)
    return is_shared, len(own) if is_shared else -len(own)
