from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from termbank.concepts import exporting
from termbank.corpus import corpora
from termbank.formats.outputs import replacing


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

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = None if options["corpus"] is None else corpora.named(options["corpus"])
        selection = exporting.Selection(
            options["all"], not options["no_contexts"], options["category"], options["starter"], corpus
        )
        with replacing(options["out"]) as out:
            lines = exporting.write(options["format"], out, selection, None)
        self.stderr.write("\n".join(lines), style_func=str)
