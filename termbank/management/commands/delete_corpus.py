from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from mcgnn.core.errors import UserError
from termbank.corpus import corpora, managing
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Delete a corpus with its pairs and their labels. Concepts that an editor has touched stay."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--yes", action="store_true", help="without it, only say what would go")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = corpora.named(options["name"])
        if not options["yes"]:
            lines = [
                f"nothing was deleted. Add --yes to delete “{corpus}” for good:",
                *managing.loss_of(corpus).lines(),
            ]
            raise UserError("\n".join(lines))
        self.stdout.write(wait(managing.delete_corpus(corpus, None)).message)
