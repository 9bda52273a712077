from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from termbank.corpus import corpora
from termbank.deliverables import index
from termbank.formats.outputs import replacing


class Command(BaseCommand):
    help = "Write the bilingual index of a corpus."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--format", required=True, type=str.lower, choices=list(index.FORMATS))
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument("--order", type=str.lower, choices=index.ORDERS, default=index.BOTH)
        parser.add_argument("--all", action="store_true", help="entries that are only proposed too")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = corpora.named(options["name"])
        with replacing(options["out"]) as out:
            lines = index.write(corpus, options["format"], out, options["order"], every_state=options["all"])
        self.stderr.write("\n".join(lines), style_func=str)
