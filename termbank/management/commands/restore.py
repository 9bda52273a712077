from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from termbank.models import Corpus, Pair, User
from termbank.operations import restoring


class Command(BaseCommand):
    help = "Load a backup into an installation that has no data, on either database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        restoring.restore(options["file"])
        corpora, pairs, accounts = (model.objects.count() for model in (Corpus, Pair, User))
        self.stdout.write(f"Restored. Corpora: {corpora}; pairs: {pairs}; accounts: {accounts}.")
