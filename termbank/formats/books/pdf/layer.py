"""The lines of a PDF's text layer, in the order in which the file draws them. Lengths are in points."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.paragraphs import Mark, Paragraph, joined, run
from termbank.formats import archives, limits
from termbank.formats.books.lines import is_wide
from termbank.formats.books.pdf.letters import UNNAMED, Letter, letters_of
from termbank.formats.books.pdf.mending import mended
from termbank.formats.notes import Notes

CELL_GAP = 2  # times the type's size: a wider gap in a line parts two cells

_PDFIUM = threading.Lock()  # the library is not safe in threads, even for different files
_CALL = re.compile(r"[\[(〔]?([\d⁰¹²³⁴-⁹]{1,3}|[*∗†‡§]{1,3}|[①-⑳])[\])〕]?")


class Line(NamedTuple):
    """In `text`, a mark of a note covers a raised or circled number, which may or may not call for one."""

    text: Paragraph
    left: float
    right: float
    depth: float  # of its baseline, downwards
    size: float
    first_word: float  # its width
    follows_cell: bool = False


class Page(NamedTuple):
    label: str
    lines: list[Line]


def pages_of(file: IO[bytes], notes: Notes) -> list[Page]:
    import pypdfium2  # few processes need it

    file.seek(0)
    with _PDFIUM, archives.damage_reported():
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise archives.encrypted() from None
            raise
        with document:
            if len(document) > limits.MAX_PAGES:
                raise InputError(_("the file has more than %(limit)d pages; split it") % {"limit": limits.MAX_PAGES})
            return _pages(document, pypdfium2.raw, notes)


def plain_number(text: str) -> str:
    """³ and ③ are 3."""
    return unicodedata.normalize("NFKC", text)


def _pages(document: Any, pdfium: Any, notes: Notes) -> list[Page]:
    pages = []
    stresses: Counter[str] = Counter()
    unreadable = scanned = 0
    for number, page in enumerate(document):
        letters = mended(list(letters_of(page.get_textpage(), pdfium)))
        kinds = [
            pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(page, at))
            for at in range(pdfium.FPDFPage_CountObjects(page))
        ]
        page.close()
        stresses.update(letter.type.stress for letter in letters)
        if unnamed := sum(letter.text == UNNAMED for letter in letters):
            unreadable += unnamed
            notes.add(_("Pages with characters that their fonts do not name, which are not read"), str(number + 1))
        if stresses.total() > limits.MAX_BOOK:
            raise InputError(_("the text has more than %(limit)d characters; split it") % {"limit": limits.MAX_BOOK})
        if pdfium.FPDF_PAGEOBJ_IMAGE in kinds or (kinds and not letters):
            scanned += len(letters) < 80
            remark = _("Pages with pictures, which are not read") if letters else _("Pages with no text layer left out")
            notes.add(remark, str(number + 1))
        usual = {stress for stress, count in stresses.items() if count > stresses.total() * 0.4} | {""}
        lines = [line for row in _rows(letters) for line in _cells(row, usual)]
        pages.append(Page(document.get_page_label(number)[:20] or str(number + 1), lines))
    if not any(page.lines for page in pages) or scanned > max(len(pages) * 0.9, 1):
        raise InputError(_("the file is a scan with no text layer; run text recognition (OCR) on it first"))
    if unreadable * 5 > stresses.total():
        raise InputError(_("the file's fonts do not say which characters they draw; run text recognition (OCR) on it"))
    return pages


def _rows(letters: list[Letter]) -> Iterator[list[Letter]]:
    row: list[Letter] = []
    largest = None
    for letter in letters:
        size = letter.type.size
        is_off = largest and abs(letter.depth - largest.depth) > 0.7 * max(size, largest.type.size)
        # A tall letter or bracket would otherwise take in the next line too.
        returns = row and letter.depth - row[-1].depth > size and row[-1].left - letter.left > 5 * size
        if is_off or returns:
            yield row
            row, largest = [], None
        row.append(letter)
        largest = letter if not largest or size > largest.type.size else largest
    if row:
        yield row


def _cells(row: list[Letter], usual: set[str]) -> Iterator[Line]:
    size = Counter(letter.type.size for letter in row).most_common(1)[0][0]
    if len(row) < 4:
        size = max(letter.type.size for letter in row)
    depth = next(letter.depth for letter in row if letter.type.size == size)
    drawn = [letter for letter in row if letter.text.strip()]
    spread = median_low([0, *(max(other.left - one.right, 0) for one, other in pairwise(drawn))])
    cells: list[list[Letter]] = [[]]
    for at, letter in enumerate(row):
        if at and letter.left - row[at - 1].right > CELL_GAP * size:
            cells.append([])
        if not letter.text and 0 < at < len(row) - 1:
            # Chinese is spread to fill the line, and set with gaps beside Latin letters. Neither is a space.
            least = (-1, 0.45, 0.18)[is_wide(row[at - 1].text[:1]) + is_wide(row[at + 1].text[:1])]
            letter = letter._replace(text=" " if row[at + 1].left - letter.left - spread > size * least else "")
        cells[-1].append(letter)
    for number, cell in enumerate(cells):
        if (text := _text(cell, size, depth, usual)).text:
            yield Line(text, cell[0].left, cell[-1].right, depth, size, _first_word(cell), follows_cell=number > 0)


def _first_word(letters: list[Letter]) -> float:
    """As much as has to go on one line. A Chinese character takes the punctuation after it along."""
    for at, letter in enumerate(letters[1:], 1):
        previous = letters[at - 1].text
        is_chinese = is_wide(letter.text[:1]) and letter.text.isalpha()
        if previous == "-" or not letter.text.strip() or (is_chinese and previous not in "（“‘《「"):
            return letters[at - 1].right - letters[0].left
    return letters[-1].right - letters[0].left


def _text(letters: list[Letter], size: float, depth: float, usual: set[str]) -> Paragraph:
    def look(letter: Letter) -> tuple[bool, bool]:
        raised = letter.type.size < size * 0.92 and depth - letter.depth > size * 0.15
        return raised or letter.is_raised, letter.type.stress not in usual

    pieces = []
    for (raised, stressed), group in groupby(letters, look):
        units = "".join(letter.text for letter in group).encode("utf-16-le", "surrogatepass")
        text = units.decode("utf-16-le", "replace")
        if call := _CALL.fullmatch(text.rstrip()) if raised else None:
            pieces.append(Paragraph(text, marks=(Mark("note", 0, call.end(), plain_number(call[1])),)))
        else:
            pieces.append(run(text, stressed))
    return joined(pieces).stripped()
