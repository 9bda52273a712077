from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from termbank.operations import backup
from termbank.people import audit


class Command(BaseCommand):
    help = "Write the database, the models and the other stored files to one file. People can go on working."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        backup.write(path)
        audit.record(None, "backup.write", path.name)
        self.stdout.write(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB).")
