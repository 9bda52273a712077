"""Footnotes and endnotes. A raised number calls for a note only if there is a note with that number."""

import re
from collections.abc import Iterator, Sequence

from mcgnn.core.paragraphs import NOTE, Mark, Paragraph, joined, point
from termbank.formats.books.lines import SENTENCE_END, Joiner
from termbank.formats.books.pdf.layer import Line, Page, plain_number

SMALLER = 0.96  # times the size of the body's type, up to which a line may be a footnote's

_NUMBER = re.compile(r"[\[(〔]?(\d{1,3}(?!\d|\.\d)|[*∗†‡§]{1,3}|[①-⑳])[\])〕.]?\s*")
_LINK_BACK = re.compile(r"\s*↩[\ufe0e\ufe0f]?\s*\Z")


def at_the_foot(pages: Sequence[Page], body_size: float, join: Joiner) -> tuple[list[Page], list[Paragraph]]:
    """The pages without their footnotes, and the footnotes. One that breaks off goes on at the next page's foot."""
    bodies: list[Page] = []
    found: list[list[Paragraph]] = []
    broken_off = False
    for place, page in enumerate(pages):
        large = [line for line in page.lines if line.size > body_size * SMALLER]
        small = {line for line in page.lines if large and _is_at_the_foot(line, large)}
        calls = {mark.value for line in large for mark in _calls(line.text)}
        inside = broken_off
        insets: dict[str, str] = {}
        body = []
        for line in page.lines:
            if line not in small:
                body.append(line)
            elif (number := _opening(line, calls - insets.keys())) is not None:
                insets[number.value] = inset = f"{NOTE} {place} {number.value}"
                opening = point("page", page.label)._replace(kind=NOTE, inset=inset)
                found.append([joined([opening, line.text.without(0, number.end)])])
                inside = True
            elif inside:
                found[-1].append(line.text)
            else:
                body.append(line)
        broken_off = inside and bool(small) and not SENTENCE_END.search(found[-1][-1].text.rstrip(",，;；"))
        bodies.append(page._replace(lines=[line._replace(text=_answered(line.text, insets)) for line in body]))
    return bodies, list(map(join, found))


def linked(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Finds the endnotes. The raised numbers that are left are text, such as tones."""
    counted: list[int] = []  # the paragraphs that call for notes 1, 2, 3…
    at = 0
    while at < len(paragraphs):
        if len(items := _list_from(paragraphs, at, len(counted))) >= max(len(counted) * 0.8, 1):
            for number, (start, end) in enumerate(items, 1):
                inset = f"{NOTE} {at} end {number}"
                paragraphs[start] = _unnumbered(paragraphs[start])
                paragraphs[start:end] = [each._replace(kind=NOTE, inset=inset) for each in paragraphs[start:end]]
                for caller in counted[number - 1 : number]:
                    paragraphs[caller] = _answered(paragraphs[caller], {str(number): inset})
            counted, at = [], items[-1][1]
            continue
        for mark in _calls(paragraphs[at]):
            if mark.value == "1" and len(counted) < 2:
                counted = [at]
            elif mark.value == str(len(counted) + 1):
                counted.append(at)
        at += 1
    for paragraph in paragraphs:
        link = _LINK_BACK.search(paragraph.text[-8:])
        paragraph = paragraph.without(len(paragraph.text) - len(link[0]), len(paragraph.text)) if link else paragraph
        yield paragraph._replace(marks=tuple(mark for mark in paragraph.marks if mark not in _calls(paragraph)))


def _is_at_the_foot(line: Line, large: Sequence[Line]) -> bool:
    """Of its column."""
    beneath = (each for each in reversed(large) if each.depth > line.depth - 1)
    return not any(each.left <= line.right and line.left <= each.right for each in beneath)


def _list_from(paragraphs: Sequence[Paragraph], start: int, wanted: int) -> list[tuple[int, int]]:
    """The items numbered from 1 that begin here, each as its range of paragraphs.

    None if a later call shows that this is some other list, such as one of exercises.
    """
    starts: list[int] = []
    for at in range(start, len(paragraphs) if wanted else start):
        number = _NUMBER.match(paragraphs[at].text)
        if paragraphs[at].level or paragraphs[at].in_note or (starts and at - starts[-1] > 20):
            break
        if number and plain_number(number[1]) == str(len(starts) + 1) and number[0][0] != "(":
            starts.append(at)
        elif not starts or (number and number[1] == "1"):
            break
    if not starts:
        return []
    later = next((mark.value for each in paragraphs[start:] for mark in _calls(each) if not each.in_note), "")
    return [] if later == str(wanted + 1) else list(zip(starts, [*starts[1:], starts[-1] + 1], strict=True))


def _unnumbered(paragraph: Paragraph) -> Paragraph:
    return paragraph.without(0, number.end()) if (number := _NUMBER.match(paragraph.text)) else paragraph


def _calls(text: Paragraph) -> list[Mark]:
    """Those that no note has answered yet."""
    return [mark for mark in text.marks if mark.what == "note" and not mark.value.startswith(NOTE)]


def _opening(line: Line, called: set[str]) -> Mark | None:
    """The number with which a line begins a note. It is raised or circled, or else the page calls for it."""
    raised = next((mark for mark in _calls(line.text) if not mark.start), None)
    if raised or line.follows_cell:
        return raised
    number = _NUMBER.match(line.text.text)
    return Mark("note", 0, number.end(), number[1]) if number and number[1] in called else None


def _answered(text: Paragraph, insets: dict[str, str]) -> Paragraph:
    """The calls for these notes leave the text, and stay as marks."""
    for call in reversed(_calls(text)):
        if call.value in insets:
            marks = tuple(mark._replace(value=insets[call.value]) if mark == call else mark for mark in text.marks)
            text = text._replace(marks=marks).without(call.start, call.end)
    return text
