"""The taxonomy as a JSON file."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.validation import check_storable
from termbank import taxonomy
from termbank.concepts.editing import use_starter
from termbank.models import Category, User
from termbank.people import access
from termbank.taxonomy import editing, merging
from termbank.taxonomy.editing import FIELDS, Node

MAX_FILE = 1_000_000


@dataclass(frozen=True)
class Difference:
    """What a file does to one category. `fields` is empty for a new one."""

    node: Node
    fields: list[str]


def to_file() -> str:
    rows = Category.objects.values("code", *FIELDS, "parent", "retired", "merged_into")
    return json.dumps(list(rows), ensure_ascii=False, indent=2) + "\n"


def from_file(text: str, user: User, *, replace: bool = False, preview: bool = False) -> list[Difference]:
    """Add the file's new categories and update those that it names. All of it happens, or none.

    The others stay, or with `replace` are retired. The starter glossary goes with the last of its categories.
    """
    access.require_administrator(user)
    rows = _rows(text)
    before = editing.nodes()
    with transaction.atomic():
        for code, row in rows.items():
            category = Category.objects.filter(pk=code).first() or Category(code=code)
            if not category.merged_into_id:
                for name in FIELDS:
                    setattr(category, name, row.get(name, getattr(category, name)))
                if row.get("parent", category.parent_id) != category.parent_id:
                    category.parent_id = None  # until every parent is there
                _apply(code, editing.save, category, user)
        for code, row in rows.items():
            if row.get("parent") and code in taxonomy.load().current.values():
                category = editing.get(code)
                category.parent = editing.get(taxonomy.load().current.get(row["parent"], row["parent"]))
                _apply(code, editing.save, category, user)
        for code, row in sorted(rows.items(), key=lambda one: bool(one[1].get("retired"))):
            if ("retired" in row or replace) and code in taxonomy.load().current.values():
                editing.retire(code, user, retired=bool(row.get("retired")))
        for code, row in rows.items():
            current = taxonomy.load().current
            if row.get("merged_into") and current[code] == code:
                merging.merge(code, current.get(row["merged_into"], row["merged_into"]), user)
        if replace:
            _retire_all_but(rows, user)
        differences = _differences(before)
        transaction.set_rollback(preview)
    return differences


def _retire_all_but(kept: Collection[str], user: User) -> None:
    categories = taxonomy.load()
    wanted = {categories.current[code] for code in kept}
    for code in categories.codes:
        if code not in wanted:
            editing.retire(code, user)
    if not taxonomy.load().has_linguistics:
        use_starter(False, user)


def _apply(code: str, change: Any, *arguments: Any) -> None:
    try:
        change(*arguments)
    except InputError as error:
        raise InputError(f"{code}: {error}") from None


def _differences(before: dict[str, Node]) -> list[Difference]:
    differences = []
    for category in Category.objects.all():
        if (old := before.get(category.code)) is None:
            differences.append(Difference(Node(category, 0, 0), []))
        elif changed := [
            str(one.verbose_name)
            for one in Category._meta.fields
            if getattr(category, one.attname) != getattr(old.category, one.attname)
        ]:
            differences.append(Difference(old, changed))
    return differences


def _rows(text: str) -> dict[str, dict[str, Any]]:
    try:
        rows = json.loads(text) if len(text) <= MAX_FILE else None
    except (ValueError, RecursionError):
        rows = None
    if not isinstance(rows, list) or not all(isinstance(row, dict) and row.get("code") for row in rows):
        raise InputError(_("This is not a taxonomy file. Export one to see its form."))
    for row in rows:
        for name, value in row.items():
            kind = {"position": int, "retired": bool}.get(name, str)
            if not isinstance(value, kind) and not (value is None and name in ("parent", "merged_into")):
                raise InputError(_("“%(name)s” has the wrong kind of value.") % {"name": name})
            check_storable(name, str(value))
    return {row["code"]: row for row in rows}
