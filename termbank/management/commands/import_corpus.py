from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES
from termbank.corpus.importing import reading
from termbank.files import uploads
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Add sentence pairs to a corpus, from aligned files, from a text and its translation, or from a text alone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--corpus", required=True, metavar="NAME", help="made if there is none of this name")
        parser.add_argument("--translation", type=Path, metavar="FILE", help="align FILE with this text")
        parser.add_argument("--reviewed", action="store_true", help="take the labels as decisions, not suggestions")
        parser.add_argument(
            "--label",
            action="append",
            default=[],
            metavar="LABEL=CATEGORY",
            help="map a label of the file to a category; LABEL= leaves its spans out",
        )
        parser.add_argument("--no-ids", action="store_true", help="ignore ids that only number a file's rows")
        for side in SIDES:
            parser.add_argument(f"--{side}-column", type=int, metavar="N", help="in a table, counted from 1")

    def handle(self, *args: Any, **options: Any) -> None:
        paths = options["files"] + ([options["translation"]] if options["translation"] else [])
        columns = {str(side): given - 1 for side in SIDES if (given := options[f"{side}_column"]) is not None}
        if any(column < 0 for column in columns.values()):
            raise UserError("columns are counted from 1")
        if not all("=" in mapping for mapping in options["label"]):
            raise UserError("write --label LABEL=CATEGORY, or --label LABEL= to leave its spans out")
        choices = reading.Choices(
            corpus=options["corpus"],
            reviewed=options["reviewed"],
            labels=dict(mapping.rsplit("=", 1) for mapping in options["label"]),
            columns=[columns] * len(paths),
            texts=bool(options["translation"]),
            ids=not options["no_ids"],
        )
        with ExitStack() as stack:
            upload = uploads.receive([(path.name, stack.enter_context(path.open("rb"))) for path in paths], None)
        try:
            self.stdout.write(wait(reading.start(upload, choices)).message)
        finally:
            uploads.remove(upload)
