import re
from argparse import ArgumentParser, BooleanOptionalAction
from collections import defaultdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from mcgnn.core.errors import InputError, UserError
from termbank.concepts import importing
from termbank.files import uploads
from termbank.formats.terms import roles, variants
from termbank.formats.terms.entries import EVERY_SHEET, LEAVE_OUT, NEW, Choices
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Add a glossary to the termbase: a spreadsheet, a table in Word or Markdown, a list, TBX or MultiTerm XML."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--preview", action="store_true", help="report what would happen, and store nothing")
        parser.add_argument("--update", action="store_true", help="apply the file's changes to concepts with its ids")
        parser.add_argument("--overwrite", action="store_true", help="as --update, and the file wins each conflict")
        parser.add_argument("--sheet", action="append", default=[], metavar="NAME", help="read only these sheets")
        parser.add_argument("--header", action=BooleanOptionalAction, help="whether the first row is a header")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="[SHEET:]NUMBER=ROLE",
            help=f"what a column holds: {', '.join(roles.LABELS)}",
        )
        parser.add_argument("--split-at", default="", metavar="MARKS", help="marks that always part variants")
        parser.add_argument("--keep-together", default="", metavar="MARKS", help="marks that never do")
        parser.add_argument(
            "--category",
            action="append",
            default=[],
            metavar="NAME=CODE",
            help=f"what an unknown category means; {NEW} adds it and {LEAVE_OUT} leaves it out",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        choices, path = _choices(options), options["file"]
        with path.open("rb") as file:
            if options["preview"]:
                report = importing.preview(file, choices=choices)
                if report.refusal:
                    raise InputError(report.refusal, file=path.name)
                self.stdout.write("\n".join(["Preview; nothing is stored.", *report.lines(), *report.details()]))
                return
            upload = uploads.receive([(path.name, file)], None)
        try:
            self.stdout.write(wait(importing.start(upload, choices)).message)
        finally:
            uploads.remove(upload)


def _choices(options: dict[str, Any]) -> Choices:
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    for given in options["column"]:
        found = re.fullmatch(r"(?:(.*):)?([1-9][0-9]{0,3})=(.+)", given)
        if not found or (role := re.sub("[-_]", " ", found[3].lower())) not in roles.EVERY:
            raise UserError(f"Write --column as 2=en or SHEET:2=en. The roles are: {', '.join(roles.LABELS)}.")
        columns[found[1] or EVERY_SHEET][found[2]] = role
    marks = dict.fromkeys(options["split_at"], True) | dict.fromkeys(options["keep_together"], False)
    if not set(marks) <= set(variants.MARKS):
        raise UserError(f"The marks that can part variants are: {' '.join(variants.MARKS)}")
    categories = {name: code for name, _sign, code in (given.rpartition("=") for given in options["category"])}
    if not all([*categories, *categories.values()]):
        raise UserError(f"Write --category as NAME=CODE, NAME={NEW} or NAME={LEAVE_OUT}.")
    return Choices(
        sheets={EVERY_SHEET: False, **dict.fromkeys(options["sheet"], True)} if options["sheet"] else {},
        headers={} if options["header"] is None else {EVERY_SHEET: options["header"]},
        columns=dict(columns),
        marks=marks,
        categories=categories,
        update=options["update"] or options["overwrite"],
        overwrite=options["overwrite"],
    )
