"""A bilingual index: in Word, as a table, and as the concordance file from which Word marks its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.pairs import Side
from termbank.formats import spreadsheets
from termbank.formats.printing import document, ordering
from termbank.formats.printing.document import Style, paragraph, run
from termbank.formats.printing.ordering import OTHER, headword, usable
from termbank.formats.terms.records import ConceptRecord

LETTER = Style("index heading", 11, bold=True, before=8, after=2, outline=2)
MAIN = Style("index 1", 9.5, hanging=24)
SUBENTRY = Style("index 2", 9.5, indent=12, hanging=24)
SEE = Style("Index See", italic=True, inline=True)

# Each half of the index is read in its own language, whatever the interface's is.
_HEADINGS = {"zh": "汉英索引", "en": "English–Chinese index"}
_SEE = {"zh": "见", "en": "see"}
_FIELD_SIGNS = re.compile(r'[\\:;"]')


@dataclass(frozen=True)
class Entry:
    """By side: where it stands in that edition, the entry that it is also listed under, and how the book spells it."""

    record: ConceptRecord
    places: Mapping[Side, Sequence[str]]
    parents: Mapping[Side, ConceptRecord] = field(default_factory=dict)
    spellings: Mapping[Side, Sequence[str]] = field(default_factory=dict)


def write_docx(out: IO[bytes], entries: Sequence[Entry], sides: Sequence[Side], subject: str) -> None:
    title = _("Index: %(name)s") % {"name": subject}
    body = [paragraph(document.TITLE, run(title))]
    for number, side in enumerate(sides):
        body += [document.section_end(2)] * bool(number)
        body += [paragraph(document.HEADING, run(_HEADINGS[side])), document.section_end(1, new_page=bool(number))]
        for letter, lines in groupby(sorted(_lines(entries, side)), key=lambda line: line[0]):
            body += [paragraph(LETTER, run(letter)), *(written for _letter, _key, written in lines)]
    document.save(out, title, (LETTER, MAIN, SUBENTRY, SEE), body, columns=2)


def write_csv(out: IO[bytes], entries: Sequence[Entry], sides: Sequence[Side], subject: str) -> None:
    """Each entry once, in the first side's order."""
    rows = (
        (headword(entry.record, "zh"), headword(entry.record, "en"), _joined(entry.places[sides[0]]))
        for entry in _ordered(entries, sides[0])
    )
    spreadsheets.write_csv(out, ("zh", "en", "places"), rows)


def write_automark(out: IO[bytes], entries: Sequence[Entry], sides: Sequence[Side], subject: str) -> None:
    """Nothing but a table: the text that Word looks for, letter case and all, and the entry that it marks there."""
    rows: dict[tuple[str, str], None] = {}
    for side in sides:
        for entry in _ordered(entries, side):
            names = [_field_text(entry.record, side)]
            names += [f"{_field_text(entry.parents[side], side)}:{names[0]}"] if side in entry.parents else []
            texts = [*(term.text for term in usable(entry.record, side)), *entry.spellings.get(side, ())]
            rows.update(dict.fromkeys((text, name) for text in texts for name in names))
    table = document.table((2, 3), (document.row(paragraph(None, run(cell)) for cell in cells) for cells in rows))
    document.save(out, subject, (), [table, paragraph(None)])


def _ordered(entries: Sequence[Entry], side: Side) -> list[Entry]:
    def place(entry: Entry) -> tuple[str, tuple[str, ...]]:
        return ordering.place_of((usable(entry.record, side) or usable(entry.record, OTHER[side]))[0])

    return sorted(entries, key=place)


def _lines(entries: Sequence[Entry], side: Side) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each main entry with its subentries, and each "see" reference, after its letter and its order."""
    listed = [entry for entry in _ordered(entries, side) if usable(entry.record, side)]
    below: dict[str, list[Entry]] = defaultdict(list)
    for entry in listed:
        if side in entry.parents:
            below[entry.parents[side].uid].append(entry)
    for entry in listed:
        head, *variants = usable(entry.record, side)
        lines = [_line(MAIN, entry, side), *(_line(SUBENTRY, one, side) for one in below[entry.record.uid])]
        yield *ordering.place_of(head), "".join(lines)
        for variant in variants:
            see = run(_SEE[side], SEE if side == "en" else None)
            runs = run(f"{variant.text}\u2002", side=side), see, run(f" {head.text}", side=side)
            yield *ordering.place_of(variant), paragraph(MAIN, *runs)


def _line(style: Style, entry: Entry, side: Side) -> str:
    runs = [run(headword(entry.record, side), side=side)]
    if other := headword(entry.record, OTHER[side]):
        runs += [run("\u2002"), run(other, side=OTHER[side])]
    return paragraph(style, *runs, run(f"\u2003{_joined(entry.places[side])}"))


def _joined(places: Sequence[str]) -> str:
    """A section that has no number goes by its title, which may hold commas."""
    return ("; " if any(" " in place or "," in place for place in places) else ", ").join(places)


def _field_text(record: ConceptRecord, side: Side) -> str:
    """In an index field, a colon begins a subentry and a semicolon a sort key."""
    both = " ".join(filter(None, (headword(record, side), headword(record, OTHER[side]))))
    return _FIELD_SIGNS.sub(r"\\\g<0>", both)
