"""The paragraphs of a text that is still to be cut into sentences: DOCX, PDF, EPUB, HTML, Markdown or plain text."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Side
from mcgnn.core.paragraphs import CODE, Paragraph
from mcgnn.text import passages
from termbank.formats import archives, decoding
from termbank.formats.books import asides, epub, html, markdown, pdf, plain, structure, word
from termbank.formats.books.blocks import Block, paragraphs_of
from termbank.formats.languages import side_of_text
from termbank.formats.notes import Notes

BOTH = "both"
DOCX, PDF, EPUB, HTML, MARKDOWN, TEXT = "DOCX", "PDF", "EPUB", "HTML", "Markdown", gettext_noop("Plain text")

_HTML = re.compile(r"(?is)\s*+(?:<\?xml[^>]*>\s*+|<!--.*?-->\s*+)*+<(?:!DOCTYPE html|html|head|body|meta|table)\b")


def is_pdf(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(1024).lstrip(b"\xef\xbb\xbf\r\n\0 ").startswith(b"%PDF-")


def format_of(name: str, file: IO[bytes]) -> str:
    """The content decides; the name's extension settles what it leaves open."""
    if is_pdf(file):
        return PDF
    if archives.is_zip(file):
        members = archives.members(file)
        if any(map(word.MAIN_PART.fullmatch, members)):
            return DOCX
        if epub.CONTAINER in members:
            return EPUB
        raise InputError(_("this archive is not DOCX, EPUB or a workbook; unpack it, or save it as one of those"))
    with decoding.opened(file) as text:
        head = text.read(20_000)
    extension = PurePath(name).suffix.lower()
    if extension in (".html", ".htm", ".xhtml") or _HTML.match(head):
        return HTML
    return MARKDOWN if extension in (".md", ".markdown") or markdown.TABLE_RULE.search(head) else TEXT


def blocks_of(name: str, file: IO[bytes], notes: Notes) -> Iterable[Block]:
    kind = format_of(name, file)
    if read_bytes := {DOCX: word.read, PDF: pdf.read, EPUB: epub.read}.get(kind):
        return read_bytes(file, notes)
    text = decoding.whole(file)
    if kind == HTML:
        return html.read({name: html.parse(text)}, notes)
    return markdown.read(text, notes) if kind == MARKDOWN or re.match(r"\s*#+ ", text) else plain.read(text)


def read(name: str, file: IO[bytes], notes: Notes | None = None) -> list[Paragraph]:
    """`notes` takes what is not read."""
    notes = notes or Notes()
    paragraphs = (
        each if each.kind == CODE else each.stripped() for each in paragraphs_of(blocks_of(name, file, notes))
    )
    filled = [each for each in paragraphs if any(map(str.isalnum, each.text)) or (each.kind and each.text.strip())]
    if not (found := structure.recognised(filled, notes)):
        raise InputError(_("the file holds no text"))
    return found


def sentences_of(paragraphs: list[Paragraph], side: Side) -> list[Paragraph]:
    """An example, a formula, a piece of code or an entry of the bibliography counts as one sentence."""
    return asides.with_run_in_examples(passages.sentences_of(asides.marked(paragraphs, side), side))


def language_of(paragraphs: list[Paragraph]) -> str:
    """The side that a text is, or `BOTH` if the paragraphs take turns."""
    prose = [each for each in asides.marked(paragraphs, "zh") if not each.kind] or paragraphs
    sides = [side_of_text(paragraph.text[:2000]) for paragraph in prose]
    size: Counter[Side | None] = Counter()
    for paragraph, side in zip(prose, sides, strict=True):
        size[side] += len(paragraph.text)
    turns = sum(1 for _run in groupby(filter(None, sides)))
    # A translation has about three letters for each character.
    if size["zh"] < size["en"] <= size["zh"] * 12 and (turns == 2 or turns * 4 > len(prose)):
        return BOTH
    return "en" if size["zh"] * 6 < size["en"] else "zh"


def separate(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[Paragraph]]:
    """The two texts of a file in which they take turns. A paragraph of neither script stays with the one before."""
    texts: dict[Side, list[Paragraph]] = {"zh": [], "en": []}
    side: Side = "zh"
    for paragraph in paragraphs:
        side = side_of_text(paragraph.text[:2000]) or side
        texts[side].append(paragraph)
    return texts["zh"], texts["en"]
