from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank.concepts import glossary
from termbank.corpus import corpora
from termbank.deliverables.check import freshness, workbook
from termbank.formats.outputs import replacing
from termbank.jobs.waiting import wait
from termbank.models.deliverables import Check


class Command(BaseCommand):
    help = "Check how a corpus translates the terms of its glossary, and write the findings to a workbook."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE.xlsx")
        parser.add_argument(
            "--original", choices=Check.Original.values, help="the language it was translated from; it is remembered"
        )
        parser.add_argument("--sure-only", action="store_true", help="leave out the sheet of less certain findings")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = corpora.named(options["name"])
        if options["out"].suffix.lower() not in (".xlsx", ""):
            raise UserError(_("The findings are a workbook. Give a name that ends in .xlsx."))
        if not glossary.of(corpus.pk).exists():
            raise UserError(_("Nothing to check: this corpus has no glossary yet. Accept or import its terms first."))
        if options["original"]:
            freshness.state_direction(corpus, options["original"])
        with replacing(options["out"]) as out:
            wait(freshness.request(corpus, None))
            lines = workbook.write(corpus.pk, out, None, doubtful=not options["sure_only"])
        check = freshness.of(corpus.pk)
        said = _("Direction: %(name)s.") if check.stated else _("Direction, as guessed: %(name)s. --original sets it.")
        self.stderr.write("\n".join([said % {"name": check.get_original_display()}, *lines]), style_func=str)
