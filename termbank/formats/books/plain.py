"""Plain text."""

import re
from collections.abc import Iterator

from mcgnn.core.paragraphs import Paragraph
from termbank.formats.books.lines import SENTENCE_END, Joiner, by_language, is_wide

_NEW_ITEM = re.compile(r"[ \t\u3000]|[(（]\d{1,3}[)）]")


def read(text: str) -> Iterator[Paragraph]:
    """Each line is a paragraph, unless the text is wrapped at a margin, as one copied from a PDF is."""
    lines = text.splitlines()
    margin = _margin(lines)
    join = Joiner(lines if margin else ())
    block: list[str] = []
    for line in [*lines, ""]:
        if block and not (margin and _is_full(block[-1], margin) and line.strip() and not _NEW_ITEM.match(line)):
            yield from by_language(map(Paragraph, block), join)
            block = []
        block.append(line)


def _is_full(line: str, margin: float) -> bool:
    return _width(line) > margin or bool(re.search(r"[a-z][-‐\xad]\Z", line.rstrip()[-2:]))


def _margin(lines: list[str]) -> float | None:
    """The width from which a line is full, if the full lines mostly stop in the middle of a sentence."""
    sample = [line for line in lines[:2000] if line.strip()]
    widths = sorted(map(_width, sample))
    usual = widths[: len(widths) - (len(widths) + 6) // 10]  # without the few lines that stick out
    if not usual or not 36 <= (widest := usual[-1]) <= 160:
        return None
    full = [line for line in sample if _width(line) > widest * 0.75]
    broken = sum(not SENTENCE_END.search(line[-8:]) for line in full)
    ended = any(SENTENCE_END.search(line[-8:]) for line in sample)
    return widest * 0.75 if ended and broken * 2 > len(full) else None


def _width(line: str) -> int:
    return sum(1 + is_wide(character) for character in line.rstrip()[:200])
