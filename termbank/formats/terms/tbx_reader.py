"""Reads TBX of 2008 (tig and ntig) and of 2019 (DCA and DCT style), in any dialect."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from mcgnn.core.pairs import SIDES, Side
from termbank.formats import markup
from termbank.formats.languages import side_of_tag, side_of_text, wrong_languages
from termbank.formats.markup import Element, name_of
from termbank.formats.notes import Notes
from termbank.formats.terms import records, words
from termbank.formats.terms.entries import Reading
from termbank.formats.terms.records import ConceptRecord, Passage, TermRecord
from termbank.formats.terms.tbx_writer import CATEGORY, MARK, ORIGIN

_LANGUAGES = ("langSec", "langSet")
_TERMS = ("termSec", "tig", "ntig")
_TYPED = ("descrip", "admin", "termNote", "ref", "descripNote", "adminNote")
_GROUPS = ("descripGrp", "adminGrp", "termNoteGrp")
_STATUSES = ("administrativeStatus", "usageStatus", "normativeAuthorization")
_RELATIONS = {
    "relatedConceptBroader": records.BROADER,
    "broaderConceptGeneric": records.BROADER,
    "superordinateConceptGeneric": records.BROADER,
    "relatedConceptNarrower": records.NARROWER,
    "subordinateConceptGeneric": records.NARROWER,
    "relatedConcept": records.RELATED,
    "crossReference": records.RELATED,
}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_INDENTATION = re.compile(r"\n(?:\t|  )[ \t]*")
_OWN_NOTE = re.compile(f"{MARK}(state|everyday|pinyin|traditional|status): (.*)")


class _Item(NamedTuple):
    text: str
    source: str
    element: Element


class _Items(defaultdict[str, list[_Item]]):
    """What one level of an entry says, by data category."""

    def first(self, *names: str) -> str:
        return next((item.text for name in names for item in self[name]), "")

    def joined(self, separator: str, *names: str) -> str:
        return separator.join(item.text for name in names for item in self[name])


def read(file: IO[bytes], reading: Reading) -> Iterator[ConceptRecord]:
    tags: set[str] = set()
    is_own = False
    for element in markup.elements(file, ("sourceDesc", "conceptEntry", "termEntry")):
        if name_of(element) == "sourceDesc":
            lines = [markup.text_of(paragraph).strip() for paragraph in element]
            is_own = is_own or ORIGIN in lines
            reading.categories += _categories(lines)
        else:
            if not is_own:
                unwrap(element)
            yield _concept(element, tags, reading.notes)
    if tags and not set(map(side_of_tag, tags)) >= set(SIDES):
        raise wrong_languages(tags)


def unwrap(entry: Element) -> None:
    """In other tools' files, a line break with indentation after it comes from the layout of the XML."""
    for element in entry.iter():
        if element.get(_SPACE) != "preserve" and element.text and "\n" in element.text:
            element.text = _INDENTATION.sub(" ", element.text)
        if element.tail and "\n" in element.tail:
            element.tail = _INDENTATION.sub(" ", element.tail)


def _categories(lines: list[str]) -> Iterator[dict[str, Any]]:
    """A line that someone has spoilt is passed over, and its category is then an unknown one like any other."""
    for line in lines:
        with suppress(ValueError, RecursionError):
            if line.startswith(CATEGORY) and isinstance(found := json.loads(line.removeprefix(CATEGORY)), dict):
                yield found


def _concept(entry: Element, tags: set[str], notes: Notes) -> ConceptRecord:
    items = _items(entry)
    terms: list[TermRecord] = []
    definitions = [Passage(_side(item), item.text, item.source) for item in items["definition"]]
    contexts: list[Passage] = []
    remarks, sources, superseded = [items.joined("\n\n", "note", "explanation")], [items.joined("; ", "source")], []
    for section in (child for child in entry if name_of(child) in _LANGUAGES):
        tags.add(tag := markup.language_of(section))
        if (side := side_of_tag(tag)) is None:
            notes.add(_("Sections left out for being in the language “%(name)s”") % {"name": tag[:20]})
            continue
        shared = _items(section)
        definitions += (Passage(side, item.text, item.source) for item in shared["definition"])
        remarks.append(shared.joined("\n\n", "note"))
        sources.append(shared.joined("; ", "source"))
        for own in (_items(child) for child in section if name_of(child) in _TERMS):
            if own["term"]:
                terms.append(term := _term(side, own, terms))
                definitions += (Passage(side, item.text, item.source) for item in own["definition"])
                contexts += (Passage(side, item.text, item.source, term.text) for item in own["context"])
                superseded.append(own.first(*_STATUSES).startswith("superseded"))
    state = words.state(items.first("state", "elementWorkingStatus", "processStatus"))
    return ConceptRecord(
        terms=tuple(terms),
        uid=words.uid(entry.get("id", "")),
        state=state or (records.OBSOLETE if superseded and all(superseded) else records.APPROVED),
        categories=tuple(item.text for item in items["subjectField"]),
        definitions=tuple(definitions),
        contexts=tuple(contexts),
        note="\n\n".join(filter(None, remarks)),
        source="; ".join(filter(None, sources)),
        everyday=bool(items["everyday"]),
        relations=tuple(
            (item.text if item.text in records.RELATIONS else kind, words.uid(target))
            for name, kind in _RELATIONS.items()
            for item in items[name]
            if (target := item.element.get("target"))
        ),
        line=entry.sourceline,
    )


def _term(side: Side, own: _Items, earlier: list[TermRecord]) -> TermRecord:
    element = own["term"][0].element
    section = next(ancestor for ancestor in element.iterancestors() if name_of(ancestor) in _TERMS)
    term = TermRecord(
        language=side,
        text=" ".join(own.first("term").split()),
        status=words.status(own.first("status", *_STATUSES)) or "",
        part_of_speech=words.part_of_speech(own.first("partOfSpeech")),
        pinyin=own.first("pinyin", "pronunciation"),
        traditional=own.first("traditional"),
        source=own.joined("; ", "source"),
        note=own.joined("\n\n", "note", "usageNote"),
        uid=words.uid(element.get("id") or section.get("id") or ""),
        kind=words.kind(own.first("termType")),
    )
    return records.one_preferred(term, earlier)


def _items(level: Element) -> _Items:
    items = _Items(list)
    for child in (part for one in level for part in (one if name_of(one) == "termGrp" else [one])):
        if name_of(child) in (*_LANGUAGES, *_TERMS, "transacGrp"):
            continue
        head, *details = list(child) if name_of(child) in _GROUPS and len(child) else [child]
        text = _text(head)
        if name_of(head) == "note" and (own := _OWN_NOTE.fullmatch(text)):
            items[own[1]].append(_Item(own[2], "", head))
        elif text or head.get("target"):
            source = "; ".join(
                _text(detail) for detail in details if _category(detail) in ("source", "sourceIdentifier")
            )
            items[_category(head)].append(_Item(text, source, head))
    return items


def _category(element: Element) -> str:
    """DCA style names a data category in an attribute, and DCT style as the element."""
    return element.get("type", "") if name_of(element) in _TYPED else name_of(element)


def _text(element: Element) -> str:
    return markup.text_of(element, without=("bpt", "ept", "ph")).strip()


def _side(item: _Item) -> Side:
    return side_of_tag(markup.language_of(item.element)) or side_of_text(item.text) or "en"
