"""DOCX: the text as last revised, with its tables, notes, emphasis and index entries.

python-docx skips content controls, tracked insertions, equations and notes, and refuses a file with a broken link to a
picture, so the XML is read directly.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import IO

from django.utils.translation import gettext as _
from lxml import etree

from mcgnn.core.errors import InputError
from mcgnn.core.paragraphs import CODE, FORMULA, NOTE, Paragraph, joined, point, run
from termbank.formats import archives, markup
from termbank.formats.books import lines, symbols, word_math
from termbank.formats.books.blocks import Block, Cell, Grid, paragraphs_of, span
from termbank.formats.books.word_math import M
from termbank.formats.books.word_styles import Numbering, Styles, W, value
from termbank.formats.markup import Element
from termbank.formats.notes import Notes

MAIN_PART = re.compile(r"word/document\d*\.xml")

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(wordprocessingml|officeDocument)/(main|math)")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = (f"{W}del", f"{W}moveFrom", f"{W}rt", "{*}Fallback")  # tracked deletions, ruby, old copies of boxes
_INDEX_ENTRY = re.compile(r'\s*XE\s+["“]((?:\\.|[^"”\\])+)', re.IGNORECASE)
# EQ \o\ad(\s\up 9(shǎng),上) is the older form of ruby, and EQ \o\ac(○,1) a circled character.
_OVERSTRUCK = re.compile(r"\s*EQ\b.*\\o\b.*[,;]([^,;]*)\)\s*", re.IGNORECASE)
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{2,3})\s+\\f\s+"([^"]+)"', re.IGNORECASE)


def read(file: IO[bytes], notes: Notes) -> Iterator[Block]:
    with archives.opened(file, (".xml",)) as archive:
        names = archive.namelist()

        def part(name: str) -> Element | None:
            if name not in names:
                return None
            root = markup.parse(_STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", archive.read(name)))
            etree.strip_elements(root, *_NOT_SHOWN, with_tail=False)
            return root

        body = part(next(filter(MAIN_PART.fullmatch, names), ""))
        if body is None:
            raise InputError(_("the file is damaged, or is not what its extension says"))
        _rejoin_drop_caps(body)
        styles = Styles(part("word/styles.xml"))
        reader = _Reader(styles, Numbering(part("word/numbering.xml"), styles), notes)
        yield from reader.blocks(body)
        for kind in ("footnote", "endnote"):
            if (holder := part(f"word/{kind}s.xml")) is not None:
                yield from reader.called_for(holder, kind)
        for _comment in () if (comments := part("word/comments.xml")) is None else comments.iter(f"{W}comment"):
            notes.add(_("Comments, which are not read"))
        margins = (part(name) for name in names if re.fullmatch(r"(header|footer)\d*\.xml", posixpath.basename(name)))
        for margin in margins:
            if margin is not None and margin.find(f".//{W}t") is not None:
                notes.add(_("Running heads and page numbers left out"))


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering, notes: Notes) -> None:
        self.styles = styles
        self.numbering = numbering
        self.notes = notes
        self.fields: list[str] = []  # the instructions of those that have begun
        self.calls: set[str] = set()

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in parent:
            if child.tag == f"{W}p":
                yield from self._paragraphs(child)
            elif child.tag == f"{W}tbl":
                rows = [self._cells(row) for row in _outermost(child, f"{W}tr")]
                yield Grid(rows, list(range(1, len(rows) + 1)))
            elif child.tag == f"{W}altChunk":
                self.notes.add(_("Embedded objects, which are not read"))
            else:
                yield from self.blocks(child)

    def called_for(self, holder: Element, kind: str) -> Iterator[Paragraph]:
        """The notes whose calls were read. The others are separators, or belong to deleted text."""
        for note in holder.iterfind(W + kind):
            if (inset := _inset(kind, note)) in self.calls:
                for paragraph in paragraphs_of(self.blocks(note)):
                    yield paragraph._replace(level=0, kind=paragraph.kind or NOTE, inset=inset)

    def _cells(self, row: Element) -> list[Cell]:
        before = value(row, "trPr", "gridBefore")
        cells: list[Cell] = [[] for _column in range(span(before) if before not in (None, "0") else 0)]
        for cell in _outermost(row, f"{W}tc"):
            continues = value(cell, "tcPr", "vMerge") in ("", "continue")
            cells.append(None if continues else list(paragraphs_of(self.blocks(cell))))
            cells += ([] for _column in range(span(value(cell, "tcPr", "gridSpan")) - 1))
        return cells

    def _paragraphs(self, element: Element) -> Iterator[Block]:
        label = self.numbering.label(element)
        if re.match(r"toc |index \d|table of figures", self.styles.name(element)):
            self.notes.add(_("Lines of the contents or the index left out"))
            return
        kind = self.styles.kind(element)
        words = any(map(str.isalpha, "".join(element.itertext(f"{W}t", with_tail=False))))
        if not words and element.find(f".//{M}oMath") is not None:
            kind = FORMULA
        text = joined(self._pieces(element, self.styles.hides(element)))
        text = text._replace(level=self.styles.level(element), kind=kind, label=label)
        yield from lines.of_code(text) if kind == CODE else lines.by_language(lines.split(text))
        for box in _outermost(element, f"{W}txbxContent"):
            yield from self.blocks(box)

    def _pieces(self, parent: Element, hidden: bool) -> Iterator[Paragraph]:
        for child in parent:
            if child.tag == f"{W}r":
                yield from self._run(child, hidden)
            elif child.tag in (f"{M}oMath", f"{M}oMathPara"):
                yield run(word_math.text_of(child))
            elif child.tag != f"{W}txbxContent":
                if child.tag == f"{W}fldSimple":
                    yield from self._field(child.get(f"{W}instr", ""), hidden)
                yield from self._pieces(child, hidden)

    def _run(self, element: Element, hidden: bool) -> Iterator[Paragraph]:
        on = self.styles.switched_on(element)
        hidden = on.get("vanish", hidden)
        emphasised = any(on.get(name) for name in ("i", "b", "em"))
        fonts = element.find(f"{W}rPr/{W}rFonts")
        for part in element:
            name = markup.name_of(part)
            if name == "fldChar" and part.get(f"{W}fldCharType") == "begin":
                self.fields.append("")
            elif name == "fldChar" and part.get(f"{W}fldCharType") == "end" and self.fields:
                yield from self._field(self.fields.pop(), hidden)
            elif name == "instrText" and self.fields:
                self.fields[-1] += part.text or ""
            elif hidden:
                if name == "t" and (part.text or "").strip():
                    self.notes.add(_("Hidden text left out"), (part.text or "").strip())
            elif name == "t":
                font = "" if fonts is None else fonts.get(f"{W}ascii", "")
                yield run(symbols.as_drawn(part.text or "", font), emphasised)
            elif name == "sym" and re.fullmatch("(?![dD][89a-fA-F])[0-9A-Fa-f]{4}", code := part.get(f"{W}char", "")):
                yield run(symbols.as_drawn(chr(max(int(code, 16), 32)), part.get(f"{W}font", "")), emphasised)
            elif name in _CHARACTERS:
                yield run(_CHARACTERS[name])
            elif name in ("footnoteReference", "endnoteReference"):
                self.calls.add(inset := _inset(name.removesuffix("Reference"), part))
                yield point("note", inset)
                if part.get(f"{W}customMarkFollows") in ("1", "true"):
                    return
            elif name == "ruby":
                yield from self._pieces(part, hidden)
            elif name == "object":
                self.notes.add(_("Embedded objects, which are not read"))
            elif name in ("drawing", "pict", "AlternateContent") and part.find(f".//{W}txbxContent") is None:
                self.notes.add(_("Pictures, which are not read"))

    def _field(self, instruction: str, hidden: bool) -> Iterator[Paragraph]:
        """Most fields keep their result as ordinary text. These do not."""
        if entry := _INDEX_ENTRY.match(instruction):
            yield point("index", re.sub(r"\\(.)", r"\1", entry[1]).strip())
        elif hidden:
            return
        elif overstruck := _OVERSTRUCK.fullmatch(instruction[:1000]):
            yield run(overstruck[1])
        elif symbol := _SYMBOL_FIELD.match(instruction):
            yield run(symbols.as_drawn(chr(max(int(symbol[1]), 32)), symbol[2]))
        elif instruction.upper().split()[:1] == ["EQ"]:
            self.notes.add(_("Embedded objects, which are not read"))


def _rejoin_drop_caps(body: Element) -> None:
    """Word keeps a large first letter in a paragraph of its own, before the rest of its word."""
    for cap in body.findall(f".//{W}p"):
        frame = cap.find(f"{W}pPr/{W}framePr")
        is_cap = frame is not None and frame.get(f"{W}dropCap") in ("drop", "margin")
        if is_cap and (rest := next(cap.itersiblings(f"{W}p"), None)) is not None:
            rest[0:0] = [part for part in cap if part.tag != f"{W}pPr"]


def _inset(kind: str, element: Element) -> str:
    return f"{NOTE} {kind} {element.get(f'{W}id')}"


def _outermost(parent: Element, tag: str) -> Iterator[Element]:
    for child in parent:
        if child.tag == tag:
            yield child
        else:
            yield from _outermost(child, tag)
