"""The letters of a PDF's page, in the order in which the file draws them. Lengths are in points."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from termbank.formats.books import symbols

UNNAMED = "\ufffd"  # a character that its font does not name

_STRESSED = re.compile(r"ital|oblique|bold|black|demi|-it$|cmti|cmbx|kai|hei", re.IGNORECASE)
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


class Type(NamedTuple):
    font: str
    size: float
    stress: str  # what sets it apart, such as "ital"
    cos: float
    sin: float


class Letter(NamedTuple):
    text: str
    left: float
    right: float
    depth: float
    type: Type
    is_raised: bool = False  # by its own shape, as a font's superior figures are


def letters_of(text: Any, pdfium: Any) -> Iterator[Letter]:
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
            character = UNNAMED
        elif 0xF020 <= code <= 0xF0FF:
            character = symbols.as_drawn(character, "wingdings" if "wingdings" in own.font.lower() else "symbol")
        is_raised = character in _SUPERIOR or (
            character.isdecimal() and own.cos > 0.7 and text.get_charbox(at)[1] - y.value > own.size * 0.25
        )
        if own.size and math.isfinite(left + width):
            depth = x.value * own.sin - y.value * own.cos
            yield (last := Letter(character, left, left + width, depth, own, is_raised))


def _type(page: Any, at: int, pdfium: Any) -> Type:
    name, matrix = ctypes.create_string_buffer(200), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetFontInfo(page, at, name, len(name), None)
    pdfium.FPDFText_GetMatrix(page, at, matrix)
    font, stretch = name.value.decode(errors="replace"), math.hypot(matrix.a, matrix.b) or 1
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / stretch
    slanted = abs(matrix.a * matrix.c + matrix.b * matrix.d) > 0.1 * stretch * height
    stress = "".join(_STRESSED.findall(font.rpartition("+")[2])) + "/" * slanted
    size = round(abs(pdfium.FPDFText_GetFontSize(page, at)) * height, 1)
    return Type(font, size, stress, matrix.a / stretch, matrix.b / stretch)
