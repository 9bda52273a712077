import multiprocessing
import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from termbank.jobs.kinds import QUEUES
from termbank.jobs.worker import work
from termbank.site import processes


class Command(BaseCommand):
    help = "Run background jobs until stopped: through Celery if REDIS_URL is set, and otherwise by polling."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=QUEUES, default=list(QUEUES))
        processes.add_child_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        queues = sorted(set(options["queues"]))
        stop = processes.stop_signal(options["until_stdin_closes"])
        if not options["until_stdin_closes"]:
            print(f"Working on the queues: {', '.join(queues)}. Ctrl+C stops it.", flush=True)
        if settings.REDIS_URL and len(queues) > 1:
            with processes.supervised([["worker", "--queues", name] for name in queues]):
                while not stop.wait(1):
                    pass
            return
        try:
            work(queues, stop)
        finally:
            for child in multiprocessing.active_children():
                child.kill()
            sys.stdout.flush()
            os._exit(0)  # a job's thread may be deep inside a native library
