from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from termbank.concepts import importing
from termbank.files import uploads
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Add a glossary (CSV, TSV, XLSX or TBX) to the termbase."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--preview", action="store_true", help="report what would happen, and store nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file:
            upload = uploads.receive([(options["file"].name, file)], None)
        try:
            if options["preview"]:
                with uploads.opened(upload, 0) as file:
                    self.stdout.write("\n".join(["Preview; nothing is stored.", *importing.preview(file).lines()]))
            else:
                self.stdout.write(wait(importing.start(upload)).message)
        finally:
            uploads.remove(upload)
