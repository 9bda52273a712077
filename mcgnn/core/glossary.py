"""A glossary entry, and the tab-separated layout in which glossaries reach the model."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mcgnn.core.errors import InputError

COLUMNS = ("zh", "en", "category", "everyday")


@dataclass(frozen=True, slots=True)
class Entry:
    """One concept: its variants in each language, preferred first. An everyday word also has an ordinary sense."""

    zh: tuple[str, ...]
    en: tuple[str, ...]
    category: str = ""
    everyday: bool = False


def read(lines: Iterable[str]) -> Iterator[Entry]:
    """Entries from the rows below the header, which names the columns; only zh and en are required."""
    header: list[str] | None = None
    rows = csv.reader(lines, dialect="excel-tab")
    try:
        for row in rows:
            cells = [cell.strip().lstrip("\ufeff") for cell in row]
            if header is None:
                names = [cell.lower() for cell in cells]
                header = names if "zh" in names and "en" in names else None
            elif any(cells):
                values = dict(zip(header, cells, strict=False))
                yield Entry(
                    zh=_variants(values.get("zh", "")),
                    en=_variants(values.get("en", "")),
                    category=values.get("category", ""),
                    everyday=values.get("everyday", "").lower() in ("1", "true", "yes"),
                )
    except csv.Error as error:
        raise InputError(f"not a tab-separated table: {error}", line=rows.line_num) from None
    if header is None:
        raise InputError(f"a glossary needs a header row with the tab-separated columns {', '.join(COLUMNS)}")


def _variants(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|"))))
