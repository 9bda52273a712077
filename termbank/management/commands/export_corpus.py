from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from mcgnn.core.pairs import State
from termbank.corpus import corpora, exporting
from termbank.formats.outputs import replacing
from termbank.models import Split


class Command(BaseCommand):
    help = "Write a corpus to a file. Each filter may be given several times."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--format", required=True, type=str.lower, choices=list(exporting.FORMATS))
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument(
            "--labels",
            choices=["best", "reviewed"],
            default="best",
            help="best: every pair, with decisions and open suggestions; reviewed: reviewed pairs only",
        )
        parser.add_argument("--document", action="append", default=[])
        parser.add_argument("--state", action="append", default=[], choices=[state.value for state in State])
        parser.add_argument("--split", action="append", default=[], choices=Split.values)
        parser.add_argument("--category", action="append", default=[])

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = corpora.named(options["name"])
        selection = exporting.Selection(
            options["labels"], options["document"], options["state"], options["split"], options["category"]
        )
        exporting.await_suggestions(selection)
        with replacing(options["out"]) as out:
            summary = exporting.write(corpus, options["format"], out, selection)
        self.stderr.write("\n".join(summary.lines()), style_func=str)
