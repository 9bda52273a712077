from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from functools import partial
from typing import Any

from django.core.management.base import BaseCommand

from termbank.site import processes, server


class Command(BaseCommand):
    help = "Start the web app and one job worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--no-worker", action="store_true", help="leave jobs to `termbank worker`")
        parser.add_argument("--processes", type=int, metavar="N", help="default: 1; with PostgreSQL, up to 4")
        parser.add_argument("--open", action=BooleanOptionalAction, default=False, help="show it in the browser")
        parser.add_argument("--socket", type=int, help=SUPPRESS)
        processes.add_child_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["socket"] is not None:
            server.serve_beside(options["host"], options["socket"])
            return
        server.serve(
            options["host"],
            options["port"],
            process_count=server.default_process_count() if options["processes"] is None else options["processes"],
            with_worker=not options["no_worker"],
            with_browser=options["open"],
            say=partial(print, flush=True),
        )
