"""What the category names of a file mean here."""

import re
from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from mcgnn.text.folding import fold
from termbank import taxonomy
from termbank.formats.terms.entries import LEAVE_OUT, NEW, Reading
from termbank.models import Category, Concept, Pair, User
from termbank.taxonomy import editing

DESCRIBED = ("code", *editing.FIELDS, "parent", "retired")


def may_add(user: User | None) -> bool:
    return user is None or user.is_superuser


def codes(names: Collection[str], reading: Reading, user: User | None, *, dry: bool) -> dict[str, str]:
    """The code for each name that has one. Categories are added where the file describes them or the person asks.

    A `dry` run adds them too, so that it meets the same refusals, and then takes that back.
    """
    chosen = {fold(name): code for name, code in reading.choices.categories.items()}
    wanted = {name: chosen[fold(name)] for name in names if fold(name) in chosen}
    if not reading.categories and NEW not in wanted.values():
        return _resolved(names, wanted)
    with transaction.atomic():
        described = _described(reading, user, skipped=chosen)
        for name, code in wanted.items():
            if code == NEW:
                wanted[name] = taxonomy.load().code_for(name) or _added(name, reading, user)
        found = _resolved(names, {name: described[fold(name)] for name in names if fold(name) in described} | wanted)
        transaction.set_rollback(dry)
    return found


def _resolved(names: Collection[str], meant: Mapping[str, str]) -> dict[str, str]:
    categories = taxonomy.load()
    for one in meant.values():
        if one != LEAVE_OUT and not categories.code_for(one):
            raise InputError(_("There is no category %(name)r.") % {"name": one})
    return {name: code for name in names if (code := categories.code_for(meant.get(name, name)))}


def _added(name: str, reading: Reading, user: User | None) -> str:
    if not may_add(user):
        raise InputError(_("Only an administrator can add a category."))
    categories = taxonomy.load()
    stem = re.sub("[^A-Za-z]", "", name)[:3].title() or "Cat"
    code = next(code for n in count(1) if not categories.code_for(code := f"{stem}{n if n > 1 else ''}"))
    editing.save(Category(code=code, name_zh=name, name_en=name), user)
    reading.notes.add(_("Categories added"), name)
    return code


def _described(reading: Reading, user: User | None, skipped: Collection[str]) -> dict[str, str]:
    """By the folded name that the file's concepts use. An installation with no terms or text takes the file's word."""
    is_empty = not Concept.stored.exists() and not Pair.stored.exists()
    here: dict[str, str] = {}
    found: dict[str, str] = {}
    for row in filter(_is_sound, reading.categories[: editing.MAX_CATEGORIES]):
        if fold(name := row["name_en"]) in skipped:
            continue
        categories = taxonomy.load()
        by_name = categories.code_for(name) or categories.code_for(row["name_zh"])
        code = by_name or categories.current.get(row["code"])
        if may_add(user) and (code is None or (is_empty and code == row["code"])):
            try:
                with transaction.atomic():
                    _take(row, here.get(row["parent"]), reading, user)
                code = row["code"]
            except UserError as error:
                reading.notes.add(_("Categories left out: %(cause)s") % {"cause": str(error).rstrip(".。")}, name)
        elif code and not by_name:
            reading.notes.add(_("Categories that have another name here, and were known by their code"), name)
        if code:
            here[row["code"]] = found[fold(name)] = code
    return found


def _is_sound(row: Mapping[str, Any]) -> bool:
    kinds: dict[str, Any] = {"position": int, "retired": bool, "parent": str | None}
    is_typed = all(name in row and isinstance(row[name], kinds.get(name, str)) for name in DESCRIBED)
    return is_typed and not any(re.search("[\0\ud800-\udfff]", str(row[name])) for name in DESCRIBED)


def _take(row: Mapping[str, Any], parent: str | None, reading: Reading, user: User | None) -> None:
    old = Category.objects.filter(pk=row["code"]).first()
    category = old or Category(code=row["code"])
    values = {name: row[name] for name in editing.FIELDS} | {"parent_id": parent}
    if old and old.retired == row["retired"] and all(getattr(old, name) == values[name] for name in values):
        return
    for name, value in values.items():
        setattr(category, name, value)
    editing.save(category, user)
    editing.retire(category.code, user, retired=row["retired"])
    reading.notes.add(_("Categories changed") if old else _("Categories added"), row["name_en"])
