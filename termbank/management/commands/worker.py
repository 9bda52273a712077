import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from termbank.jobs.kinds import QUEUES
from termbank.jobs.worker import work


class Command(BaseCommand):
    help = "Run background jobs until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=QUEUES, default=list(QUEUES))
        parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        if options["until_stdin_closes"]:  # the server holds the other end, so the worker never outlives it
            threading.Thread(target=_stop_at_end_of_input, args=(stop,), daemon=True).start()
        work(options["queues"], stop)
        sys.stdout.flush()
        os._exit(0)  # a job's thread may be deep inside a native library


def _stop_at_end_of_input(stop: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    stop.set()
