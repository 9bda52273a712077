"""Reads MultiTerm XML. Its fields are named by whoever made the termbase, so they are understood as headers are."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.pairs import SIDES, Side
from termbank.formats import markup
from termbank.formats.columns import header_key
from termbank.formats.languages import side_of_tag, side_of_text, wrong_languages
from termbank.formats.markup import Element, children
from termbank.formats.terms import records, roles, rows, tbx_reader, words
from termbank.formats.terms.entries import Reading, place
from termbank.formats.terms.records import ConceptRecord, Passage, TermRecord

_KINDS = ("type", "termtype", "术语类型", "类型")
_STATUSES = ("usagestatus", "administrativestatus", "processstatus")
_UNDERSTOOD = {"category", "definition", "context", "note", "source", "state", "part of speech", "pinyin", "kind"}


class _Fields(defaultdict[str, list[tuple[str, str]]]):
    """What one level of an entry says: by role, each text with its source."""

    def texts(self, role: str) -> list[str]:
        return [text for text, _source in self[role]]

    def first(self, role: str) -> str:
        return next(iter(self.texts(role)), "")

    def passages(self, role: str, side: Side | None, term: str = "") -> list[Passage]:
        return [Passage(side or side_of_text(text) or "en", text, source, term) for text, source in self[role]]


def read(file: IO[bytes], reading: Reading) -> Iterator[ConceptRecord]:
    languages: dict[str, Side | None] = {}
    for entry in markup.elements(file, ("conceptGrp",)):
        tbx_reader.unwrap(entry)
        yield _concept(entry, languages, reading)
    if languages and not set(languages.values()) >= set(SIDES):
        raise wrong_languages(languages)


def _concept(entry: Element, languages: dict[str, Side | None], reading: Reading) -> ConceptRecord:
    top = _fields(entry, reading)
    shared, every = [top], [top]
    terms: list[TermRecord] = []
    definitions, contexts = top.passages("definition", None), top.passages("context", None)
    for section in children(entry, "languageGrp"):
        name, side = _language(section)
        languages[name] = side
        if side is None:
            reading.notes.add(_("Sections left out for being in the language “%(name)s”") % {"name": name[:20]})
            continue
        shared.append(level := _fields(section, reading))
        every.append(level)
        definitions += level.passages("definition", side)
        contexts += level.passages("context", side)
        for group in children(section, "termGrp"):
            if text := " ".join(_text(group, "term").split()):
                every.append(own := _fields(group, reading))
                terms.append(records.one_preferred(_term(side, text, own), terms))
                definitions += own.passages("definition", side)
                contexts += own.passages("context", side, text)
    names = (cell for level in every for cell in level.texts("category"))
    return ConceptRecord(
        terms=tuple(terms),
        uid=words.uid(_text(entry, "concept")),
        state=_state(top, every, place("", entry.sourceline), reading),
        categories=tuple(name for cell in names for name in rows.category_names(cell, reading)),
        definitions=tuple(definitions),
        contexts=tuple(contexts),
        note="\n\n".join(text for level in shared for text in level.texts("note")),
        source="; ".join(text for level in shared for text in level.texts("source")),
        line=entry.sourceline,
    )


def _state(top: _Fields, levels: list[_Fields], where: str, reading: Reading) -> str:
    """A concept is no further on than its terms: one that is still a draft makes it a proposal."""
    if state := words.state(top.first("state")):
        return state
    if words.status(top.first("state")) == records.DEPRECATED:
        return records.OBSOLETE
    said = [word for level in levels for word in level.texts("state")]
    if not all(words.state(word) or words.status(word) for word in said):
        reading.notes.add(_("Concepts left as proposed, since their state was not understood"), where)
        return records.PROPOSED
    return records.PROPOSED if records.PROPOSED in map(words.state, said) else records.APPROVED


def _term(side: Side, text: str, own: _Fields) -> TermRecord:
    said = own.texts("state")
    is_rejected = records.OBSOLETE in map(words.state, said)
    return TermRecord(
        language=side,
        text=text,
        status=records.DEPRECATED if is_rejected else next(filter(None, map(words.status, said)), ""),
        part_of_speech=words.part_of_speech(own.first("part of speech")),
        pinyin=own.first("pinyin"),
        source="; ".join(own.texts("source")),
        note="\n\n".join(own.texts("note")),
        kind=words.kind(own.first("kind")),
    )


def _language(section: Element) -> tuple[str, Side | None]:
    for language in children(section, "language"):
        tag, name = language.get("lang") or language.get("locale"), language.get("type") or language.get("name") or ""
        named = {"traditional": "zh"}.get(roles.named_by(name), roles.named_by(name))
        return tag or name, side_of_tag(tag or named)
    return "", None


def _fields(level: Element, reading: Reading) -> _Fields:
    """A field may hold fields of its own, as a definition holds its source."""
    found = _Fields(list)
    statuses = (markup.text_of(each).strip() for each in children(level, "system") if each.get("type") == "status")
    found["state"] = [(status, "") for status in statuses if words.state(status) == records.PROPOSED]
    for group in children(level, "descripGrp"):
        inner = _fields(group, reading)
        for field in children(group, "descrip"):
            name, text = field.get("type", ""), markup.text_of(field).strip()
            role = _role(name)
            if text and role in _UNDERSTOOD:
                found[role].append((text, "; ".join(inner.texts("source"))))
            elif text:
                reading.notes.add(_("Left out, since the field “%(name)s” was not understood") % {"name": name[:40]})
        found["note"] += inner["note"]
    return found


def _role(name: str) -> str:
    if (key := header_key(name[:60])) in _KINDS:
        return "kind"
    return "state" if key in _STATUSES else roles.named_by(name).removeprefix("zh ").removeprefix("en ")


def _text(parent: Element, name: str) -> str:
    return next((markup.text_of(child).strip() for child in children(parent, name)), "")
