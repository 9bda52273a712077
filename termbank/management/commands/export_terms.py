from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from mcgnn.core.errors import UserError
from termbank.concepts import exporting
from termbank.corpus import corpora
from termbank.formats.outputs import replacing
from termbank.formats.printing import glossary, ordering


class Command(BaseCommand):
    help = "Write the approved concepts of the termbase to a file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", required=True, type=str.lower, choices=list(exporting.FORMATS))
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument("--all", action="store_true", help="proposed and obsolete concepts too")
        parser.add_argument("--no-contexts", action="store_true", help="leave out quoted sentences")
        parser.add_argument("--category", default="", help="only this category and those below it")
        parser.add_argument("--corpus", metavar="NAME", help="only this corpus's glossary")
        parser.add_argument("--starter", action="store_true", help="the model-written starter glossary instead")
        parser.add_argument("--order", type=str.lower, choices=list(ordering.ORDERS), help="of a Word glossary")
        parser.add_argument("--columns", metavar="A,B", help=f"of a Word glossary: {', '.join(glossary.COLUMNS)}")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["format"] != "docx" and (options["order"] or options["columns"]):
            raise UserError("--order and --columns are for --format docx.")
        columns = [name.strip().lower() for name in options["columns"].split(",")] if options["columns"] else None
        selection = exporting.Selection(
            every_state=options["all"],
            contexts=not options["no_contexts"],
            category=options["category"],
            starter=options["starter"],
            corpus=None if options["corpus"] is None else corpora.named(options["corpus"]),
            layout=glossary.Layout(options["order"] or "pinyin", columns or glossary.USUAL_COLUMNS),
        )
        with replacing(options["out"]) as out:
            lines = exporting.write(options["format"], out, selection, None)
        self.stderr.write("\n".join(lines), style_func=str)
