"""From lines to paragraphs and headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from mcgnn.core.paragraphs import Paragraph, joined, point
from termbank.formats.books import structure
from termbank.formats.books.lines import Joiner
from termbank.formats.books.pdf.layer import Line, Page

LARGER = 1.12  # times the size of the body's type, from which a line is a heading

_BULLET = re.compile(r"[•◦▪■●○‣∙]\s*")
_ITEM = re.compile(rf"{_BULLET.pattern}|– ")  # a dash also begins lines in the middle of a paragraph
_LABEL = re.compile(r"(?:[(（\[]\w{1,5}[)）\]]|(?:\d+\.)+\d*|\d{1,3}|[a-z][.)]|[•◦▪■●○‣∙–-])\s*")
_OPENING = re.compile(
    r"[(（\[]\d{1,3}[)）\]]|(?:\d{1,3}|[a-z])\. |(?:Figure|Table|[图表]) ?\d[\d.-]*(?:[:：]|\.? [^a-z])"
)
_STOP = re.compile(r"[。！？：.!?:][”’）)\"]*\d{0,3}\s*[↩\ufe0e\ufe0f]*\Z")


class _Placed(NamedTuple):
    line: Line
    page: int
    indent: float  # from the edges of its column
    room: float
    width: float  # of the column


def paragraphs(pages: Sequence[Page], body_size: float, join: Joiner) -> list[Paragraph]:
    lines = list(_placed([_with_labels(page.lines) for page in pages]))
    leading = _leading(lines)
    blocks: list[list[_Placed]] = []
    for line in lines:
        if blocks and _goes_on(blocks[-1], line, leading, body_size):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    texts = [join(_paged(block, pages)) for block in blocks]
    texts = [text.without(0, bullet.end()) if (bullet := _ITEM.match(text.text)) else text for text in texts]
    sizes = [block[0].line.size if len(text.text) < 200 else 0 for block, text in zip(blocks, texts, strict=True)]
    levels = _levels([(size, text) for size, text in zip(sizes, texts, strict=True) if size > body_size * LARGER])
    return [text._replace(level=levels.get(size, 0)) for size, text in zip(sizes, texts, strict=True)]


def _with_labels(lines: Sequence[Line]) -> list[Line]:
    """A number before a gap belongs to the text after it, and one after a gap to the text before."""
    found: list[Line] = []
    for line in lines:
        if found and line.follows_cell and any(_LABEL.fullmatch(each.text.text) for each in (found[-1], line)):
            found[-1] = found[-1]._replace(text=joined([found[-1].text, Paragraph(" "), line.text]), right=line.right)
        else:
            found.append(line)
    return found


def _placed(pages: Sequence[Sequence[Line]]) -> Iterator[_Placed]:
    """Left-hand and right-hand pages have their own margins, and a page may have two columns."""
    columns: dict[tuple[int, int], list[Line]] = defaultdict(list)
    keys = []
    for number, lines in enumerate(pages):
        middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2 if lines else 0
        sides = [1 if line.right < middle + 5 else 2 if line.left > middle - 5 else 0 for line in lines]
        amounts: Counter[int] = Counter()
        for line, side in zip(lines, sides, strict=True):
            amounts[side] += len(line.text.text) * (not line.follows_cell)
        divided = min(amounts[1], amounts[2]) > amounts.total() / 5
        for line, side in zip(lines, sides, strict=True):
            keys.append((line, number, key := (number % 2, side * divided)))
            columns[key].append(line)
    edges = {key: _edges(lines) for key, lines in columns.items()}
    for line, number, key in keys:
        left, right = edges[key]
        yield _Placed(line, number, line.left - left, right - line.right, right - left)


def _edges(lines: Sequence[Line]) -> tuple[float, float]:
    """Those of the longer lines, of which a few may stick out."""
    long = sorted(lines, key=lambda line: line.left - line.right)[: len(lines) // 2 + 1]
    return sorted(line.left for line in long)[len(long) // 10], sorted(line.right for line in long)[
        -1 - len(long) // 10
    ]


def _leading(lines: Sequence[_Placed]) -> dict[float, float]:
    """For each size of type, the step from a line that breaks off in the middle of a sentence to the next."""
    steps = defaultdict(list)
    for one, other in pairwise(lines):
        step, size = other.line.depth - one.line.depth, one.line.size
        if one.room < one.width / 5 and size < step < 3 * size and not _STOP.search(one.line.text.text):
            steps[size].append(step)
    return {size: median(own) for size, own in steps.items()}


def _goes_on(block: Sequence[_Placed], new: _Placed, leading: dict[float, float], body_size: float) -> bool:
    last, size = block[-1], block[-1].line.size
    before, text = last.line.text.text, new.line.text.text
    step = new.line.depth - last.line.depth if new.page == last.page else -1  # upwards, a new column begins
    if new.line.follows_cell or abs(new.line.size - size) > size * 0.07 or _BULLET.match(text):
        return False
    if structure.LEADER.search(before[-30:]):  # a line of the contents
        return False
    if size > body_size * LARGER:
        return 0 < step < 2 * size and not structure.typed_level(text)
    if step > leading.get(size, 1.7 * size) * 1.2:
        return False
    is_full = last.room < new.line.first_word + size
    if _STOP.search(before):
        shifted = abs(new.indent - (last.indent if len(block) > 1 else 0)) > size / 2
        return is_full and not shifted and not _OPENING.match(text)
    # A quotation has a narrower measure than its page.
    nearly = last.room < last.width / 5 and step > 0 and abs(new.indent - last.indent) < size / 2
    return is_full or (nearly and not _OPENING.match(text))


def _paged(block: Sequence[_Placed], pages: Sequence[Page]) -> Iterator[Paragraph]:
    for at, placed in enumerate(block):
        turned = not at or placed.page != block[at - 1].page
        yield joined([point("page", pages[placed.page].label), placed.line.text]) if turned else placed.line.text


def _levels(headings: Sequence[tuple[float, Paragraph]]) -> dict[float, int]:
    """The level of each size of type. Numbered headings tell it, so that a title page's many sizes do not."""
    told: dict[float, list[int]] = defaultdict(list)
    for size, heading in headings:
        if level := structure.typed_level(heading.text):
            told[size].append(level)
    levels, level = {}, 0
    for size in sorted({size for size, _heading in headings}, reverse=True):
        above_all_told = bool(told) and size > max(told)
        level = levels[size] = int(median(told[size])) if size in told else 1 if above_all_told else min(level + 1, 6)
    return levels
