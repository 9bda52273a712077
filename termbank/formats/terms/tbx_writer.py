"""Writes TBX-Basic, in the edition of 2019 (DCA style) or of 2008.

The dialect has no field for a concept's state, pinyin or a traditional form. They go in notes that begin with `MARK`,
which other tools show and `tbx_reader` turns back. The header describes the categories in the same way.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO

from mcgnn.core.pairs import SIDES
from termbank.formats.markup import attribute, escape
from termbank.formats.terms.records import APPROVED, OBSOLETE, ConceptRecord, Passage, TermRecord

MARK = "Termbank "
MEDIA_TYPE = "application/x-tbx+xml"
ORIGIN = "Exported from Termbank"
CATEGORY = f"{MARK}category: "


@dataclass(frozen=True)
class Edition:
    opening: str
    root: str
    concept: str
    language: str
    term: str


TBX_2019 = Edition(
    '<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2">\n<tbxHeader>{}</tbxHeader>',
    "tbx",
    "conceptEntry",
    "langSec",
    "termSec",
)
TBX_2008 = Edition(
    '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">\n<martif type="TBX-Basic" xml:lang="en">\n'
    '<martifHeader>{}<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc></martifHeader>',
    "martif",
    "termEntry",
    "langSet",
    "tig",
)


def write(
    edition: Edition,
    concepts: Iterable[ConceptRecord],
    uids: Collection[str],
    out: IO[bytes],
    categories: Iterable[Mapping[str, object]] = (),
) -> None:
    """`uids` are those of all the concepts, since a cross-reference must not lead out of the file."""
    lines = [ORIGIN, *(CATEGORY + json.dumps(category, ensure_ascii=False) for category in categories)]
    paragraphs = "\n".join(f"<p>{escape(line)}</p>" for line in lines)
    opening = edition.opening.format(f"<fileDesc><sourceDesc>{paragraphs}</sourceDesc></fileDesc>")
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{opening}\n<text><body>\n'.encode())
    term_ids: set[str] = set()
    for record in concepts:
        out.write("".join(f"{line}\n" for line in _concept(edition, record, uids, term_ids)).encode())
    out.write(f"</body></text>\n</{edition.root}>\n".encode())


def _concept(edition: Edition, record: ConceptRecord, uids: Collection[str], term_ids: set[str]) -> Iterator[str]:
    yield f"<{edition.concept} id={attribute(record.uid)}>"
    for category in record.categories:
        yield f'  <descrip type="subjectField">{escape(category)}</descrip>'
    # A definition in a language that has no term cannot have a section of its own.
    yield from (f"  {_passage('definition', one)}" for one in record.definitions if not record.terms_in(one.language))
    own = {"state": "" if record.state == APPROVED else record.state, "everyday": "yes" * record.everyday}
    yield from (f"  {line}" for line in _remarks(record.source, record.note, own))
    for kind, uid in record.relations:
        if uid in uids:
            yield f'  <ref type="crossReference" target={attribute(uid)}>{kind}</ref>'
    for side in SIDES:
        if terms := record.terms_in(side):
            yield f'  <{edition.language} xml:lang="{side}">'
            yield from (f"    {_passage('definition', one)}" for one in record.definitions if one.language == side)
            texts = [term.text for term in terms]
            for term in terms:
                contexts = [
                    one
                    for one in record.contexts
                    if one.language == side and term.text == (one.term if one.term in texts else texts[0])
                ]
                is_free = term.uid and term.uid not in uids and term.uid not in term_ids
                term_ids.add(term.uid)
                yield f"    <{edition.term}>"
                yield f"      <term{f' id={attribute(term.uid)}' if is_free else ''}>{escape(term.text)}</term>"
                yield from (f"      {line}" for line in _term(term, contexts, obsolete=record.state == OBSOLETE))
                yield f"    </{edition.term}>"
            yield f"  </{edition.language}>"
    yield f"</{edition.concept}>"


def _term(term: TermRecord, contexts: Iterable[Passage], *, obsolete: bool) -> Iterator[str]:
    """Other tools know no obsolete concepts, so the terms of one are marked as superseded."""
    if term.part_of_speech:
        yield f'<termNote type="partOfSpeech">{term.part_of_speech}</termNote>'
    if term.kind:
        yield f'<termNote type="termType">{term.kind}</termNote>'
    yield f'<termNote type="administrativeStatus">{"superseded" if obsolete else term.status}Term-admn-sts</termNote>'
    yield from (_passage("context", context) for context in contexts)
    own = {"pinyin": term.pinyin, "traditional": term.traditional, "status": term.status if obsolete else ""}
    yield from _remarks(term.source, term.note, own)


def _passage(kind: str, passage: Passage) -> str:
    source = f'<admin type="source">{escape(passage.source)}</admin>' if passage.source else ""
    description = f'<descrip type="{kind}">{escape(passage.text)}</descrip>'
    return f"<descripGrp>{description}{source}</descripGrp>" if source else description


def _remarks(source: str, note: str, own: dict[str, str]) -> Iterator[str]:
    if source:
        yield f'<admin type="source">{escape(source)}</admin>'
    if note:
        yield f"<note>{escape(note)}</note>"
    yield from (f"<note>{MARK}{name}: {escape(value)}</note>" for name, value in own.items() if value)
