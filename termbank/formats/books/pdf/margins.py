"""Running heads and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.utils.translation import gettext as _

from termbank.formats.books.pdf.layer import Line, Page
from termbank.formats.notes import Notes

NEAR = 4  # pages

_ALONE = re.compile(
    r"(?:page|第)?[\W_]*(\d{1,4}|(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3}))[\W_]*(?:页|(?:/|of|页\W*共) ?\d+ ?页?)?",
    re.IGNORECASE,
)
_AT_AN_END = re.compile(r"\A\W*(\d{1,4})(?![\d.])|(?<![\d.])(\d{1,4})\W*\Z")


def trimmed(pages: list[Page], body_size: float, notes: Notes) -> list[Page]:
    """The pages without their heads and feet, each labelled with the number printed on it."""
    taken: list[list[Line]] = [[] for _page in pages]
    for outermost in (min, max, min, max):  # a head may have two rows
        rows = [_row(page.lines, outermost) for page in pages]
        for at in _running(rows, pages, body_size):
            taken[at] += rows[at]
            pages = [*pages[:at], pages[at]._replace(lines=_except(pages[at].lines, rows[at])), *pages[at + 1 :]]
    for lines in filter(None, taken):
        notes.add(_("Running heads and page numbers left out"), _text(lines)[:30])
    return [page._replace(label=label or page.label) for page, label in zip(pages, _printed(taken), strict=True)]


def _row(lines: list[Line], outermost: Callable[[Iterable[float]], float]) -> list[Line]:
    edge = outermost(line.depth for line in lines) if lines else 0
    return [line for line in lines if abs(line.depth - edge) < line.size / 2]


def _except(lines: list[Line], row: list[Line]) -> list[Line]:
    return [line for line in lines if line not in row]


def _text(row: Sequence[Line]) -> str:
    return " ".join(line.text.text for line in row)


def _running(rows: list[list[Line]], pages: list[Page], body_size: float) -> list[int]:
    """A height at which most rows repeat, or count the pages, lies in the margin, whatever the other rows there say."""
    heights: dict[int, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        if row and max(line.size for line in row) < body_size * 1.2:
            heights[round(row[0].depth / 4)].append(at)
    found = []
    offsets = [_offsets(row, at) for at, row in enumerate(rows)]
    for members in heights.values():
        wording = {at: re.sub(r"[\d\s]", "", _text(rows[at])) for at in members}
        counts = Counter(wording.values())
        alone = [at for at in members if _is_number(rows[at]) and _stands_apart(rows[at], pages[at])]
        regular = [
            at
            for at in members
            if (counts[wording[at]] > 1 or _agreed(offsets, at)) and _stands_apart(rows[at], pages[at])
        ]
        found += members if len(regular) > 1 and len(regular) * 2 > len(members) else alone
    return found


def _is_number(row: Sequence[Line]) -> bool:
    return (found := _ALONE.fullmatch(_text(row))) is not None and not found[1].isupper()  # V may be a verb


def _stands_apart(row: list[Line], page: Page) -> bool:
    return all(abs(line.depth - row[0].depth) > row[0].size * 1.5 for line in _except(page.lines, row))


def _offsets(row: Sequence[Line], at: int) -> set[int]:
    """By how much each number that may be the page's is ahead of its place in the file."""
    texts = [line.text.text for line in row]
    numbers = [found[1] for text in texts if (found := _ALONE.fullmatch(text)) and found[1].isdecimal()]
    numbers = numbers or [first or last for text in texts for first, last in _AT_AN_END.findall(text)]
    return {int(number) - at for number in numbers}


def _agreed(offsets: Sequence[set[int]], at: int) -> set[int]:
    return offsets[at] & set().union(*offsets[max(at - NEAR, 0) : at], *offsets[at + 1 : at + NEAR + 1])


def _printed(taken: list[list[Line]]) -> list[str]:
    """A page that shows no number, such as a chapter's first, is counted from the nearest one that does."""
    offsets = [_offsets(lines, at) for at, lines in enumerate(taken)]
    alone = [next((found[1] for line in lines if (found := _ALONE.fullmatch(line.text.text))), "") for lines in taken]
    known = {at: min(agreed) for at in range(len(taken)) if (agreed := _agreed(offsets, at))}
    known = known or {at: int(number) - at for at, number in enumerate(alone) if number.isdecimal()}
    labels = []
    for at, number in enumerate(alone):
        near = (at + step * way for step in range(NEAR + 1) for way in (1, -1))
        counted = next((at + known[other] for other in near if other in known), 0)
        labels.append(number if number.isalpha() or counted < 1 else str(counted))
    return labels
