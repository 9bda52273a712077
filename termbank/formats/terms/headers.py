"""Telling a header from a first row such as 主语 / subject, 句子 / sentence or 汉语 / Chinese."""

import re
from collections.abc import Sequence

from mcgnn.core.pairs import SIDES
from termbank.formats.tables import Row
from termbank.formats.terms import looks, roles

MAX_TITLE_ROWS = 20
MAX_COLUMNS = 200

_TITLE = re.compile("(?:[术術][语語]|[词詞][汇彙]|[对對]照)表$")
_LANGUAGE_NAMES = re.compile("chinese|mandarin|sinitic|english|[中汉漢华華英][文语語]", re.IGNORECASE)


def find(rows: Sequence[Row]) -> int | None:
    """The index of the header, which the rows below it must bear out."""
    wide = pairs = 0
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if len(filled(row)) < 2:
            continue
        if _is_header(row, rows[at + 1 : at + 61], is_first=not wide):
            return at
        wide += 1
        pairs += all(any(looks.termhood(cell, side) for cell in filled(row).values()) for side in SIDES)
        if pairs > 2:  # too many for titles
            break
    return None


def count_titles(rows: Sequence[Row]) -> int:
    """Where there is no header: lone cells, and a first row such as 语言学术语表 / Glossary of Linguistics."""
    first = next((at for at, row in enumerate(rows) if len(filled(row)) > 1), 0)
    return first + (first + 1 < len(rows) and any(map(_TITLE.search, filled(rows[first]).values())))


def filled(row: Row) -> dict[int, str]:
    return {at: text for at, cell in enumerate(row.cells[:MAX_COLUMNS]) if (text := cell.strip())}


def column(rows: Sequence[Row], at: int) -> list[str]:
    """Its filled cells."""
    return [text for row in rows if (text := row.cell(at).strip())]


def _is_header(row: Row, below: Sequence[Row], *, is_first: bool) -> bool:
    cells = filled(row)
    columns = {at: column(below, at) for at in cells}
    names = {
        at: name
        for at, cell in cells.items()
        if (name := roles.named_by(cell)) and not _are_language_tags([cell, *columns[at]])
    }
    meanings = {{"source": roles.ORIGINAL, "traditional": "zh"}.get(name, name) for name in names.values()}
    if meanings >= set(SIDES) or meanings >= {roles.ORIGINAL, roles.TRANSLATION} or len(meanings) > 2:
        return True
    if not (is_first or len(meanings) > 1) or len(set(cells.values())) < 2:
        return False
    scripts = {at: looks.script_of_column(columns[at]) for at in cells}
    unlike = [at for at, cell in cells.items() if columns[at] and looks.script(cell) not in (None, scripts[at])]
    if any(at in names for at in unlike):  # "target" above Chinese, 英文 above English, "No." above numbers
        return True
    if any(scripts[at] == name for at, name in names.items()):  # 中文 above Chinese, unless beside "Chinese"
        return len(meanings) > 1 or sum(bool(_LANGUAGE_NAMES.search(cell)) for cell in cells.values()) == 1
    # Unknown names show by being short, and by all being in one script, as no row below is.
    return (
        bool(unlike) and max(map(len, cells.values())) <= 20 and _one_script(row) and not any(map(_one_script, below))
    )


def _are_language_tags(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(map(looks.LANGUAGE_TAG.fullmatch, cells)) and cells[0] in cells[1:]


def _one_script(row: Row) -> bool:
    return len({looks.script(cell) for cell in filled(row).values()} - {None}) == 1 and len(filled(row)) > 1
