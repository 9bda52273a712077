"""Glossaries as CSV and XLSX: a concept a row, with | between variants."""

from collections.abc import Iterable
from typing import IO

from mcgnn.core.pairs import SIDES
from termbank.formats import spreadsheets
from termbank.formats.terms import fields
from termbank.formats.terms.records import Exported

# Programs read these by position, so a new one goes at the end.
COLUMNS = [
    *("zh", "en", "category", "state", "pinyin", "traditional"),
    *("zh admitted", "en admitted", "zh deprecated", "en deprecated", "part of speech"),
    *("zh definition", "zh definition source", "en definition", "en definition source", "note", "source"),
    *("zh context", "zh context source", "en context", "en context source"),
    *("everyday", "broader", "related", "id", "occurrences", "zh abbreviation", "en abbreviation", "fingerprint"),
]
_WIDTHS = {"zh": 18, "en": 30, "note": 40} | {f"{s} {kind}": 50 for s in SIDES for kind in ("definition", "context")}


def write_csv(concepts: Iterable[Exported], out: IO[bytes]) -> None:
    spreadsheets.write_csv(out, COLUMNS, map(_row, concepts))


def write_xlsx(concepts: Iterable[Exported], out: IO[bytes]) -> None:
    spreadsheets.write_xlsx(out, [spreadsheets.Sheet("Termbase", COLUMNS, map(_row, concepts), _WIDTHS)])


def _row(concept: Exported) -> list[spreadsheets.Value]:
    written = fields.cells(concept.record)
    stored = fields.cells(concept.stored) if concept.drafts or concept.quotations else written
    cells: dict[str, spreadsheets.Value] = {
        **written,
        "id": concept.stored.uid,
        "occurrences": concept.occurrences,
        "fingerprint": fields.fingerprint(written, stored),
    }
    return [cells[column] for column in COLUMNS]
