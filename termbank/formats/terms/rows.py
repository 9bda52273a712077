"""One row of a glossary's table as a concept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.han import HAN
from mcgnn.core.pairs import SIDES, Side
from termbank.formats.languages import LATIN, side_of_tag, side_of_text
from termbank.formats.tables import Row
from termbank.formats.terms import fields, looks, records, roles, variants, words
from termbank.formats.terms.entries import Entry, Reading, place
from termbank.formats.terms.layout import Layout
from termbank.formats.terms.records import ABBREVIATION, ADMITTED, DEPRECATED, ConceptRecord, Passage, TermRecord
from termbank.keys import term_key

_PLACEHOLDER = re.compile(r"[-–—/?？]+|n/a", re.IGNORECASE)
# What compilers write in place of a translation. Some are terms too, so the row is kept.
_REMARK = re.compile(
    r"(?:暂?不|无需)翻?译|保留(?:原文|英文)|待[定译补查]|暂无|同上|(?:参见|见[ ：:]).+"
    r"|do(?: not|n['’]t) translate|tbd|todo|ditto|see .+",
    re.IGNORECASE,
)
_MAX_EXAMPLES = 3


class _Cells(defaultdict[str, list[str]]):
    """A row's filled cells by role. Several columns may have the same."""

    def one(self, role: str, separator: str = "\n") -> str:
        return separator.join(self[role])


def entry(row: Row, layout: Layout, sheet: str, reading: Reading, *, is_cut_by_guess: bool) -> Entry:
    """An `InputError` says why the row is left out."""
    where = place(sheet, row.line)
    for at in row.errors:
        role = layout.roles[at] if at < len(layout.roles) else roles.NONE
        if role in SIDES or (layout.is_own and role not in (roles.NONE, "occurrences")):
            raise InputError(_("a cell shows an error such as #N/A; for #NAME?, type an apostrophe before the text"))
        if role != roles.NONE:
            reading.notes.add(_("Cells left out for showing an error"), where)
    cells = _by_role(row, layout)
    mark = cells.one("fingerprint") if fields.is_fingerprint(cells.one("fingerprint")) else ""
    raw = {role: cells.one(role) for role in layout.roles} if mark else {}
    edited = fields.changed_since(mark, raw, in_file=True) if mark else frozenset()
    regional = ""
    if not layout.is_own:
        _check_languages(cells, where, reading, has_header=layout.header is not None)
        _take_abbreviations(cells)
        regional = "\n".join(cells.pop("traditional", ()))
    elif "zh" in edited:  # readings that stayed as they were belong to the terms that stood there before
        cells.update({role: [] for role in ("pinyin", "traditional") if role not in edited})
    terms, is_guess = [], False
    for side in SIDES:
        found, doubt = _terms(side, cells, reading, is_exact=layout.is_own and side not in edited)
        terms += _with_traditional(found, regional) if regional and side == "zh" else found
        is_guess = is_guess or doubt
    record = _record(terms, cells, where, reading)
    is_settled = layout.is_own or record.state != records.APPROVED
    if not is_settled and (reason := _doubt(terms, is_cut_by_guess=is_cut_by_guess, is_parted_by_guess=is_guess)):
        reading.notes.add(reason, where)
        record = replace(record, state=records.PROPOSED)
    columns = frozenset(layout.roles) if layout.is_own else frozenset()
    return Entry(replace(record, line=row.line), sheet, columns, mark, edited)


def _doubt(terms: list[TermRecord], *, is_cut_by_guess: bool, is_parted_by_guess: bool) -> str:
    """Why the concept cannot count as approved, if it cannot."""
    if is_cut_by_guess:
        return _("Concepts left as proposed, since the line does not show where one term ends")
    if is_parted_by_guess:
        return _("Concepts left as proposed, since a comma or slash may or may not part variants")
    if any(_REMARK.fullmatch(term.text.strip("()（）[]【】")) for term in terms):
        return _("Concepts left as proposed, since a term may be only a remark, such as “do not translate”")
    return ""


def _by_role(row: Row, layout: Layout) -> _Cells:
    """memoQ and Phrase mark a forbidden term in a column after it, and memoQ puts | or * after a term's stem."""
    cells = _Cells(list)
    term = ""  # the role of the nearest term to the left, while that can still be marked
    for role, cell in zip(layout.roles, row.cells, strict=False):
        text = cell.strip()
        if not layout.is_own and _PLACEHOLDER.fullmatch(text):
            text = ""
        if role in (*SIDES, "traditional"):
            term = role if text else ""
            text = text.replace("|", "").rstrip("*") if "term info" in layout.roles else text
        if role == "term info" or (role == "deprecated" and words.yes_or_no(text) is not None):
            if term and ("nonterm" in text.lower() or words.yes_or_no(text)):
                cells["en deprecated" if term == "en" else "zh deprecated"].append(cells[term].pop())
                term = ""
        elif text:
            cells[f"{side_of_text(text) or 'en'} {role}" if role in roles.SIDED else role].append(text)
    return cells


def _check_languages(cells: _Cells, where: str, reading: Reading, *, has_header: bool) -> None:
    for tag in cells["language"]:
        if looks.LANGUAGE_TAG.fullmatch(tag) and not side_of_tag(tag):
            raise InputError(_("the row is in the language “%(name)s”") % {"name": tag})
    zh, en = cells.one("zh"), cells.one("en")
    if looks.is_latin(zh) and looks.script(en) == "zh":
        reading.notes.add(_("Rows read with their Chinese and English changed round"), where)
        cells["zh"], cells["en"] = cells["en"], cells["zh"]
    elif HAN.search(en) and not LATIN.search(en):
        raise InputError(_("no English term"))
    # The cells of a short row have slipped, if a term is missing and one stands where the others have their note.
    if not (has_header or (zh and en)) and any(looks.termhood(cells.one("note"), side) == 1 for side in SIDES):
        raise InputError(_("no Chinese term") if en else _("no English term"))


def _take_abbreviations(cells: _Cells) -> None:
    """Left in "noun phrase (NP)", the brackets would keep the term from being found in any text."""
    english = cells.one("en")
    for role in (*SIDES, "traditional"):
        for at, cell in enumerate(cells[role]):
            cells[role][at], found = variants.without_abbreviations(cell, english)
            cells["en abbreviation"] += found


def _with_traditional(terms: list[TermRecord], cell: str) -> list[TermRecord]:
    """A column for Taiwan may hold another word (母音 beside 元音), which is then a term of its own."""
    forms = {term_key("zh", form): form for form in variants.split(cell, variants.SURE + variants.OPEN) if form}
    terms = [replace(term, traditional=forms.pop(term_key("zh", term.text), "")) for term in terms]
    return terms + [TermRecord("zh", form) for form in forms.values()]


def _terms(side: Side, cells: _Cells, reading: Reading, *, is_exact: bool) -> tuple[list[TermRecord], bool]:
    """With whether parting them was a guess. Pinyin and traditional forms stand in the order of the Chinese terms."""
    part_of_speech = words.part_of_speech(next(iter(cells["part of speech"]), ""))
    terms: dict[str, TermRecord] = {}
    is_guess = False
    for column, status in zip(fields.FIELDS[side], ("", ADMITTED, DEPRECATED, ADMITTED), strict=True):
        for cell in cells[column]:
            if is_exact:
                parts = variants.Parts(variants.split(cell))
            else:
                parts = variants.terms(cell, side, cells.one("en" if side == "zh" else "zh"), reading.choices.marks)
                for mark in variants.marks_in(cell):
                    reading.marks[mark] += [cell[:60]] * (len(reading.marks[mark]) < _MAX_EXAMPLES)
            is_guess = is_guess or parts.is_guess
            for text in filter(None, parts.texts):
                term = terms.setdefault(text, TermRecord(side, text, status, part_of_speech))
                if column.endswith(ABBREVIATION):
                    terms[text] = replace(term, kind=ABBREVIATION)
    if side == "en" or not (cells["pinyin"] or cells["traditional"]):
        return list(terms.values()), is_guess
    pinyin, traditional = (iter(_forms(cells.one(role), len(terms))) for role in ("pinyin", "traditional"))
    return [replace(t, pinyin=next(pinyin, ""), traditional=next(traditional, "")) for t in terms.values()], is_guess


def _forms(cell: str, count: int) -> list[str]:
    forms = variants.split(cell)
    return forms if len(forms) >= count else variants.split(cell, variants.SURE + variants.OPEN)


def _record(terms: list[TermRecord], cells: _Cells, where: str, reading: Reading) -> ConceptRecord:
    word = next(iter(cells["state"]), "")
    state = words.state(word) if word else records.APPROVED
    if state is None and (status := words.status(word)):  # a verdict on this row's translation
        state = records.APPROVED
        terms = [replace(t, status=status) if t.language == "en" and status != records.PREFERRED else t for t in terms]
    elif state is None:
        reading.notes.add(_("Concepts left as proposed, since their state was not understood"), where)
    return ConceptRecord(
        terms=tuple(terms),
        uid=words.uid(next(iter(cells["id"]), "")),
        state=state or records.PROPOSED,
        categories=tuple(name for cell in cells["category"] for name in category_names(cell, reading)),
        definitions=tuple(_passages("definition", cells)),
        contexts=tuple(_passages("context", cells)),
        note=cells.one("note", "\n\n"),
        source=cells.one("source", "; "),
        everyday=bool(words.yes_or_no(cells.one("everyday"))),
        relations=tuple(
            (kind, words.uid(uid))
            for kind in (records.BROADER, records.RELATED)
            for uid in variants.split(cells.one(kind))
            if uid
        ),
    )


def category_names(cell: str, reading: Reading) -> Iterator[str]:
    for part in filter(None, variants.split(cell)):
        for name in [part] if reading.is_category(part) else filter(None, variants.split(part, variants.OPEN)):
            yield name[:-1] if name[-1] in ".。" and reading.is_category(name[:-1]) else name  # Syn.


def _passages(kind: str, cells: _Cells) -> Iterator[Passage]:
    for side in SIDES:
        sources = iter(variants.split(cells.one(f"{side} {kind} source"), "|"))
        for cell in cells[f"{side} {kind}"]:
            yield from (Passage(side, text, next(sources, "")) for text in variants.split(cell, "|") if text)
