from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from annotation.terms import candidates, ranking
from mcgnn.core.errors import UserError
from termbank.corpus import corpora
from termbank.formats.outputs import replacing


class Command(BaseCommand):
    help = "Write a corpus's term pairs, best first, as CSV or XLSX."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="of the corpus")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="ending in .csv or .xlsx")
        parser.add_argument(
            "--terms", type=Path, metavar="FILE", help="find the equivalents of this list's terms instead"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        corpus, format_name = corpora.named(options["name"]), options["out"].suffix[1:].lower() or "csv"
        if format_name not in candidates.FORMATS:
            raise UserError("the name after --out must end in .csv or .xlsx")
        if options["terms"]:
            with options["terms"].open("rb") as file:
                rows = list(candidates.equivalents(corpus, candidates.named_in(file)))
        else:
            ranking.wait_for(corpus)
            rows = list(candidates.ranked(corpus))
        with replacing(options["out"]) as out:
            candidates.write(out, format_name, rows)
        self.stderr.write(f"Rows written: {len(rows)}.", style_func=str)
