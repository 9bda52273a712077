"""Putting together the lines of a paragraph."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from mcgnn.core.pairs import Side
from mcgnn.core.paragraphs import Paragraph, joined
from termbank.formats.languages import side_of_text

SENTENCE_END = re.compile(r"[。！？；：，.!?;:,…][”’」』）)\"']*\s*\Z")
SOFT_HYPHEN = "\xad"

_WORD = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W_]+(?:[-‐][^\W_]+)*)[-‐]\Z")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[-/_=]\Z")
_PREFIXES = frozenset({"self", "well", "non", "cross", "ill", "half", "so", "quasi", "pseudo", "long", "high", "low"})


def is_wide(character: str) -> bool:
    return bool(character) and unicodedata.east_asian_width(character) in ("W", "F")


class Joiner:
    """Joins lines that were wrapped at a margin. The text's own words tell which hyphens belong to a word."""

    def __init__(self, lines: Sequence[str] = ()) -> None:
        self.words: Counter[str] = Counter()
        breaks = []
        for before, line in zip(["", *lines], lines, strict=False):
            words = _WORD.findall(line.lower().replace("‐", "-"))
            if words and (broken := _BROKEN.search(before.rstrip()[-60:])):
                breaks.append((broken[1].lower(), words.pop(0)))
            self.words.update(words[:-1] if line.rstrip().endswith(("-", "‐", SOFT_HYPHEN)) else words)
        whole, compound = (sum(self.words[gap.join(halves)] > 0 for halves in breaks) for gap in ("", "-"))
        self.hyphenates = whole * 4 + 2 >= compound

    def __call__(self, lines: Iterable[Paragraph]) -> Paragraph:
        parts: list[Paragraph] = []
        for line in map(Paragraph.stripped, lines):
            if parts and parts[-1].text and line.text:
                before = parts[-1].text
                if before.endswith(SOFT_HYPHEN) or self._is_broken_word(before, line.text):
                    parts[-1] = parts[-1].without(len(before) - 1, len(before))
                elif _needs_space(before, line.text):
                    parts.append(Paragraph(" "))
            parts.append(line)
        return joined(parts)

    def _is_broken_word(self, before: str, after: str) -> bool:
        broken, rest = _BROKEN.search(before[-60:]), _WORD.match(after)
        if not broken or not rest or _ADDRESS.search(before[-200:]) or is_wide(broken[1][-1]) or is_wide(after[0]):
            return False
        head, tail = broken[1].lower().replace("‐", "-"), rest[0].lower().replace("‐", "-")
        whole, compound = self.words[head + tail], self.words[f"{head}-{tail}"]
        if whole or compound:
            return whole > compound
        last, first = head.rpartition("-")[2], tail.partition("-")[0]
        if len(last) < 2 or not last.isalpha() or last in _PREFIXES or after[0].isupper() != broken[1].isupper():
            return False
        in_compound = (last, first) != (head, tail)
        both_are_words = (in_compound or (len(last) > 2 and len(first) > 3)) and self.words[last] and self.words[first]
        return self.hyphenates and not both_are_words and tail not in ("and", "or")


def _needs_space(before: str, after: str) -> bool:
    if is_wide(before[-1]) or is_wide(after[0]) or _ADDRESS.search(before[-200:]):
        return False
    if before[-1] in "-‐–—/" and before[-2:-1].strip():
        return bool(re.match(r"(?:and|or) ", after)) and before[-1] in "-‐"  # "pre- and postverbal"
    return not (before[-1] in "”’" and is_wide(before[-2:-1])) and not (after[0] in "“‘" and is_wide(after[1:2]))


def split(paragraph: Paragraph) -> list[Paragraph]:
    """At its line breaks."""
    return paragraph.cut([found.end() for found in re.finditer(r"\n(?!\Z)", paragraph.text)])


def of_code(paragraph: Paragraph) -> list[Paragraph]:
    """Its lines, with their indents."""
    return [line.without(len(line.text.rstrip()), len(line.text)) for line in split(paragraph)]


def by_language(
    lines: Iterable[Paragraph], join: Callable[[Iterable[Paragraph]], Paragraph] | None = None
) -> Iterator[Paragraph]:
    """Join lines, except where one ends and the next begins in the other language."""
    lines = list(lines)
    if len(lines) == 1:
        yield lines[0].stripped()
        return
    sides: list[tuple[Side | None, Paragraph]] = []
    for line in lines:
        if line.text.strip() or line.marks:
            sides.append((side_of_text(line.text) or (sides[-1][0] if sides else None), line))
    for _side, group in groupby(sides, lambda sided: sided[0]):
        yield (join or Joiner())(line for _side, line in group)
