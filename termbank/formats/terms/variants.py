"""Several terms in one cell. A slash or a comma may part them (语素/词素) or belong to one (and/or)."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from mcgnn.core.han import HAN
from mcgnn.core.pairs import Side
from mcgnn.text.folding import abbreviates
from termbank.formats.terms import looks

SURE = "|;；\n"  # these part variants unless the person says otherwise, and an export escapes them
OPEN = "/／、，,"
MARKS = SURE.strip() + OPEN

_BRACKETED = re.compile(r"[(（\[《“][^()（）\[\]《》“”]*[)）\]》”]")
_JOINED = re.compile(r"\b(?:and|or)\b|&", re.IGNORECASE)
_INVERTED = re.compile(r".*\b(?:of|in|for|the|to|inc|ltd)\.?", re.IGNORECASE)
# Brackets at the end of a term that hold a short word with two capitals or more.
_SHORT_FORM = re.compile(
    rf"(?<=\S)\s?[(（]([A-Z][a-z.&-]{{0,3}}[A-Z][A-Za-z\d.&-]{{0,9}})[)）](?=\s?(?:[{SURE}{OPEN}]|\Z))"
)


class Parts(NamedTuple):
    texts: list[str]
    is_guess: bool = False


def split(cell: str, marks: str = SURE) -> list[str]:
    """A backslash before a mark makes it part of the text."""
    if not cell or not marks:
        return [cell] * bool(cell)
    parts = re.split(rf"(?<!\\)[{marks}]", cell)
    return [re.sub(rf"\\([{marks}])", r"\1", part).strip() for part in parts]


def joined(parts: Iterable[str], marks: str = SURE) -> str:
    escaped = [re.sub(f"([{marks}])", r"\\\1", part) for part in parts]
    return " | ".join(escaped) if any(escaped) else ""


def marks_in(cell: str) -> list[str]:
    return [mark for mark in MARKS if mark in cell]


def terms(cell: str, side: Side, other: str, chosen: Mapping[str, bool]) -> Parts:
    """`other` is the row's cell in the other language. `chosen` says of some marks whether they part variants."""
    texts, is_guess = split(cell, "".join(mark for mark in SURE if chosen.get(mark, True))), False
    for mark in OPEN:
        if mark in cell and chosen.get(mark, True):
            verdicts = [
                Parts(_cut(text, mark)) if mark in chosen else _judged(text, mark, side, other) for text in texts
            ]
            texts = [text for verdict in verdicts for text in verdict.texts]
            is_guess = is_guess or any(verdict.is_guess for verdict in verdicts)
    return Parts([text for text in texts if text], is_guess)


def without_abbreviations(cell: str, english: str) -> tuple[str, list[str]]:
    """The cell without the brackets of 普遍语法（UG）, and what they held. Those of "head (HPSG)" stay."""
    bare = _SHORT_FORM.sub("", english[:500])
    spelt_out = [bare, *split(bare, SURE + OPEN)]
    found = [short for short in _SHORT_FORM.findall(cell[:500]) if any(abbreviates(short, term) for term in spelt_out)]
    return _SHORT_FORM.sub(lambda bracket: "" if bracket[1] in found else bracket[0], cell), found


def _cut(text: str, mark: str) -> list[str]:
    """Not inside brackets or quotation marks."""
    masked = _BRACKETED.sub(lambda found: "_" * len(found[0]), text)
    cuts = [-1, *(at for at, character in enumerate(masked) if character == mark), len(text)]
    return [part for start, end in pairwise(cuts) if (part := text[start + 1 : end].strip())]


def _judged(text: str, mark: str, side: Side, other: str) -> Parts:
    parts, whole = _cut(text, mark), Parts([text])
    if len(parts) < 2 or re.search(rf"\d{mark}\d", text):
        return whole
    if mark in "/／":
        if f" {mark} " in text:
            return Parts(parts)
        if re.search(r"\S[/／]\S", other) or (side == "zh" and re.search(r"\b(?:and|or)\b", other)):
            return whole  # 输入/输出 beside input/output
        if side == "en":  # X/Y and he/she are terms; classifier/measure word may be two
            is_one = min(map(len, parts)) <= 3 or not all(map(looks.is_latin, parts))
            return whole if is_one else Parts(parts if len(re.findall("[/／、，]", other)) else [text], is_guess=True)
    elif side == "en":
        if mark != ",":
            return Parts(parts)
        if _JOINED.search(parts[-1]) or _INVERTED.fullmatch(parts[-1]):
            return whole
        return Parts(parts, is_guess=True)
    elif _JOINED.search(other) and re.search("[和与與及或]", parts[-1]):
        return whole  # 时、体和情态
    if not all(map(HAN.search, parts)) and min(map(len, parts)) < 3:
        return whole  # A/B 测试
    return Parts(parts) if all(looks.termhood(part, "zh") == 1 for part in parts) else Parts(parts, is_guess=True)
