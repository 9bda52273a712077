"""The choices of a glossary's preview: from its form, and into it again."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.http import QueryDict

from termbank.formats.terms import roles, variants
from termbank.formats.terms.entries import Choices

MAX_CONTROLS = 600  # for sheets and their columns; a form may have 1,000 fields
MAX_CATEGORIES = 100


def chosen(form: QueryDict) -> Choices:
    """A form that was not sent chooses nothing. Where it was, all that it showed counts as chosen."""
    names = {str(number): name for number, name in enumerate(_texts(form, "sheet"))}
    columns: dict[str, dict[str, str]] = {name: {} for name in names.values()}
    for key in form:
        kind, _dash, rest = key.partition("-")
        sheet, _dash, number = rest.partition("-")
        if kind == "column" and sheet in names and number.isdecimal() and form[key] in roles.EVERY:
            columns[names[sheet]][number] = str(form[key])
    marks = {mark: form.get(f"mark-{ord(mark)}") for mark in variants.MARKS}
    return Choices(
        sheets={name: f"use-{number}" in form for number, name in names.items()},
        headers={name: f"header-{number}" in form for number, name in names.items() if columns[name]},
        columns=columns,
        marks={mark: answer == "yes" for mark, answer in marks.items() if answer},
        categories={name: code for name, code in zip(_texts(form, "name"), _texts(form, "code"), strict=False) if code},
        update="update" in form if "changes" in form else None,
        overwrite="overwrite" in form,
    )


def controls(report: Mapping[str, Any], choices: Choices) -> dict[str, Any]:
    outcomes = {change["outcome"] for change in report["changes"]}
    return {
        "sheets": list(_sheets(report["sheets"])),
        "marks": [(mark, ord(mark), examples, choices.marks.get(mark)) for mark, examples in report["marks"]],
        "unknown": [(name, n, choices.categories.get(name, "")) for name, n in report["categories"][:MAX_CATEGORIES]],
        "update": bool(outcomes & {"applied", "conflict"}),
        "overwrite": choices.overwrite,
        "has_conflicts": any(change["is_conflict"] for change in report["changes"]),
    }


def _texts(form: QueryDict, name: str) -> list[str]:
    return [text.replace("\0", "") for text in form.getlist(name)]


def _sheets(sheets: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    count = 0
    for sheet in sheets:
        if (count := count + 3 + len(sheet["columns"])) > MAX_CONTROLS:
            return
        columns = [
            column | {"options": [(role, roles.label(role)) for role in dict.fromkeys([*roles.LABELS, column["role"]])]}
            for column in sheet["columns"]
        ]
        yield sheet | {"columns": columns}
