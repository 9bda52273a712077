"""What TMX and XLIFF have in common: texts that are tagged with their language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from mcgnn.core.pairs import SIDES, Pair, Side
from termbank.formats import languages, markup
from termbank.formats.books.lines import is_wide
from termbank.formats.markup import Element
from termbank.formats.notes import Notes

CODES = frozenset({"bpt", "ept", "ph", "it", "ut", "x"})  # what these hold is another format's markup
BREAK, GONE = "\ufdd2", "\ufdd3"  # where a code stood, until `closed_up`: characters that no text has

_BREAK = re.compile(
    r"\b(?:br|lb|cr|tab|line|par|linebreak|softbreak|softreturn|newline|nbsp)\b|\\[nt]|&#(?:10|13|9);", re.I
)
_GAP = re.compile(f"(?<! ) *+[{BREAK}{GONE}][{BREAK}{GONE} ]*+")


@dataclass(frozen=True, slots=True)
class Unit:
    texts: list[tuple[str, str]]  # language tag and text
    line: int | None
    id: str = ""
    document: str = ""


def text_of(segment: Element) -> str:
    """As last revised, with `BREAK` or `GONE` for each code."""
    parts = [segment.text or ""]
    for child in segment:
        if markup.name_of(child) in (*CODES, "lb"):
            parts.append(BREAK if _breaks_line(child) else GONE)
        else:
            parts.append(GONE if _is_deleted(child) else text_of(child))
        parts.append(child.tail or "")
    return "".join(parts)


def closed_up(text: str) -> str:
    """A code leaves one space where it broke the line or stood between spaces. Chinese runs on after a break."""

    def gap(found: re.Match[str]) -> str:
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        broken = BREAK in found[0] and not (is_wide(before) and is_wide(after))
        return " " if before and after and (broken or " " in found[0]) else ""

    return _GAP.sub(gap, text)


def _breaks_line(code: Element) -> bool:
    """Trados says elsewhere what a code stands for. One that stands alone inside a word is taken for a break."""
    name, content = markup.name_of(code), markup.text_of(code)
    if name not in ("ph", "x", "ut", "lb"):
        return False
    about = [value for key, value in code.items() if key in ("type", "ctype", "subType", "equiv", "equiv-text", "disp")]
    if (
        name == "lb"
        or _BREAK.search(" ".join([content, *about]))
        or any(map(str.isspace, about))
        or 'val="\n"' in content
    ):
        return True
    previous, parent = code.getprevious(), code.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    described = content or any(map(str.isalpha, "".join(about)))
    return not described and bool(re.fullmatch("[A-Za-z,.;:][A-Za-z]", (before or "")[-1:] + (code.tail or "")[:1]))


def _is_deleted(mark: Element) -> bool:
    changes = [value for key, value in mark.items() if key.endswith("tctype")]
    return mark.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted") or changes == ["del"]


def pairs_of(units: Iterable[Unit], notes: Notes) -> Iterator[Pair]:
    """Where a unit has two kinds of Chinese or English, the kind that the file used first is taken."""
    seen: dict[str, int] = {}
    for unit in units:
        tagged = [(tag or languages.side_of_text(text) or "", text) for tag, text in unit.texts]
        for tag, _text in tagged:
            if len(seen) < 1000:
                seen.setdefault(tag.lower(), len(seen))
        texts: dict[Side, list[str]] = {"zh": [], "en": []}
        for tag, text in sorted(tagged, key=lambda each: seen.get(each[0].lower(), len(seen))):
            if text.strip() and (side := languages.side_of_tag(tag)):
                texts[side].append(text)
        if any(len(texts[side]) > 1 for side in SIDES):
            notes.add(_("Units with two texts in one language, of which one was taken"), unit.line)
        if any(texts.values()):
            zh, en = (texts[side][0] if texts[side] else "" for side in SIDES)
            yield Pair(zh, en, id=unit.id, document=unit.document, labelled=False, line=unit.line)
        else:
            notes.add(_("Units left out, as they have no Chinese or English text"), unit.line)
    if seen and not set(map(languages.side_of_tag, seen)) >= set(SIDES):
        raise languages.wrong_languages(seen)
