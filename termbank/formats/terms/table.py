"""Glossaries as CSV, TSV and XLSX: a concept a row, with | between variants."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Side
from termbank.formats import columns, spreadsheets, tables
from termbank.formats.languages import side_of_text
from termbank.formats.notes import Notes
from termbank.formats.terms import records, words
from termbank.formats.terms.records import ADMITTED, DEPRECATED, PREFERRED, ConceptRecord, Passage, TermRecord
from termbank.formats.terms.words import at_line

# The columns of an export, in order, each with the other headers that are understood.
_ROLES = {
    "zh": "",
    "en": "",
    "category": "categories|subject|subject field|domain|field|类别|類別|分类|分類|范畴|领域|学科",
    "state": "status|状态|狀態",
    "pinyin": "拼音|汉语拼音",
    "traditional": "traditional chinese|zh-hant|zh-tw|繁体|繁體|繁体中文|繁體中文",
    "zh admitted": "zh synonyms|chinese synonyms|中文同义词|中文别名|又称",
    "en admitted": "en synonyms|english synonyms|英文同义词|英文别名",
    "zh deprecated": "中文弃用|中文禁用",
    "en deprecated": "英文弃用|英文禁用",
    "part of speech": "pos|词性|詞性",
    "zh definition": "definition zh|chinese definition|中文定义|中文释义",
    "zh definition source": "",
    "en definition": "definition en|english definition|英文定义|英文释义",
    "en definition source": "",
    "note": "notes|comment|comments|remark|remarks|备注|備註|注释|说明",
    "source": "sources|reference|来源|來源|出处",
    "zh context": "中文例句",
    "zh context source": "",
    "en context": "英文例句",
    "en context source": "",
    "everyday": "",
    "broader": "",
    "related": "",
    "id": "concept id|entry id",
    "occurrences": "count|frequency|频次",
}
_EITHER_LANGUAGE = {"definition": "definitions|定义|定義|释义|釋義", "context": "example|examples|例句|语境"}
_HEADERS = {role: [role, *filter(None, more.split("|"))] for role, more in (_ROLES | _EITHER_LANGUAGE).items()}
_WIDTHS = {"zh": 18, "en": 30, "note": 40} | {f"{s} {kind}": 50 for s in SIDES for kind in ("definition", "context")}
_TERM_COLUMNS = {PREFERRED: "{}", ADMITTED: "{} admitted", DEPRECATED: "{} deprecated"}
_VARIANTS = "|;；\n"


def read(file: IO[bytes], notes: Notes) -> Iterator[ConceptRecord]:
    failure: InputError | None = None
    found = False
    for table in tables.read(file):
        try:
            layout = columns.find(table.rows, _HEADERS)
        except columns.NoColumns as error:
            failure = failure or error
            continue
        found = True
        if layout.header:
            for at, name in enumerate(layout.header.cells):
                if name.strip() and at not in layout.columns.values():
                    notes.add(_("Columns that were not understood and are left out"), name)
        elif rest := _other_columns(layout):
            layout = replace(layout, columns={**layout.columns, "category": rest[0]})
            for at in rest[1:]:
                notes.add(_("Columns that were not understood and are left out"), at + 1)
        for row in layout.rows:
            yield _record({role: layout.cell(row, role).strip() for role in _HEADERS}, row.line, notes)
    if failure and not found:
        raise failure


def write_csv(concepts: Iterable[tuple[ConceptRecord, int]], out: IO[bytes]) -> None:
    spreadsheets.write_csv(out, list(_ROLES), (_row(*concept) for concept in concepts))


def write_xlsx(concepts: Iterable[tuple[ConceptRecord, int]], out: IO[bytes]) -> None:
    rows = (_row(*concept) for concept in concepts)
    spreadsheets.write_xlsx(out, [spreadsheets.Sheet("Termbase", list(_ROLES), rows, _WIDTHS)])


def _other_columns(layout: columns.Layout) -> list[int]:
    """In a table with no header, those that hold words and no terms. The first is taken for the category."""
    worded = {at for row in layout.sample for at, cell in enumerate(row.cells) if side_of_text(cell)}
    return sorted(worded - set(layout.columns.values()))


def _record(cells: dict[str, str], line: int, notes: Notes) -> ConceptRecord:
    terms = [term for side in SIDES for term in _terms(side, cells)]
    state = words.state(cells["state"]) if cells["state"] else records.APPROVED
    if state is None and (status := words.status(cells["state"])):  # a verdict on this row's translation
        state = records.APPROVED
        terms = [replace(t, status=status) if t.language == "en" and status != PREFERRED else t for t in terms]
    elif state is None:
        notes.add(_("Concepts left as proposed, since their state was not understood"), at_line(line))
    return ConceptRecord(
        terms=tuple(terms),
        uid=words.uid(cells["id"]),
        state=state or records.PROPOSED,
        categories=tuple(filter(None, _split(cells["category"], _VARIANTS))),
        definitions=_passages("definition", cells),
        contexts=_passages("context", cells),
        note=cells["note"],
        source=cells["source"],
        everyday=cells["everyday"].lower() in ("1", "true", "yes", "是"),
        relations=tuple(
            (kind, words.uid(uid))
            for kind in (records.BROADER, records.RELATED)
            for uid in _split(cells[kind], _VARIANTS)
            if uid
        ),
        line=line,
    )


def _terms(side: Side, cells: dict[str, str]) -> Iterator[TermRecord]:
    """Pinyin and traditional forms stand in the order of the Chinese terms."""
    pinyin, traditional = (iter(_split(cells[role], _VARIANTS)) for role in ("pinyin", "traditional"))
    part_of_speech = words.part_of_speech(cells["part of speech"])
    for status, column in _TERM_COLUMNS.items():
        for text in filter(None, _split(cells[column.format(side)], _VARIANTS)):
            forms = (next(pinyin, ""), next(traditional, "")) if side == "zh" else ("", "")
            yield TermRecord(side, text, "" if status == PREFERRED else status, part_of_speech, *forms)


def _passages(kind: str, cells: dict[str, str]) -> tuple[Passage, ...]:
    passages = [Passage(side_of_text(cells[kind]) or "en", cells[kind])] if cells[kind] else []
    for side in SIDES:
        sources = iter(_split(cells[f"{side} {kind} source"], "|"))
        passages += (Passage(side, text, next(sources, "")) for text in _split(cells[f"{side} {kind}"], "|") if text)
    return tuple(passages)


def _split(cell: str, separators: str) -> list[str]:
    if not cell:
        return []
    parts = re.split(rf"(?<!\\)[{separators}]", cell)
    return [re.sub(rf"\\([{separators}])", r"\1", part).strip() for part in parts]


def _joined(parts: Iterable[str], separators: str = _VARIANTS) -> str:
    escaped = [re.sub(f"([{separators}])", r"\\\1", part) for part in parts]
    return " | ".join(escaped) if any(escaped) else ""


def _row(record: ConceptRecord, occurrences: int) -> list[spreadsheets.Value]:
    cells: dict[str, spreadsheets.Value] = {
        "category": _joined(record.categories),
        "state": record.state,
        "pinyin": _joined(term.pinyin for term in record.zh),
        "traditional": _joined(term.traditional for term in record.zh),
        "part of speech": next((term.part_of_speech for term in record.terms if term.part_of_speech), ""),
        "note": record.note,
        "source": record.source,
        "everyday": "yes" if record.everyday else "",
        "id": record.uid,
        "occurrences": occurrences,
    }
    for kind in (records.BROADER, records.RELATED):
        cells[kind] = _joined(uid for relation, uid in record.relations if relation == kind)
    for side in SIDES:
        for status, column in _TERM_COLUMNS.items():
            cells[column.format(side)] = _joined(term.text for term in record.terms_in(side) if term.status == status)
        for name, passages in (("definition", record.definitions), ("context", record.contexts)):
            own = [passage for passage in passages if passage.language == side]
            cells[f"{side} {name}"] = _joined((passage.text for passage in own), "|")
            cells[f"{side} {name} source"] = _joined((passage.source for passage in own), "|")
    return [cells[role] for role in _ROLES]
