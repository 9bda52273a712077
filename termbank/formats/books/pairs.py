"""A book's sentences as pairs, each with its chapter and the hints that the layout gave."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from mcgnn.core.pairs import SIDES, Pair
from mcgnn.core.paragraphs import ASIDES, NOTE, Paragraph
from mcgnn.text.passages import passage_of
from mcgnn.text.sentences import letters

Sides = tuple[Sequence[Paragraph], Sequence[Paragraph]]  # a pair's Chinese and English sentences

_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0}
_NUMBERED = re.compile(
    r"(?:(?i:chapter|section)\s+|第\s*|§\s*)?(?P<number>\d{1,3}+(?:[.．]\d{1,3}+)*+)"
    r"(?![\da-zA-Z-]| ?[年世个种])\s*[章讲]?"
    r"|第\s*(?P<han>[〇零一二三四五六七八九十]{1,3})\s*[章讲节]"
)


def pairs_of(name: str, rows: Sequence[Sides]) -> list[Pair]:
    """Each chapter becomes a document, which ends with its notes. A pair's `line` is the number of its row, from 1."""
    levels = [_level(row) for row in rows]
    documents = list(_documents(name, rows, levels))
    sections = list(_sections(rows, levels))
    calls = {(side, mark.value): at for at, row in enumerate(rows) for side, each in _each(row) for mark in each.marks}
    chapters: dict[str, list[Pair]] = defaultdict(list, {document: [] for document in documents})
    caller = None
    for at, row in enumerate(rows):
        if called := [
            calls[side, each.inset] for side, each in _each(row) if each.in_note and (side, each.inset) in calls
        ]:
            caller = called[0]
        place = caller if caller is not None and all(each.in_note for _side, each in _each(row)) else at
        zh, en = map(passage_of, row, SIDES)
        hints = {"heading": levels[at], "section": sections[place], "kind": _kind(row), **_marked(zh, en, levels[at])}
        extra = {key: value for key, value in hints.items() if value}
        pair = Pair(zh.text, en.text, document=documents[place], labelled=False, extra=extra, line=at + 1)
        chapters[pair.document].append(pair)
    return [pair for pairs in chapters.values() for pair in pairs]


def _each(row: Sides) -> Iterator[tuple[str, Paragraph]]:
    return ((side, sentence) for side, own in zip(SIDES, row, strict=True) for sentence in own)


def _level(row: Sides) -> int:
    return next((own[0].level for own in row if own and all(sentence.level for sentence in own)), 0)


def _kind(row: Sides) -> str:
    """That of most of the pair's text, since one edition may mark what the other does not."""
    sizes: Counter[str] = Counter()
    for _side, sentence in _each(row):
        sizes[sentence.kind] += int(letters(sentence.text))
    if sum(sizes[kind] for kind in ASIDES) * 2 >= max(sizes.total(), 1):
        return max(ASIDES, key=sizes.__getitem__)
    return NOTE if any(own and all(sentence.in_note for sentence in own) for own in row) else ""


def _marked(zh: Paragraph, en: Paragraph, level: int) -> dict[str, Any]:
    marks = [(side, own, mark) for side, own in zip(SIDES, (zh, en), strict=True) for mark in own.marks]
    pages = {side: mark.value for side, _own, mark in reversed(marks) if mark.what == "page"}
    emphasis = []
    for side, own, mark in marks:
        text = own.text[mark.start : mark.end]
        if mark.what == "emphasis" and not level and any(map(str.isalpha, text)):
            emphasis.append([side, mark.end - len(text.lstrip()), mark.start + len(text.rstrip())])
    return {
        "page": pages.get("zh") or pages.get("en"),
        "pages": dict(sorted(pages.items(), reverse=True)),
        "emphasis": emphasis,
        "index": [[side, mark.value] for side, _own, mark in marks if mark.what == "index"],
    }


def _title(row: Sides) -> str:
    return " ".join(" ".join(sentence.text for sentence in row[0] or row[1]).split())[:120]


def _documents(name: str, rows: Sequence[Sides], levels: Sequence[int]) -> Iterator[str]:
    """The chapters are the highest headings of which there are several."""
    counts = Counter(filter(None, levels))
    chapter_level = min((level for level, count in counts.items() if count > 1), default=max(counts, default=0))
    stem = document = PurePath(name).stem[:100]
    used: Counter[str] = Counter()
    for row, level in zip(rows, levels, strict=True):
        if 0 < level <= chapter_level:
            document = f"{stem} / {_title(row)}"
            used[document] += 1
            document += f" ({used[document]})" if used[document] > 1 else ""
        yield document


def _sections(rows: Sequence[Sides], levels: Sequence[int]) -> Iterator[str]:
    """The number of the nearest numbered heading that a row is under, or else the title of the nearest heading."""
    above: list[tuple[int, str]] = []
    title = ""
    for row, level in zip(rows, levels, strict=True):
        if level:
            above = [heading for heading in above if heading[0] < level]
            numbers = (_number(f"{own[0].label} {own[0].text}".strip(), above) for own in row if own)
            if number := next(filter(None, numbers), ""):
                above.append((level, number))
            title = _title(row)
        yield above[-1][1] if above else title


def _number(heading: str, above: Sequence[tuple[int, str]]) -> str:
    """第二节 of 第三章 is 3.2, since each chapter has a second section."""
    if not (found := _NUMBERED.match(heading)):
        return ""
    if found["han"]:
        tens, ten, units = found["han"].rpartition("十")
        number = str((_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(units, 0))
    else:
        number = found["number"].replace("．", ".")
    is_chapter = re.search("(?i)chapter|[章讲]", found[0])
    return f"{above[-1][1]}.{number}" if above and "." not in number and not is_chapter else number
