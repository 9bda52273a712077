"""HTML, which is also what EPUB holds and what Markdown stands for."""

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from django.utils.translation import gettext as _
from lxml import etree

from mcgnn.core.errors import InputError
from mcgnn.core.paragraphs import BIBLIOGRAPHY, CODE, EXAMPLE, FORMULA, NOTE, Paragraph, joined, point, run
from termbank.formats.books import lines
from termbank.formats.books.blocks import MAX_COLUMNS, Block, Cell, Grid, paragraphs_of, span
from termbank.formats.markup import Element
from termbank.formats.notes import Notes

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul", *_HEADINGS),
}
_LINKS_BACK = {"backlink", "footnote-back", "footnote-backref", "headerlink"}
_SILENT = {"head", "title", "script", "style", "template", "noscript", "button", "select"}
_SILENT |= {"rt", "rp", "rtc", "annotation", "annotation-xml"}  # ruby, and a second spelling of a formula
_KINDS = {
    BIBLIOGRAPHY: {"bibliography", "biblioentry", "references", "csl-entry", "ref-list"},
    EXAMPLE: {"example", "gloss", "interlinear", "linguistic-example"},
    FORMULA: {"formula", "equation", "disp-formula"},
}
_NOTES = {"footnote", "endnote", "rearnote", "footnote-item", "msofootnotetext", "msoendnotetext"}
_CALL = re.compile(r"[\[(（〔]?(?:注|note)? ?(?:\d{1,4}|[ivxl]{1,6}|[*†‡§①-⑳]{1,3})[\])）〕]?", re.IGNORECASE)
_RULE = re.compile(r"(?:^|(?<=[{}]))([^{}]+)\{([^{}]*)\}")
_NOT_ALWAYS = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|@media[^{@]*\{(?:[^{}]*+\{[^{}]*+\})*+\s*\}")
_LOOKS = {
    "hidden": re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"),
    "emphasis": re.compile(r"font-style\s*:\s*(?:italic|oblique)|font-weight\s*:\s*(?:bold|[6-9]00)|text-emphasis"),
    "raised": re.compile(r"vertical-align\s*:\s*super"),
}
_SPACE = re.compile(r"[ \t\r\n\f]+")


class _Setting(NamedTuple):
    """What an element takes from those around it."""

    like: Paragraph = Paragraph("")
    emphasised: bool = False


def parse(text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring((text.strip() or "<p>").encode(), parser)
    if any(error.type == etree.ErrorTypes.ERR_RESOURCE_LIMIT for error in parser.error_log):
        raise InputError(_("the HTML is nested too deeply, or one paragraph is enormous"))
    return etree.Element("html") if root is None else root


def read(pages: Mapping[str, Element], notes: Notes, css: str = "") -> Iterator[Block]:
    """`pages` are in reading order, by the paths under which they link to each other."""
    css += "".join(style.text or "" for root in pages.values() for style in root.iter("style"))
    reader = _Reader(css, notes)
    reader.follow_links(pages)
    for root in pages.values():
        yield from reader.blocks(root, _Setting())


class _Reader:
    def __init__(self, css: str, notes: Notes) -> None:
        self.notes = notes
        self.page = ""
        self.calls: dict[Element, str] = {}
        self.contents: set[Element] = set()  # links within the book that are a paragraph by themselves
        self.insets: dict[Element, tuple[str, str]] = {}  # a note's name, and the number by which it is called for
        self.classes: dict[str, set[str]] = {}
        for selectors, rule in _RULE.findall(_NOT_ALWAYS.sub("", css.lower())):
            for selector in selectors.rpartition(";")[2].split(","):
                if named := re.fullmatch(r"\s*\w*\.([\w-]+)\s*", selector):
                    self.classes.setdefault(named[1], set()).update(_looks(rule))

    def follow_links(self, pages: Mapping[str, Element]) -> None:
        """A note says that it is one, or else a raised or bracketed number links to it."""
        places = {
            (path, name): element
            for path, root in pages.items()
            for element in root.iter()
            if (name := element.get("id") or element.get("name"))
        }
        for path, root in pages.items():
            for link in root.iterfind(".//a[@href]"):
                address, _mark, name = unquote(link.get("href", "")).partition("#")
                page = posixpath.normpath(posixpath.join(posixpath.dirname(path), address)) if address else path
                target, block = places.get((page, name)), _block_of(link)
                if target is not None and self._is_call(link):
                    note = _block_of(target)
                    if note.tag in ("p", "li", "aside", "div", "dd") and note is not block:
                        inset = self.insets.setdefault(note, (f"{NOTE} {len(self.insets)}", _text(link)))
                        self.calls[link] = inset[0]
                elif page in pages and block.tag in ("p", "li") and _opening(block).strip() == _text(link):
                    self.contents.add(link)

    def _is_call(self, link: Element) -> bool:
        if _roles(link) & {"noteref", "footnote-ref"}:
            return True
        opening = _opening(_block_of(link)).lstrip(" \t\r\n[(")
        if not _CALL.fullmatch(number := _text(link)) or opening.startswith(number.lstrip("[(")):
            return False  # at the start of a paragraph, it is a note's link back
        around = (*link.iter(), *list(link.iterancestors())[:2])
        return number[0] in "[〔*†①②③④⑤⑥⑦⑧⑨" or any(e.tag == "sup" or "raised" in self._look(e) for e in around)

    def blocks(self, element: Element, setting: _Setting) -> Iterator[Block]:
        setting = self._setting(element, setting)
        if element.tag == "table":
            yield from self._table(element, setting)
            return
        pieces: list[Paragraph] = []
        for item in self._content(element, setting):
            if isinstance(item, Paragraph):
                pieces += [point("page", self.page), item] if self.page and not pieces else [item]
            else:
                yield from self._paragraphs(pieces, setting)
                yield from item
                pieces = []
        yield from self._paragraphs(pieces, setting)

    def _setting(self, element: Element, setting: _Setting) -> _Setting:
        like, roles = setting.like, _roles(element)
        kind = next((kind for kind, names in _KINDS.items() if roles & names), CODE if element.tag == "pre" else "")
        if not like.in_note and (element in self.insets or roles & _NOTES):
            inset, number = self.insets.setdefault(element, (f"{NOTE} {len(self.insets)}", ""))
            inner = next((self.insets[each] for each in element.iter() if self.insets.get(each, ("", ""))[1]), None)
            inset, number = inner or (inset, number)
            like = like._replace(kind=NOTE, inset=inset, label=number)
        level = 0 if like.in_note else _HEADINGS.get(str(element.tag), like.level)
        return _Setting(like._replace(level=level, kind="" if level else kind or like.kind))

    def _content(self, element: Element, setting: _Setting) -> Iterator[Paragraph | Iterator[Block]]:
        """The pieces of text in an element, and between them the blocks inside it."""
        yield self._run(element.text, setting)
        for child in element:
            tag, roles, look = str(child.tag).removeprefix("m:"), _roles(child), self._look(child)
            if child in self.calls:
                yield point("note", self.calls[child])
            elif "pagebreak" in roles:
                self.page = (child.get("aria-label") or child.get("title") or _text(child) or self.page)[:20]
                yield point("page", self.page)
            elif tag in _SILENT or roles & _LINKS_BACK or (tag == "a" and _text(child).startswith("↩")):
                pass
            elif tag == "nav" or child in self.contents or roles & {"toc", "navigation"}:
                self.notes.add(_("Tables of contents and menus left out"))
            elif ("hidden" in look or child.get("hidden") is not None) and not self._holds_notes(child):
                if hidden := _text(child):
                    self.notes.add(_("Hidden text left out"), hidden)
            elif tag in ("img", "svg", "video", "object", "iframe"):
                self.notes.add(_("Pictures, which are not read"))
            elif tag == "br":
                yield run("\n")
            elif tag in _BLOCKS:
                yield self.blocks(child, setting)
            elif (tag == "math" and child.get("display") == "block") or roles >= {"math", "display"}:
                yield self.blocks(child, _Setting(setting.like._replace(kind=FORMULA)))
            else:
                emphasised = tag in ("em", "i", "b", "strong", "dfn") or "emphasis" in look
                yield from self._content(child, _Setting(setting.like, setting.emphasised or emphasised))
            yield self._run(child.tail, setting)

    def _holds_notes(self, element: Element) -> bool:
        """Pop-up notes are hidden until they are asked for."""
        return any(each in self.insets for each in element.iter())

    def _run(self, text: str | None, setting: _Setting) -> Paragraph:
        text = (text or "").replace(lines.SOFT_HYPHEN, "")

        def space(found: re.Match[str]) -> str:
            around = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
            return "" if "\n" in found[0] and all(map(lines.is_wide, around)) else " "

        return run(text if setting.like.kind == CODE else _SPACE.sub(space, text), setting.emphasised)

    def _paragraphs(self, pieces: list[Paragraph], setting: _Setting) -> Iterator[Paragraph]:
        last = ""
        for at, piece in enumerate(pieces):
            if last == " " == piece.text[:1] and setting.like.kind != CODE:
                pieces[at] = piece.without(0, 1)
            last = piece.text[-1:] or last
        text = joined([setting.like, *pieces])
        if text.text.strip():
            yield from lines.of_code(text) if text.kind == CODE else lines.by_language(lines.split(text))

    def _table(self, table: Element, setting: _Setting) -> Iterator[Block]:
        for caption in table.iterfind("caption"):
            yield from self.blocks(caption, setting)
        grid = Grid([], [])
        reach: dict[int, int] = {}  # the last row that each column's cell covers
        for number, row in enumerate((row for row in table.iter("tr") if next(row.iterancestors("table")) is table), 1):
            cells: list[Cell] = []
            for cell in (*row.iterchildren("td", "th"), None):
                while reach.get(len(cells), 0) >= number:
                    cells.append(None)
                if cell is not None:
                    across = span(cell.get("colspan"))
                    if len(cells) + across > MAX_COLUMNS:
                        raise InputError(_("a table has more than %(limit)d columns") % {"limit": MAX_COLUMNS})
                    down = number + span(cell.get("rowspan"), sys.maxsize) - 1
                    reach.update(dict.fromkeys(range(len(cells), len(cells) + across), down))
                    cells += [list(paragraphs_of(self.blocks(cell, setting))), *([] for _more in range(across - 1))]
            grid.rows.append(cells)
            grid.lines.append(int(line) if re.fullmatch("[0-9]{1,9}", line := row.get("data-line", "")) else number)
        yield grid

    def _look(self, element: Element) -> set[str]:
        named = (self.classes.get(name, ()) for name in element.get("class", "").lower().split())
        return _looks(element.get("style", "").lower()).union(*named)


def _looks(rule: str) -> set[str]:
    return {look for look, pattern in _LOOKS.items() if pattern.search(rule)} if rule else set()


def _roles(element: Element) -> set[str]:
    names = " ".join(element.get(attribute, "") for attribute in ("class", "role", "epub:type"))
    return {name.removeprefix("doc-") for name in names.lower().split()}


def _block_of(element: Element) -> Element:
    return next((each for each in (element, *element.iterancestors()) if each.tag in _BLOCKS), element)


def _opening(block: Element) -> str:
    return "".join(islice(block.itertext(), 10))


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()
