"""A paragraph of a book, with what its layout said about it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

NOTE = "note"
EXAMPLE, FORMULA, CODE, BIBLIOGRAPHY = ASIDES = ("example", "formula", "code", "bibliography")


class Mark(NamedTuple):
    """Emphasis covers some text. The others stand between two characters, and have a `value`.

    That is the index entry, the number of the page that begins, or the `inset` of the note that is called for.
    """

    what: Literal["emphasis", "index", "page", "note"]
    start: int = 0
    end: int = 0
    value: str = ""


class Paragraph(NamedTuple):
    """Also a part of one, such as a line or a sentence."""

    text: str
    level: int = 0  # of a heading, from 1
    kind: str = ""  # none for prose, NOTE, or one of ASIDES
    inset: str = ""  # names the note or table that holds it, which another edition may print elsewhere
    label: str = ""  # the number that a word processor prints before the text
    marks: tuple[Mark, ...] = ()
    number: int = 0  # of the paragraph that a sentence is from

    @property
    def in_note(self) -> bool:
        return self.inset.startswith(NOTE)

    def cut(self, places: Sequence[int]) -> list["Paragraph"]:
        """A page that begins at a cut goes with the part after it, and any other mark with the part before."""
        edges = [0, *places, len(self.text)]
        marks: list[list[Mark]] = [[] for _start in edges[1:]]
        for mark in self.marks:
            first = (bisect_right if mark.what in ("emphasis", "page") else bisect_left)(places, mark.start)
            for at in range(first, max(first, bisect_left(places, mark.end)) + 1):
                start, end = edges[at : at + 2]
                marks[at].append(mark._replace(start=max(mark.start, start) - start, end=min(mark.end, end) - start))
        parts = zip(pairwise(edges), marks, strict=True)
        return [self._replace(text=self.text[start:end], marks=tuple(own)) for (start, end), own in parts]

    def without(self, start: int, end: int) -> "Paragraph":
        """Marks in the text that goes stay where it was."""

        def moved(at: int) -> int:
            return min(at, start) + max(at - end, 0)

        marks = (mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in self.marks)
        kept = tuple(mark for mark in marks if mark.what != "emphasis" or mark.start < mark.end)
        return self._replace(text=self.text[:start] + self.text[end:], marks=kept)

    def stripped(self) -> "Paragraph":
        if self.text == self.text.strip():
            return self
        trimmed = self.without(len(self.text.rstrip()), len(self.text))
        return trimmed.without(0, len(trimmed.text) - len(trimmed.text.lstrip()))


def run(text: str, emphasised: bool = False) -> Paragraph:
    return Paragraph(text, marks=(Mark("emphasis", 0, len(text)),) if emphasised and text else ())


def point(what: Literal["index", "page", "note"], value: str) -> Paragraph:
    return Paragraph("", marks=(Mark(what, value=value),))


def joined(parts: Iterable[Paragraph]) -> Paragraph:
    """In all but text and marks, the result is like the first part. Emphasis runs on across one space."""
    parts = list(parts)
    text = "".join(part.text for part in parts)
    marks: list[Mark] = []
    at, last = 0, None
    for part in parts:
        for mark in part.marks:
            mark = mark._replace(start=mark.start + at, end=mark.end + at)
            if mark.what != "emphasis":
                marks.append(mark)
            elif last is not None and text[marks[last].end : mark.start] in ("", " "):
                marks[last] = marks[last]._replace(end=mark.end)
            else:
                last = len(marks)
                marks.append(mark)
        at += len(part.text)
    return parts[0]._replace(text=text, marks=tuple(marks)) if parts else Paragraph("")
