from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from annotation.suggesters import preannotation
from termbank.corpus import corpora
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Suggest terms for every pair of a corpus that awaits review, with the glossary and the live model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="of the corpus")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(wait(preannotation.request(corpora.named(options["name"]), None)).message)
