"""How an entry differs from the concept that has its id, and which of the two was changed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from mcgnn.core.pairs import SIDES, Side
from termbank.concepts.importing.parts import Edit
from termbank.formats.terms import fields, roles, variants
from termbank.formats.terms.entries import Entry
from termbank.formats.terms.fields import FIELDS
from termbank.formats.terms.records import ADMITTED, BROADER, DEPRECATED, PREFERRED, RELATED, ConceptRecord, TermRecord

_Record = TypeVar("_Record", ConceptRecord, TermRecord)

_FORMS = ("pinyin", "traditional")
_PLAIN = {"category": "categories", "state": "state", "note": "note", "source": "source", "everyday": "everyday"}


@dataclass(frozen=True)
class Cell:
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class Change:
    """To one of `FIELDS`. It is a conflict if the field was changed in Termbank too."""

    field: str
    cells: list[Cell]
    is_conflict: bool
    only_adds: bool


def meant(entry: Entry, known: ConceptRecord) -> ConceptRecord:
    """The entry, with what the concept has wherever the file is silent.

    Only in Termbank's own spreadsheet does an empty cell delete something; a column that is not there never does.
    """
    given = entry.record
    said = entry.columns or {column for column, text in fields.cells(given).items() if text}
    if not entry.columns:
        said = {*said, *(f"{side} admitted" for side in SIDES if side in said)}
    terms = tuple(term for side in SIDES for term in _terms_meant(side, given, known, said))
    given = replace(given, terms=terms)
    for name in ("definitions", "contexts"):
        old = {passage.language: passage for passage in reversed(getattr(known, name))}
        passages = (
            replace(one, source=old[one.language].source)
            if entry.columns and f"{one.language} {name[:-1]} source" not in said and one.language in old
            else one
            for one in getattr(given, name)
        )
        given = _with(given, name, tuple(passages))
    return taken(given, known, [field for field in FIELDS if field not in (*said, *SIDES, *_FORMS)])


def between(known: ConceptRecord, entry: Entry, given: ConceptRecord, edits: Sequence[Edit]) -> list[Change]:
    """`given` is what the entry `meant`. Its fingerprint says who changed what; without one, the history must."""
    ours, theirs = fields.cells(known), fields.cells(given)
    wanted = [field for field in FIELDS if fields.differ(field, ours, theirs)]
    if entry.fingerprint:
        wanted = [field for field in wanted if field in entry.edited]
        changed_here = fields.changed_since(entry.fingerprint, ours, in_file=False)
    else:
        changed_here, stale = _by_history(wanted, theirs, edits)
        wanted = [field for field in wanted if field not in stale]
    found = []
    for field in wanted:
        new = fields.cells(taken(known, given, [field]))
        if columns := [column for column in FIELDS[field] if ours[column] != new[column]]:
            cells = [Cell(roles.label(column), ours[column], new[column]) for column in columns]
            only_adds = all(
                {*variants.split(cell.old, "|")} - {""} <= {*variants.split(cell.new, "|")} for cell in cells
            )
            found.append(Change(field, cells, field in changed_here, only_adds))
    return found


def taken(record: ConceptRecord, other: ConceptRecord, names: Collection[str]) -> ConceptRecord:
    """The record, with these `FIELDS` of the other. What a spreadsheet cannot hold, such as a term's note, stays."""
    terms = [
        term for side in SIDES for term in (_terms(side, record, other) if side in names else record.terms_in(side))
    ]
    theirs = {term.text: term for term in other.zh}
    for form in (form for form in _FORMS if form in names):
        terms = [
            _with(term, form, text)
            if (text := getattr(theirs.get(term.text), form, "")) and term in record.zh
            else term
            for term in terms
        ]
    if "part of speech" in names:
        terms = [replace(term, part_of_speech=fields.cells(other)["part of speech"]) for term in terms]
    values = {name: getattr(other, name) for field, name in _PLAIN.items() if field in names}
    for name in ("definitions", "contexts"):
        own = {(one.language, one.text, one.source): one for one in getattr(record, name)}
        values[name] = tuple(
            own.get((side, one.text, one.source), one)
            for side in SIDES
            for one in getattr(other if f"{side} {name[:-1]}" in names else record, name)
            if one.language == side
        )
    kinds = [kind for kind in (BROADER, RELATED) if kind in names]
    relations = [one for one in record.relations if one[0] not in kinds] + [
        one for one in other.relations if one[0] in kinds
    ]
    return replace(record, terms=tuple(terms), relations=tuple(sorted(relations)), **values)


def _by_history(names: list[str], theirs: Mapping[str, str], edits: Sequence[Edit]) -> tuple[frozenset[str], set[str]]:
    """Those of the fields that editors have changed, and those in which the file has only what was there before."""
    changed, stale = set(), set()
    for edit in edits if names else ():
        old, new = fields.cells(edit.before), fields.cells(edit.after)
        for field in (field for field in names if fields.differ(field, old, new)):
            if edit.by_editor:
                changed.add(field)
            if not fields.differ(field, old, theirs) and (
                edit.by_editor or (field in _FORMS and fields.differ("zh", old, new))
            ):
                stale.add(field)
    return frozenset(changed), stale


def _with(record: _Record, name: str, value: Any) -> _Record:
    return replace(record, **{name: value})


def _terms(side: Side, record: ConceptRecord, other: ConceptRecord) -> list[TermRecord]:
    """One term in place of another is taken for a correction of its spelling."""
    own = {term.text: term for term in record.terms_in(side)}
    gone = [term for text, term in own.items() if text not in {one.text for one in other.terms_in(side)}]
    new = [term for term in other.terms_in(side) if term.text not in own]
    if len(gone) == len(new) == 1:
        own[new[0].text] = replace(gone[0], text=new[0].text, pinyin=new[0].pinyin, traditional=new[0].traditional)
    return [replace(own.get(one.text, one), status=one.status, kind=one.kind) for one in other.terms_in(side)]


def _terms_meant(side: Side, given: ConceptRecord, known: ConceptRecord, said: Collection[str]) -> list[TermRecord]:
    own = {term.text: term for term in known.terms_in(side)}
    terms = list(given.terms_in(side))
    if side == "zh" and [term.text for term in terms] != list(own):  # readings left over from other terms
        for form in _FORMS:
            stale = {getattr(term, form) for term in own.values()}
            terms = [_with(term, form, "") if getattr(term, form) in stale else term for term in terms]
    if f"{side} abbreviation" not in said:
        terms = [replace(term, kind=own.get(term.text, term).kind) for term in terms]
    columns = dict(zip((PREFERRED, ADMITTED, DEPRECATED), FIELDS[side], strict=False))
    texts = {term.text for term in terms}
    for text, term in own.items():
        column = f"{side} abbreviation" if term.kind and term.status == ADMITTED else columns[term.status]
        if column not in said and text not in texts:
            terms.append(term)
    return terms
