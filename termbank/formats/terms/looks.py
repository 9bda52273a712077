"""What the cells of a glossary look like: a term of either language, a sentence, a code."""

import re
from collections.abc import Callable, Sequence
from statistics import median

from mcgnn.core.han import HAN
from mcgnn.core.pairs import Side
from termbank.formats.languages import LATIN, side_of_text
from termbank.formats.terms import words

LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:[-_](?:[A-Za-z]{2}|Han[st]|\d{3})){1,2}|[a-z]{2}|EN|ZH(?:[-_]\w+)?|EN[-_]\w+")

_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")
_FIRST_VARIANT = re.compile(r"[^|;；\n/／、]*")
_SENTENCE = re.compile(r"[。！？]|(?:\S+ ){3}\S+[.!?]$")
# Addresses, dates, numbered keys, transcriptions, and Japanese or Korean.
_NO_TERM = re.compile(
    r"://|\d{4}\s*[-/.年]\s*\d|^[A-Za-z_]*[-_]?\d+$|^[/\[].*[/\]]$|[\u3041-\u30fa\uac00-\ud7a3]|^\w+_\w+$"
)
_PINYIN = re.compile(r"[a-zü' -]*[āǎēěīǐōǒūǔǖǘǚǜáíóú].*|(?:[a-zü]+[1-5] ?)+", re.IGNORECASE)
_ABBREVIATION = re.compile(r"(?=.*[A-Z].*[A-Z]|.$)[A-Z][\w.&-]{0,7}")
_USUAL_LENGTH = {"zh": 8, "en": 4}  # characters and words; few terms are longer


def script(cell: str) -> Side | None:
    """Chinese terms often hold an English word, and English ones a character in brackets."""
    text = _BRACKETED.sub("", cell[:500]).strip() or cell[:500]
    return "zh" if HAN.search(text) and len(re.findall("[A-Za-z]+", text)) <= 2 else side_of_text(text)


def script_of_column(cells: Sequence[str]) -> Side | None:
    """Terms that are left untranslated stand in a Chinese column too, so less than half is enough."""
    scripts = list(map(script, cells))
    if scripts.count("zh") >= 0.4 * len(scripts) > 0:
        return "zh"
    return "en" if scripts.count("en") * 2 >= len(scripts) > 0 else None


def is_latin(cell: str) -> bool:
    return bool(LATIN.search(cell)) and not HAN.search(cell)


def is_sentence(cell: str) -> bool:
    return bool(_SENTENCE.search(cell[:500]))


def length(cell: str, side: Side) -> int:
    """Of its first variant."""
    first = _FIRST_VARIANT.match(_BRACKETED.sub("", cell[:500]))
    text = first[0] if first else ""
    return len(HAN.findall(text)) if side == "zh" else len(text.split())


def is_term(cell: str, side: Side) -> bool:
    """As far as its length and punctuation tell."""
    return not is_sentence(cell) and length(cell, side) <= 2.5 * _USUAL_LENGTH[side]


def termhood(cell: str, side: Side) -> float:
    """1 for what looks like a term of this language, less for a long one, and 0 for anything else."""
    if script(cell) != side or not is_term(cell, side) or _NO_TERM.search(cell[:500]):
        return 0
    return 1 if length(cell, side) <= _USUAL_LENGTH[side] else 0.6


def is_wordy(cells: Sequence[str], side: Side) -> bool:
    return _median_length(cells, side) >= 0.75 * _USUAL_LENGTH[side]


def explains(cells: Sequence[str], other: Sequence[str], side: Side) -> bool:
    """Whether these cells are so much longer than the other column's that they must be remarks on them."""
    return is_wordy(cells, side) and _median_length(cells, side) >= 1.6 * _median_length(other, side)


def _median_length(cells: Sequence[str], side: Side) -> float:
    return median(length(cell, side) for cell in cells)


def role_of(cells: Sequence[str], is_category: Callable[[str], object]) -> str:
    """The role that a column's filled cells show by themselves, if any."""
    tests: dict[str, Callable[[str], object]] = {
        "language": lambda cell: LANGUAGE_TAG.fullmatch(cell) and not is_category(cell),
        "part of speech": lambda cell: words.part_of_speech(cell) != "other",
        "state": lambda cell: words.state(cell) or words.status(cell),
        "category": is_category,
        "pinyin": _PINYIN.fullmatch,
        "abbreviation": _ABBREVIATION.fullmatch,
    }
    for role, test in tests.items():
        needed = 0.5 if role == "category" else 0.75
        if cells and sum(bool(test(cell[:100])) for cell in cells) >= needed * len(cells):
            return role
    return ""
