"""Letters that a PDF draws in parts, or away from their word."""

import re
import unicodedata
from itertools import groupby
from statistics import median_low

from termbank.formats.books.pdf.letters import Letter

MOST_DROP_CAPS = 10  # on a page
REACH = 150  # letters between an accent and its own, since PDFium may put it at the end of the line

# Each accent as it stands alone, and as it combines.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)


def mended(letters: list[Letter]) -> list[Letter]:
    return _with_drop_caps_raised(_with_accents(_without_echoes(letters)))


def _with_accents(letters: list[Letter]) -> list[Letter]:
    """TeX draws ǎ as two characters, one over the other."""
    letters, taken = letters.copy(), set()
    accents = [at for at, letter in enumerate(letters) if letter.text in _ACCENTS]
    for at in sorted(accents, key=lambda at: -letters[at].depth):  # of two, as on ǚ, the lower comes first
        near = range(max(at - REACH, 0), min(at + REACH, len(letters)))
        if (base := next((other for other in near if _bears(letters[other], letters[at])), None)) is not None:
            text = letters[base].text.replace("ı", "i") + _ACCENTS[letters[at].text]
            letters[base] = letters[base]._replace(text=unicodedata.normalize("NFC", text))
            taken.add(at)
    return [letter for at, letter in enumerate(letters) if at not in taken]


def _bears(letter: Letter, accent: Letter) -> bool:
    is_under = letter.left < (accent.left + accent.right) / 2 < letter.right
    is_level = is_under and abs(letter.depth - accent.depth) < letter.type.size / 2
    return is_level and letter.text[:1].isalpha() and letter.text not in _ACCENTS


def _without_echoes(letters: list[Letter]) -> list[Letter]:
    """PDFium repeats a letter with an accent, such as X̄, if the accent is drawn apart. The copy has no width."""
    text = "".join(letter.text[:1] or " " for letter in letters)
    copies = [range(*found.span(2)) for found in re.finditer(r"(\w[\u0300-\u036f]+)(\1)", text)]
    echoes = {at for copy in copies if letters[copy.start].right - letters[copy.start].left < 1 for at in copy}
    return [letter for at, letter in enumerate(letters) if at not in echoes]


def _with_drop_caps_raised(letters: list[Letter]) -> list[Letter]:
    """A large first letter that reaches down beside several lines begins the top one, wherever the file draws it."""
    usual = median_low([letter.type.size for letter in letters] or [0])
    runs = (list(group) for _place, group in groupby(letters, lambda letter: (letter.type.size, round(letter.depth))))
    large = (own for own in runs if own[0].type.size > usual * 1.8 and len(own) < 5)
    initials = [own for own in large if sum(letter.text.isalpha() for letter in own) == 1]  # P or “P
    for initial in initials[:MOST_DROP_CAPS]:
        cap = [letter for letter in initial if letter.text.strip()]
        if beside := [letter for letter in letters if _is_beside(cap[-1], letter)]:
            first = min(beside, key=lambda letter: (round(letter.depth / letter.type.size), letter.left))
            letters = [letter for letter in letters if letter not in initial]
            at = letters.index(first)
            if cap[-1].text in "AI" and _is_a_word(letters, at):
                cap.append(cap[-1]._replace(text=" ", left=cap[-1].right))
            letters[at:at] = (letter._replace(depth=first.depth, type=first.type) for letter in cap)
    return letters


def _is_beside(cap: Letter, letter: Letter) -> bool:
    """On one of the lines that the cap passes on its way down."""
    size = letter.type.size
    is_passed = size * 0.3 < cap.depth - letter.depth < cap.type.size * 0.9
    return is_passed and size * 1.8 < cap.type.size and -size < letter.left - cap.right < size * 1.5


def _is_a_word(letters: list[Letter], start: int) -> bool:
    """Whether the page has the word at `start` again. No space tells "A|tone" from "A|nother"."""
    text = "".join(letter.text[:1] or " " for letter in letters).lower()
    word = re.match(r"\w+", text[start:])
    return bool(word and re.search(rf" {word[0]}\b", f"{text[:start]} {text[start + word.end() :]}"))
