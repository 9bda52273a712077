"""The paragraphs and headings of a text that is still to be aligned: DOCX, Markdown or plain text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _
from lxml import etree
from markdown_it import MarkdownIt

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Side
from mcgnn.core.validation import check_storable
from mcgnn.text.sentences import Paragraph
from termbank.formats import archives, decoding, markup
from termbank.formats.languages import side_of_text
from termbank.formats.limits import MAX_BOOK, MAX_BOOK_XML, MEGABYTE

BOTH = "both"

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_RUN_TEXT = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = (f"{_W}del", f"{_W}moveFrom", f"{_W}rt", "{*}Fallback")  # tracked deletions, ruby, old copies of boxes
_HEADING_STYLE = re.compile(r"(?:heading|标题) ?(\d)|title", re.IGNORECASE)
_NUMBER = r"[\d一二三四五六七八九十百零〇]+"
_HEADINGS = [
    (1, re.compile(rf"(?:第 ?{_NUMBER} ?[章编篇卷回讲]|(?i:chapter|part) (?:\d+|[IVXL]+|[A-Z][a-z]+)\b).*")),
    (2, re.compile(rf"(?:第 ?{_NUMBER} ?节|(?i:section) \d|\d+(?:\.\d+)+\.?\s+[^\da-z]).*")),
]
_SENTENCE_END = re.compile(r"[。！？；：，.!?;:,…][”’」』）)\"']*\s*\Z")
_NEW_ITEM = re.compile(r"[ \t\u3000]|[(（]\d+[)）]")


def read(name: str, file: IO[bytes]) -> list[Paragraph]:
    if archives.is_zip(file):
        paragraphs = _docx(file)
    else:
        with decoding.opened(file) as stream:
            text = stream.read(MAX_BOOK + 1)
        if len(text) > MAX_BOOK:
            raise InputError(_("a text to align has at most %(limit)d characters; split it") % {"limit": MAX_BOOK})
        check_storable(_("the file"), text)
        is_markdown = PurePath(name).suffix.lower() in (".md", ".markdown") or re.match(r"\s*#+ ", text)
        paragraphs = _markdown(text) if is_markdown else _plain(text)
    filled = [Paragraph(text.strip(), level) for text, level in paragraphs if any(map(str.isalnum, text))]
    if not filled:
        raise InputError(_("the file holds no text"))
    return filled


def language_of(paragraphs: list[Paragraph]) -> str:
    """The side that a text is, or `BOTH` if the paragraphs take turns."""
    sides = [side_of_text(paragraph.text[:2000]) for paragraph in paragraphs]
    size: Counter[Side | None] = Counter()
    for paragraph, side in zip(paragraphs, sides, strict=True):
        size[side] += len(paragraph.text)
    turns = sum(1 for _run in groupby(filter(None, sides)))
    if size["zh"] * 12 < size["en"]:  # a translation has about three letters for each character
        return "en"
    return BOTH if size["en"] > size["zh"] and (turns == 2 or turns * 4 > len(paragraphs)) else "zh"


def separate(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[Paragraph]]:
    """The two texts of a file in which they take turns. A paragraph of neither script stays with the one before."""
    texts: dict[Side, list[Paragraph]] = {"zh": [], "en": []}
    side: Side = "zh"
    for paragraph in paragraphs:
        side = side_of_text(paragraph.text[:2000]) or side
        texts[side].append(paragraph)
    return texts["zh"], texts["en"]


def _docx(file: IO[bytes]) -> Iterator[Paragraph]:
    """python-docx's own `paragraphs` and `text` skip tables, content controls and tracked insertions."""
    import docx  # slow to load, and few processes need it

    sizes = archives.members(file)
    if sum(size for name, size in sizes.items() if name.endswith(".xml")) > MAX_BOOK_XML:
        raise InputError(_("the file unpacks to more than %(limit)d MB") % {"limit": MAX_BOOK_XML // MEGABYTE})
    with archives.damage_reported():
        document = docx.Document(file)
        body = document.element.body
        etree.strip_elements(body, *_NOT_SHOWN, with_tail=False)
        styles = {style.get(f"{_W}styleId"): style for style in document.styles.element.iterchildren(f"{_W}style")}
        levels = {name: _level(style) for name, style in styles.items()}
        for paragraph in body.iter(f"{_W}p"):
            style = _value(paragraph, "pPr", "pStyle")
            if style in styles and (_value(styles[style], "name") or "").lower().startswith("toc "):
                continue
            text = "".join(
                part.text or "" if part.tag == f"{_W}t" else _RUN_TEXT.get(markup.name_of(part), "")
                for run in paragraph.iter(f"{_W}r")
                if next(run.iterancestors(f"{_W}p")) is paragraph
                for part in run
            )
            level = _level(paragraph) or levels.get(style)
            for joined in _by_language(text.split("\n")):
                yield Paragraph(joined, level or _typed_level(joined))


def _value(element: markup.Element, *path: str) -> str | None:
    found = element.find("/".join(_W + name for name in path))
    return None if found is None else found.get(f"{_W}val")


def _level(element: markup.Element) -> int:
    """Of a style or a paragraph: 1 for the highest headings, and 0 for body text."""
    if named := _HEADING_STYLE.fullmatch(_value(element, "name") or ""):
        return int(named[1] or 1)
    outline = _value(element, "pPr", "outlineLvl") or "9"
    return int(outline) + 1 if outline in tuple("012345678") else 0


def _markdown(text: str) -> Iterator[Paragraph]:
    level = 0
    body = re.sub(r"\A---\s*\n(?:\w+:.*\n|[ -] .*\n)+---\s*\n", "", text)
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").disable("code").parse(body):
        if token.type in ("heading_open", "heading_close"):
            level = int(token.tag[1]) if token.type == "heading_open" else 0
        elif token.type == "fence":
            yield from map(Paragraph, token.content.splitlines())
        elif token.type == "inline":
            parts = [part for part in token.children or () if part.type != "image"]
            lines = "".join("\n" if part.type.endswith("break") else part.content for part in parts).split("\n")
            yield from (Paragraph(joined, level) for joined in _by_language(lines))


def _plain(text: str) -> Iterator[Paragraph]:
    """Each line is a paragraph, unless the text is wrapped at a margin, as one copied from a PDF is."""
    lines = text.splitlines()
    margin = _margin(lines)
    block: list[str] = []
    for line in [*lines, ""]:
        if block and not (margin and _width(block[-1]) > margin and line.strip() and not _NEW_ITEM.match(line)):
            yield from (Paragraph(joined, _typed_level(joined)) for joined in _by_language(block))
            block = []
        block.append(line)


def _margin(lines: list[str]) -> float | None:
    """The width from which a line is full, if the full lines mostly stop in the middle of a sentence."""
    sample = [line for line in lines[:2000] if line.strip()]
    widths = sorted(map(_width, sample))
    if not widths or not 36 <= (widest := widths[len(widths) * 9 // 10]) <= 160:
        return None
    full = [line for line in sample if _width(line) > widest * 0.75]
    broken = sum(not _SENTENCE_END.search(line[-8:]) for line in full)
    ended = any(_SENTENCE_END.search(line[-8:]) for line in sample)
    return widest * 0.75 if ended and broken * 2 > len(full) else None


def _width(line: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in ("W", "F")) for character in line.rstrip()[:200])


def _by_language(lines: Iterable[str]) -> Iterator[str]:
    """Join lines, except where one ends and the next begins in the other language."""
    sides: list[tuple[Side | None, str]] = []
    for line in filter(None, map(str.strip, lines)):
        sides.append((side_of_text(line) or (sides[-1][0] if sides else None), line))
    for side, group in groupby(sides, lambda sided: sided[0]):
        yield ("" if side == "zh" else " ").join(line for _side, line in group)


def _typed_level(text: str) -> int:
    """Headings that were typed as plain lines: 第三章 语音, Chapter 3, 3.1 Vowels."""
    if len(text) > 100 or _SENTENCE_END.search(text):
        return 0
    return next((level for level, pattern in _HEADINGS if pattern.fullmatch(text)), 0)
