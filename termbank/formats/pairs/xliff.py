"""XLIFF 1.2 and 2, one pair for each segment."""

import re
from collections.abc import Iterator
from typing import IO

from mcgnn.core.pairs import Pair
from termbank.formats import markup
from termbank.formats.markup import Element
from termbank.formats.pairs.base import Format, Input
from termbank.formats.pairs.memories import Unit, closed_up, pairs_of, text_of

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_INDENT = re.compile(r"(?<![ \t\r\n])[ \t\r]*\n[ \t\r\n]*")


def read(source: Input) -> Iterator[Pair]:
    return pairs_of(_units(source.file), source.notes)


def _units(file: IO[bytes]) -> Iterator[Unit]:
    for unit in markup.elements(file, {"trans-unit", "unit"}, emptying="internal-file"):
        source_tag = _inherited(unit, "source-language") or _inherited(unit, "srcLang")
        target_tag = _inherited(unit, "target-language") or _inherited(unit, "trgLang")
        for source, target in _segments(unit):
            original, translation = _text(source), _text(target)
            if _inherited(unit, "translate") == "no" and translation in ("", original):
                continue
            tag = target_tag or ("" if target is None else _inherited(target, markup.LANGUAGE))
            if original.strip() or translation.strip():
                yield Unit([(source_tag, original), (tag, translation)], unit.sourceline)


def _segments(unit: Element) -> list[tuple[Element | None, Element | None]]:
    if markup.name_of(unit) == "unit":
        return [(part.find("{*}source"), part.find("{*}target")) for part in markup.children(unit, "segment")]
    target = unit.find("{*}target")
    sources, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    if sources and targets:
        return [(sources.get(name), targets.get(name)) for name in sources | targets]
    return [(unit.find("{*}source"), target)]


def _marked(text: Element | None) -> dict[str, Element]:
    marks = [] if text is None else [mark for mark in text.iter("{*}mrk") if mark.get("mtype") == "seg"]
    return {mark.get("mid") or f"#{number}": mark for number, mark in enumerate(marks)}


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    for point in element.iter("{*}cp"):
        digits = point.get("hex", "")
        if re.fullmatch("[0-9A-Fa-f]{1,6}", digits) and int(digits, 16) <= 0x10FFFF:
            point.text = f"\ufdd0{digits}\ufdd1"  # lxml holds no control characters, which are what <cp> is for
    text = text_of(element)
    if _inherited(element, _SPACE) != "preserve":
        text = _INDENT.sub(" ", text).strip(" \t")
    text = closed_up(text)
    return re.sub("\ufdd0(0?[0-9A-Fa-f]{1,5}|10[0-9A-Fa-f]{4})\ufdd1", lambda found: chr(int(found[1], 16)), text)


def _inherited(element: Element, attribute: str) -> str:
    return next(filter(None, (each.get(attribute) for each in (element, *element.iterancestors()))), "")


FORMAT = Format("XLIFF", read)
