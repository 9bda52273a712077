"""Translation memories: TMX 1.1 to 1.4 in, 1.4 out."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.pairs import SIDES, Pair
from termbank.formats import markup
from termbank.formats.notes import Notes
from termbank.formats.pairs.base import Input, Writable, note_other_keys
from termbank.formats.pairs.memories import BREAK, GONE, Unit, closed_up, pairs_of, text_of

TOOL = "Termbank"
TAGS = {"zh": "zh-CN", "en": "en"}
HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
<header creationtool="{TOOL}" creationtoolversion="1" segtype="sentence" o-tmf="{TOOL}" adminlang="en" \
srclang="{TAGS["zh"]}" datatype="plaintext"/>
<body>
"""

_OMEGAT_TAG = re.compile(r"</?([a-zA-Z]+)\d+/?>")  # which OmegaT keeps as text


def read(source: Input) -> Iterator[Pair]:
    return pairs_of(_units(source.file), source.notes)


def _units(file: IO[bytes]) -> Iterator[Unit]:
    tool = ""
    for element in markup.elements(file, {"header", "tu"}):
        if markup.name_of(element) == "header":
            tool = element.get("creationtool", "")
            continue
        own = tool == TOOL  # other tools number their units from 1 in every file, so their ids name nothing
        texts = [
            (markup.language_of(variant), markup.text_of(segment) if own else _text(segment, tool))
            for variant in markup.children(element, "tuv")
            for segment in markup.children(variant, "seg")
        ]
        if own:  # an empty side is not written
            texts += [(tag, "") for tag in TAGS.values()]
        properties = {prop.get("type"): prop.text or "" for prop in markup.children(element, "prop")}
        yield Unit(texts, element.sourceline, element.get("tuid", "") if own else "", properties.get("x-document", ""))


def _text(segment: markup.Element, tool: str) -> str:
    text = text_of(segment)
    if "omegat" in tool.lower():
        text = _OMEGAT_TAG.sub(lambda tag: BREAK if tag[1] == "br" else GONE, text)
    return closed_up(text)


def write(pairs: Iterable[Pair], out: IO[bytes], notes: Notes) -> None:
    out.write(HEAD.encode())
    for pair in pairs:
        note_other_keys(pair, notes)
        if pair.spans:
            notes.add(_("Pairs whose marked terms and links TMX cannot hold"), pair.id)
        if markup.ILLEGAL.search(pair.zh + pair.en + pair.id + pair.document):
            notes.add(_("Pairs with a control character that XML cannot hold, written as U+FFFD"), pair.id)
        lines = [f"<tu tuid={markup.attribute(pair.id)}>"]
        for name, value in (("document", pair.document), ("state", pair.state)):
            if value:
                lines.append(f'  <prop type="x-{name}">{markup.escape(value)}</prop>')
        for side in SIDES:
            if text := pair.text(side):
                lines.append(f'  <tuv xml:lang="{TAGS[side]}"><seg>{markup.escape(text)}</seg></tuv>')
        out.write("\n".join([*lines, "</tu>\n"]).encode())
    out.write(b"</body>\n</tmx>\n")


FORMAT = Writable(
    "TMX",
    read,
    gettext_noop("A translation memory: the sentences without their terms."),
    "tmx",
    "application/xml",
    write,
)
