"""The lines of a PDF's text layer, in the order in which the file draws them. Lengths are in points."""

import ctypes
import math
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
from termbank.formats.books import symbols
from termbank.formats.books.lines import is_wide
from termbank.formats.notes import Notes

CELL_GAP = 2  # times the type's size: a wider gap in a line parts two cells
MOST_DROP_CAPS = 10  # on a page

_PDFIUM = threading.Lock()  # the library is not safe in threads, even for different files
_STRESSED = re.compile(r"ital|oblique|bold|black|demi|-it$|cmti|cmbx|kai|hei", re.IGNORECASE)
_CALL = re.compile(r"[\[(〔]?([\d⁰¹²³⁴-⁹]{1,3}|[*∗†‡§]{1,3}|[①-⑳])[\])〕]?")
_SUPERIOR = {*"⁰¹²³⁴⁵⁶⁷⁸⁹", *map(chr, range(ord("①"), ord("⑳") + 1))}
# Fonts draw 文 and the radical ⽂ with one glyph, and a PDF often names the radical.
_RADICALS = (
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⼾",
    "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟户",
)
_CHARACTERS: dict[int, str] = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))},
    **{ord(radical): character for radical, character in zip(*_RADICALS, strict=True)},
    0x2: "-",  # PDFium's sign for a hyphen that ends a line
    0xFFFE: "-",
}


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


class _Type(NamedTuple):
    font: str
    size: float
    stress: str  # what sets it apart, such as "ital"
    cos: float
    sin: float


class _Letter(NamedTuple):
    text: str
    left: float
    right: float
    depth: float
    type: _Type
    is_raised: bool = False  # by its own shape, as a font's superior figures are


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
        letters = _with_drop_caps_raised(_without_echoes(list(_letters(page.get_textpage(), pdfium))))
        kinds = [
            pdfium.FPDFPageObj_GetType(pdfium.FPDFPage_GetObject(page, at))
            for at in range(pdfium.FPDFPage_CountObjects(page))
        ]
        page.close()
        stresses.update(letter.type.stress for letter in letters)
        unreadable += sum(letter.text == "\ufffd" for letter in letters)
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


def _letters(text: Any, pdfium: Any) -> Iterator[_Letter]:
    """A space has no place of its own. One that PDFium only supposes is empty."""
    page, types = text.raw, {}
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    last = None
    for at in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(page, at)
        if code in (0x20, 0xA0, 0x3000, 9, 10, 13):
            if last and code > 13:
                yield last._replace(text="" if pdfium.FPDFText_IsGenerated(page, at) else chr(code), left=last.right)
            continue
        if (holder := bytes(pdfium.FPDFText_GetTextObject(page, at))) not in types:
            types[holder] = _type(page, at, pdfium)
        own = types[holder]
        pdfium.FPDFText_GetCharOrigin(page, at, x, y)
        pdfium.FPDFText_GetLooseCharBox(page, at, box)
        left = x.value * own.cos + y.value * own.sin
        width = box.right - x.value if own.cos > 0.7 else box.top - box.bottom
        character = _CHARACTERS.get(code) or chr(min(code, 0x10FFFF))
        if character < " " or pdfium.FPDFText_HasUnicodeMapError(page, at):
            character = "\ufffd"
        elif 0xF020 <= code <= 0xF0FF:
            character = symbols.as_drawn(character, "wingdings" if "wingdings" in own.font.lower() else "symbol")
        is_raised = character in _SUPERIOR or (
            character.isdecimal() and own.cos > 0.7 and text.get_charbox(at)[1] - y.value > own.size * 0.25
        )
        if own.size and math.isfinite(left + width):
            depth = x.value * own.sin - y.value * own.cos
            yield (last := _Letter(character, left, left + width, depth, own, is_raised))


def _without_echoes(letters: list[_Letter]) -> list[_Letter]:
    """PDFium repeats a letter with an accent, such as X̄, if the accent is drawn apart. The copy has no width."""
    text = "".join(letter.text[:1] or " " for letter in letters)
    copies = [range(*found.span(2)) for found in re.finditer(r"(\w[\u0300-\u036f]+)(\1)", text)]
    echoes = {at for copy in copies if letters[copy.start].right - letters[copy.start].left < 1 for at in copy}
    return [letter for at, letter in enumerate(letters) if at not in echoes]


def _with_drop_caps_raised(letters: list[_Letter]) -> list[_Letter]:
    """A large first letter that reaches down beside several lines begins the top one, wherever the file draws it."""
    usual = median_low([letter.type.size for letter in letters] or [0])
    runs = (list(group) for _place, group in groupby(letters, lambda letter: (letter.type.size, round(letter.depth))))
    large = ([letter for letter in own if letter.text.strip()] for own in runs if own[0].type.size > usual * 1.8)
    caps = [own for own in large if len(own) < 4 and sum(letter.text.isalpha() for letter in own) == 1]  # P or “P
    for cap in caps[:MOST_DROP_CAPS]:
        beside = [letter for letter in letters if _is_beside(cap[-1], letter)]
        if beside:
            first = min(beside, key=lambda letter: (round(letter.depth / letter.type.size), letter.left))
            letters = [letter for letter in letters if (letter.depth, letter.type) != (cap[0].depth, cap[0].type)]
            at = letters.index(first)
            if cap[-1].text in "AI" and _is_a_word(letters, at):
                cap.append(cap[-1]._replace(text=" ", left=cap[-1].right))
            letters[at:at] = (letter._replace(depth=first.depth, type=first.type) for letter in cap)
    return letters


def _is_beside(cap: _Letter, letter: _Letter) -> bool:
    """On one of the lines that the cap passes on its way down."""
    size = letter.type.size
    is_passed = size * 0.3 < cap.depth - letter.depth < cap.type.size * 0.9
    return is_passed and size * 1.8 < cap.type.size and -size < letter.left - cap.right < size * 1.5


def _is_a_word(letters: list[_Letter], start: int) -> bool:
    """Whether the page has the word at `start` again. No space tells "A|tone" from "A|nother"."""
    text = "".join(letter.text[:1] or " " for letter in letters).lower()
    word = re.match(r"\w+", text[start:])
    return bool(word and re.search(rf" {word[0]}\b", f"{text[:start]} {text[start + word.end() :]}"))


def _type(page: Any, at: int, pdfium: Any) -> _Type:
    name, matrix = ctypes.create_string_buffer(200), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetFontInfo(page, at, name, len(name), None)
    pdfium.FPDFText_GetMatrix(page, at, matrix)
    font, stretch = name.value.decode(errors="replace"), math.hypot(matrix.a, matrix.b) or 1
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / stretch
    slanted = abs(matrix.a * matrix.c + matrix.b * matrix.d) > 0.1 * stretch * height
    stress = "".join(_STRESSED.findall(font.rpartition("+")[2])) + "/" * slanted
    size = round(abs(pdfium.FPDFText_GetFontSize(page, at)) * height, 1)
    return _Type(font, size, stress, matrix.a / stretch, matrix.b / stretch)


def _rows(letters: list[_Letter]) -> Iterator[list[_Letter]]:
    row: list[_Letter] = []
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


def _cells(row: list[_Letter], usual: set[str]) -> Iterator[Line]:
    size = Counter(letter.type.size for letter in row).most_common(1)[0][0]
    if len(row) < 4:
        size = max(letter.type.size for letter in row)
    depth = next(letter.depth for letter in row if letter.type.size == size)
    drawn = [letter for letter in row if letter.text.strip()]
    spread = median_low([0, *(max(other.left - one.right, 0) for one, other in pairwise(drawn))])
    cells: list[list[_Letter]] = [[]]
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


def _first_word(letters: list[_Letter]) -> float:
    """As much as has to go on one line. A Chinese character takes the punctuation after it along."""
    for at, letter in enumerate(letters[1:], 1):
        previous = letters[at - 1].text
        is_chinese = is_wide(letter.text[:1]) and letter.text.isalpha()
        if previous == "-" or not letter.text.strip() or (is_chinese and previous not in "（“‘《「"):
            return letters[at - 1].right - letters[0].left
    return letters[-1].right - letters[0].left


def _text(letters: list[_Letter], size: float, depth: float, usual: set[str]) -> Paragraph:
    def look(letter: _Letter) -> tuple[bool, bool]:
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
