"""What a paragraph is, where the file's own markup does not say: a heading, a note, a line of the contents."""

import re
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from mcgnn.core.han import RANGES
from mcgnn.core.paragraphs import NOTE, Paragraph
from termbank.formats.books.asides import BIBLIOGRAPHY_TITLE
from termbank.formats.books.lines import SENTENCE_END
from termbank.formats.notes import Notes

_NUMBER = r"[\d一二三四五六七八九十百零〇]+"
_TITLE = rf"\.?(?:\s+[^\da-z]|(?![倍万亿个])[{RANGES}])"
_HEADINGS = [
    (1, re.compile(rf"(?:第 ?{_NUMBER} ?[章编篇卷回讲]|(?i:chapter|part) (?:\d+|[IVXL]+|[A-Z][a-z]+)\b).*")),
    (3, re.compile(rf"\d+(?:\.\d+){{2,}}{_TITLE}.*")),
    (2, re.compile(rf"(?:第 ?{_NUMBER} ?节|(?i:section) \d|\d+\.\d+{_TITLE}).*")),
]
_NOTES_TITLE = re.compile(r"(?:end|foot)?notes|[注註] ?[释釋解]|[尾附脚腳] ?[注註]", re.IGNORECASE)
_LIST_TITLE = re.compile(
    r"(?:table of )?contents|(?:\w+ )?index(?: of \w+)?|目\s*[录錄次]|\w{0,4}索\s*引", re.IGNORECASE
)
_PAGE_NUMBERS = re.compile(r"(?:[ \t,，.…·/(（](?:\d{1,4}|[ivxlc]{1,7})[)）]?|\d–\d+)\Z")
LEADER = re.compile(r"(?:[.·] ?){5}\s*[(（]?\w{1,7}[)）]?\Z|……\s*[(（]?\d{1,4}[)）]?\Z")
NOTE_NUMBER = re.compile(r"[\[(（〔]?(\d{1,4}|[①-⑳])[\])）〕]?(?:[.．、](?!\d))?\s*")


def recognised(paragraphs: Sequence[Paragraph], notes: Notes) -> list[Paragraph]:
    """Notes go to the end, in the order in which they are called for, wherever the file kept them."""
    found = list(_with_notes([_with_level(each) for each in _without_lists(paragraphs, notes)]))
    calls = [mark.value for each in found for mark in each.marks if mark.what == "note"]
    order = {inset: place for place, inset in enumerate(dict.fromkeys(calls), 1)}
    places, last = [], 1
    for paragraph in found:
        last = order.get(paragraph.inset, last)
        places.append(last if paragraph.in_note else 0)
    return [found[at] for at in sorted(range(len(found)), key=places.__getitem__)]


def _without_lists(paragraphs: Sequence[Paragraph], notes: Notes) -> Iterator[Paragraph]:
    """The contents and the index repeat the book's headings and terms, with the page numbers of one edition."""
    numbered = [bool(_PAGE_NUMBERS.search(paragraph.text[-12:])) for paragraph in paragraphs]
    listing = False
    for at, paragraph in enumerate(paragraphs):
        if _LIST_TITLE.fullmatch(paragraph.text[:40]) and not paragraph.inset:
            listing = sum(numbered[at + 1 : at + 6]) > 2
        elif not numbered[at] and (len(paragraph.text) > 100 or sum(numbered[at : at + 6]) < 2):
            listing = False
        if listing or LEADER.search(paragraph.text[-30:]):
            notes.add(_("Lines of the contents or the index left out"))
        else:
            yield paragraph


def typed_level(text: str) -> int:
    """Of a line that reads like a numbered heading: 第三章 语音, Chapter 3, 3.1 Vowels."""
    if len(text) > 100 or SENTENCE_END.search(text):
        return 0
    return next((level for level, pattern in _HEADINGS if pattern.fullmatch(text)), 0)


def _with_level(paragraph: Paragraph) -> Paragraph:
    if paragraph.level or paragraph.inset or paragraph.kind:
        return paragraph
    is_title = BIBLIOGRAPHY_TITLE.fullmatch(paragraph.text.replace("\u3000", "")) or _NOTES_TITLE.fullmatch(
        paragraph.text
    )
    return paragraph._replace(level=2 if is_title else typed_level(paragraph.text))


def _with_notes(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """Numbered paragraphs under the title "Notes" are notes. A note loses its number, which is no part of its text."""
    titled, inset = False, ""
    for at, paragraph in enumerate(paragraphs):
        number = NOTE_NUMBER.match(paragraph.text)
        if paragraph.level:
            titled, inset = bool(_NOTES_TITLE.fullmatch(paragraph.text)), ""
        elif paragraph.in_note:
            called = NOTE_NUMBER.match(paragraph.label)
            if number and called and number[1] == called[1] and paragraphs[at - 1].inset != paragraph.inset:
                paragraph = paragraph.without(0, number.end())
            paragraph = paragraph._replace(label="") if called else paragraph
        elif titled and (number or inset):
            inset = f"{NOTE} typed {at}" if number else inset
            paragraph = paragraph.without(0, number.end() if number else 0)._replace(kind=NOTE, inset=inset)
        if paragraph.text:
            yield paragraph
