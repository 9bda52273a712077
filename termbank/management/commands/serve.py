from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management.base import BaseCommand

from termbank.site.server import serve


class Command(BaseCommand):
    help = "Start the web app and one job worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--no-worker", action="store_true", help="leave jobs to `termbank worker`")

    def handle(self, *args: Any, **options: Any) -> None:
        serve(options["host"], options["port"], with_worker=not options["no_worker"], say=partial(print, flush=True))
