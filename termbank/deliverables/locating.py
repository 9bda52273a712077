"""Where in a book a pair stands, as a reader would look for it."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from mcgnn.core.pairs import Side


def section_of(extra: Mapping[str, Any], document: str) -> str:
    return _plain(extra.get("section")) or document


def page_of(extra: Mapping[str, Any], side: Side) -> str:
    """In that language's edition. The other edition's page would mislead, so it is not given instead."""
    pages = extra.get("pages")
    return _plain(pages.get(side) if isinstance(pages, dict) and pages else extra.get("page"))


def with_ranges(pages: Iterable[str]) -> list[str]:
    """12, 13, 14 and 20 become 12–14 and 20. Pages such as xiv come first."""
    distinct = list(dict.fromkeys(pages))
    numbers = sorted(int(page) for page in distinct if _is_number(page))
    runs = ([number for _at, number in run] for _gap, run in groupby(enumerate(numbers), lambda one: one[1] - one[0]))
    named = [page for page in distinct if not _is_number(page)]
    return named + [f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs]


def _is_number(page: str) -> bool:
    return page.isdecimal() and len(page) < 7


def _plain(value: object) -> str:
    """An imported record may use these names for anything."""
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""
