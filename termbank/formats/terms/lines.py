"""Lists with a pair a line, parted by whatever their author typed: 音位，phoneme or "- phoneme (音位)"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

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
_UNSURE = [re.compile(pattern) for pattern in (r"[,;；:=|—－/]|…+|[.·]{3,}", r"\s{2,}|\u3000")]  # also inside a term
_SPACE = re.compile(r"\s")
_NEW_SCRIPT = re.compile(rf"(?:(?<={HAN.pattern})|(?<=）))-?(?=[A-Za-z0-9])|(?<=[A-Za-z0-9)])-?(?={HAN.pattern})")
_WORD = re.compile(r"[A-Za-z0-9α-ω]+")
_PLAIN = re.compile(r"[A-Za-zÀ-ÿ][a-zà-ÿ]+(?:['’]s?)?[,;]?")
_NUMBERS = [re.compile(pattern) for pattern in (r"^\d+ +", r"[,，]?\s\d[\d,，–\s-]{0,200}$")]  # of the line, and pages


class Cut(NamedTuple):
    cells: list[str]
    is_guess: bool = False


def is_list(rows: Sequence[Row]) -> bool:
    """Whether rows that were cut as a table still have both languages in one cell, or begin with a bullet."""
    sample = [row for row in rows[:: len(rows) // 200 + 1] if not _HEADING.match(row.cell(0))]
    cells = [[cell for cell in row.cells if cell.strip()] or [""] for row in sample]
    in_two = [row for row in cells if _has_two_terms(row)]
    in_one = [cell for row in cells if not _has_two_terms(row) for cell in row[:2] if len(_cut(cell).cells) > 1]
    if len(in_one) > len(in_two):
        return len(in_one) * 3 >= len(sample)
    has_bullets = sum(bool(_BULLET.match(row[0]) and _BULLET.sub("", row[0])) for row in in_two) * 2 > len(in_two)
    has_both_commas = any("，" in cell for cell in in_one)
    return (has_bullets or has_both_commas) and all(len(row) == 2 for row in in_two)


def _has_two_terms(cells: list[str]) -> bool:
    """A Chinese term may hold a name or a symbol, but hardly an ordinary English word."""
    is_chinese = (HAN.search(cell) and not re.search("(?<![A-Za-z])[a-z]{3}", cell) for cell in cells)
    return any(map(looks.is_latin, cells)) and any(is_chinese)


def parted(rows: Sequence[Row]) -> tuple[list[Row], frozenset[int]]:
    """Each as two terms and a definition, or whole if it is no pair; and the lines that were cut by a guess."""
    texts = ["\t".join(filter(None, map(str.strip, row.cells))) for row in rows]
    for number in _NUMBERS:
        if sum(bool(number.search(text)) for text in texts) * 3 > len(texts) * 2 > 2:
            texts = [number.sub("", text) for text in texts]
    cuts = [(row.line, _cut(text)) for row, text in zip(rows, texts, strict=True)]
    return [Row(line, cut.cells) for line, cut in cuts], frozenset(line for line, cut in cuts if cut.is_guess)


def _cut(line: str) -> Cut:
    if len(line) > MAX_LINE or _HEADING.match(line):
        return Cut([line])
    text = _EMPHASIS.sub(r"\2", _BULLET.sub("", line)).strip()
    for colon in islice(_COLON.finditer(text), 3):
        if pair := _pair(text[: colon.start()].strip()):
            return Cut([*pair.cells, text[colon.end() :].strip()], pair.is_guess)
    return _pair(text) or Cut([line])


def _pair(text: str) -> Cut | None:
    """The Chinese term and the English, at the cut that leaves the least English with the Chinese."""
    for separator in _SURE:
        if pairs := _cuts(text, separator):
            return Cut(min(pairs, key=_stray_words))
    bracketed = [pair] if (found := _BRACKETS.fullmatch(text)) and (pair := _ordered(found[1], found[2])) else []
    marked = [bracketed, *(_cuts(text, separator) for separator in _UNSURE)]
    groups = enumerate([*marked, _cuts(text, _SPACE), _cuts(text, _NEW_SCRIPT)])
    if not (ranked := [(_stray_words(pair), rank, -len(pair[0]), pair) for rank, pairs in groups for pair in pairs]):
        return None
    _stray, rank, _length, pair = min(ranked)
    is_lone = rank == len(marked) and " " not in pair[1]  # one word beside a space leaves no other cut
    is_open = _is_open(*pair, is_chinese_first=text.startswith(pair[0]), is_lone=is_lone)
    return Cut(pair, rank >= len(marked) and is_open)


def _is_open(zh: str, en: str, *, is_chinese_first: bool, is_lone: bool) -> bool:
    """Whether a word beside an unmarked cut may belong to the other term, or to neither: NP, n., a transcription."""
    around, words = HAN.split(zh), en.split()
    zh_edge, en_edge = (around[-1], words.pop(0)) if is_chinese_first else (around[0], words.pop())
    if any(word not in en or re.search("[a-z]{4}", word) for word in _WORD.findall(zh_edge)):
        return True
    is_plain = all(_PLAIN.fullmatch(word) or word in zh for word in en_edge.split("-"))
    is_repeated = en_edge in re.split("[ -]", " ".join(words))
    return not is_lone and (is_repeated or not is_plain)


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
    """A word that the English has too may belong to the Chinese: X-bar theory X 杠理论, but face to face 面对面."""
    zh, en = (Counter(_WORD.findall(term)) for term in pair)
    return (zh - en).total() + (zh.total() > 0 and pair[1].endswith((" to", " by", " for", " of")))
