from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from annotation.suggesters import preannotation
from annotation.terms import ranking
from termbank.corpus import corpora
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Suggest terms for a corpus with every suggester that can run, and rank them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="of the corpus")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = corpora.named(options["name"])
        self.stdout.write(wait(preannotation.request(corpus, None)).message)
        if job := ranking.wait_for(corpus):
            self.stdout.write(job.message)
