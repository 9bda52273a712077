"""The product as real processes, on a home of the test's own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from django.db import connection

ROOT = Path(__file__).parents[2]


def database_url_of_tests():
    """Lets a real process work on the database of a test that has `transactional_db`."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=f"/{name}").geturl()


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    setup_url: str | None


class Installation:
    def __init__(self, home, command=(sys.executable, str(ROOT / "manage.py")), **environment):
        self.home = Path(home)
        self.command = list(command)
        self.environment = {**os.environ, "TERMBANK_HOME": str(home), "DATABASE_URL": "", **environment}
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)

    def run(self, *arguments, check=True, seconds=600):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, capture_output=True, text=True, timeout=seconds
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.command, *map(str, arguments)], env=self.environment, stdout=subprocess.PIPE, text=True
        )

    @contextmanager
    def running(self, *arguments):
        with self.start(*arguments) as process:
            try:
                yield process
            finally:
                process.terminate()
                process.wait(60)

    @contextmanager
    def serving(self, *arguments, new=True):
        """`new` says that the home has no administrator yet, so that the server prints the set-up link."""
        with self.start("serve", "--port", 0, *arguments) as process:
            try:
                url = re.search(r"http://[^/]+", process.stdout.readline())[0]
                setup_url = next(line.strip() for line in process.stdout if line.startswith(url)) if new else None
                yield Server(process, url, setup_url)
            finally:
                process.send_signal(signal.SIGINT)
                process.wait(60)
