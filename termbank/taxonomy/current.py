"""Reading the categories."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from django.db import connection
from django.utils.translation import gettext as _

from mcgnn.core.pairs import Span
from mcgnn.text.folding import fold
from termbank.models import Category
from termbank.taxonomy.seeding import nine_categories

_COLUMNS = ", ".join(f'"{field.column}"' for field in Category._meta.concrete_fields)
_EVERY_ROW = f"SELECT {_COLUMNS} FROM {Category._meta.db_table} ORDER BY position, code"


@dataclass(frozen=True)
class Taxonomy:
    """The categories at one moment. Whoever stores a code loads them inside the transaction that does so."""

    active: tuple[Category, ...]
    listed: tuple[Category, ...]  # retired ones too, since labels and concepts keep them
    current: Mapping[str, str]  # every code there is, to the code that stands for it after merges
    names: Mapping[str, str]  # folded codes and names, to current codes
    parents: Mapping[str, str | None]

    @property
    def codes(self) -> list[str]:
        """The codes offered to reviewers and models."""
        return [category.code for category in self.active]

    @property
    def has_linguistics(self) -> bool:
        """Whether any of the nine categories that Termbank comes with is still in use."""
        return any(self.offered_for(row["code"]) for row in nine_categories())

    def choices(self) -> list[tuple[str, str]]:
        """For a filter or an export: every category that something may have, by code and name."""
        return [(c.code, _("%(name)s (retired)") % {"name": c.name} if c.retired else c.name) for c in self.listed]

    def code_for(self, name: str) -> str | None:
        """Understands a code or a name in either language, in any letter case."""
        return self.current.get(name) or self.names.get(fold(name))

    def lineage(self, code: str) -> list[str]:
        """The category and those above it, nearest first."""
        parent = self.parents[code]
        return [code, *(self.lineage(parent) if parent else ())]

    def branch(self, code: str) -> list[str]:
        """The category and all below it."""
        return [other for other in self.parents if code in self.lineage(other)]

    def offered_for(self, code: str) -> str:
        """The nearest category in use at or above this one, or "" if all are retired or there is no such code."""
        offered, above = self.codes, self.lineage(self.current[code]) if code in self.current else ()
        return next((one for one in above if one in offered), "")

    def update(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """Give spans their categories' current codes. An unknown category is left for validation to refuse."""
        return tuple(
            replace(span, category=code) if (code := self.code_for(span.category)) and code != span.category else span
            for span in spans
        )


def load() -> Taxonomy:
    """Every request for a pair needs it, so it is made again only when a row has changed."""
    with connection.cursor() as cursor:
        cursor.execute(_EVERY_ROW)
        return _made_from(tuple(cursor.fetchall()))


@lru_cache(maxsize=1)
def _made_from(rows: tuple[tuple[Any, ...], ...]) -> Taxonomy:
    names_of_fields = [field.attname for field in Category._meta.concrete_fields]
    categories = {
        category.code: category for category in (Category.from_db("default", names_of_fields, r) for r in rows)
    }
    current = {}
    for code, category in categories.items():
        while category.merged_into_id:
            category = categories[category.merged_into_id]
        current[code] = category.code
    names = {fold(name): current[c.code] for c in categories.values() for name in (c.name_zh, c.name_en)}
    return Taxonomy(
        active=tuple(c for c in categories.values() if not c.retired and not c.merged_into_id),
        listed=tuple(c for c in categories.values() if not c.merged_into_id),
        current=current,
        names=names | {fold(code): target for code, target in current.items()},
        parents={code: category.parent_id for code, category in categories.items()},
    )
