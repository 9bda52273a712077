from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from termbank.jobs.worker import beat
from termbank.site import processes


class Command(BaseCommand):
    help = "Run the scheduler beside Celery workers: it starts scheduled work and delivers lost jobs again."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        processes.add_child_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        stop = processes.stop_signal(options["until_stdin_closes"])
        if not options["until_stdin_closes"]:
            print("The scheduler is running. Ctrl+C stops it.", flush=True)
        beat(stop)
