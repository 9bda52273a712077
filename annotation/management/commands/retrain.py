from typing import Any

from django.core.management.base import BaseCommand

from annotation.suggesters.kinds import PREANNOTATE
from annotation.training import retraining
from annotation.training.kinds import RETRAIN
from termbank.jobs import queue
from termbank.jobs.waiting import wait


class Command(BaseCommand):
    help = "Train a model on the reviewed pairs. If it passes the gate, it goes live and refreshes the suggestions."

    def handle(self, *args: Any, **options: Any) -> None:
        for earlier in queue.active(RETRAIN):  # one that was killed resumes, instead of starting over
            self.stdout.write(wait(earlier).message)
        self.stdout.write(wait(retraining.request(None)).message)
        for refresh in queue.active(PREANNOTATE):
            wait(refresh)
