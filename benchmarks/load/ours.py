"""Driving Termbank from outside, by its commands and the routes that its pages use."""

import json
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.load.client import Client
from tests.support.processes import Installation
from tests.support.servers import free_port, until

CORPUS = "load"
CSRF = "0" * 32

_LOG_IN = """
from django.conf import settings
from django.test import Client
from termbank.models import Corpus, Membership, Role, User
corpus, sessions = Corpus.objects.get(name="load"), []
for number in range(8):
    user, _ = User.objects.get_or_create(username=f"reviewer{number}")
    Membership.objects.get_or_create(user=user, corpus=corpus, role=Role.REVIEWER)
    (client := Client()).force_login(user)
    sessions.append(client.cookies[settings.SESSION_COOKIE_NAME].value)
result = corpus.pk, sessions
"""

# A process starts with its parent's peak memory as its own, so the command's parent must be a small one.
_MEASURE = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - began
print(json.dumps({"seconds": seconds, "MiB": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024}))
"""


class Site(Installation):
    def __init__(self, home: Path, **environment: str) -> None:
        """Whatever installation the caller's own variables name is left alone."""
        super().__init__(home, **{"REDIS_URL": "", "TERMBANK_FILES": "", "TERMBANK_URL": "", **environment})

    def evaluate(self, code: str, seconds: int = 600):
        """Run code inside the product and return its `result`."""
        script = f"{code}\nimport json; print(json.dumps(result))"
        return json.loads(self.run("shell", "--no-imports", "-c", script, seconds=seconds).stdout)

    def measured(self, *arguments: object) -> dict[str, float]:
        """The whole command, from the start of Python."""
        launcher = [sys.executable, "-c", _MEASURE, *self.command, *map(str, arguments)]
        return json.loads(subprocess.check_output(launcher, env=self.environment))

    def reviewers(self, port: int) -> list["Reviewer"]:
        corpus, sessions = self.evaluate(_LOG_IN)
        return [Reviewer(port, session, corpus) for session in sessions]

    @contextmanager
    def reviewing(self) -> Iterator[list["Reviewer"]]:
        port = free_port()
        reviewers = self.reviewers(port)
        with self.running("serve", "--port", port):
            until(lambda: reviewers[0].client.answers("/login/"))
            until(lambda: reviewers[0].client.get("/health/")["status"] == "ok", pause=0.5)
            yield reviewers


class Reviewer:
    def __init__(self, port: int, session: str, corpus: int) -> None:
        self.client = Client(port, {"termbank_session": session, "termbank_csrf": CSRF}, {"X-CSRFToken": CSRF})
        self.corpus = corpus

    def next(self, **more: object) -> dict:
        return self.client.post(f"/api/v1/corpora/{self.corpus}/queue/", {"count": 1, **more})["pairs"][0]

    def save(self, item: dict, **more: object) -> dict:
        """Accepts every suggestion, as Enter does."""
        accepted = [{**span, "category": span["category"] or "Lex"} for span in item["suggestions"]]
        body = {"base": item["base"], "terms": item["terms"] + accepted, "shown": item["suggestions"], "seconds": 5}
        return self.client.post(f"/api/v1/pairs/{item['id']}/revisions/", {"id": str(uuid.uuid4()), **body, **more})

    def page(self, number: int) -> list:
        return self.client.get("/api/v1/pairs/", corpus=self.corpus, page_size=30, page=number)["results"]

    def search(self, text: str) -> list:
        return self.client.get("/api/v1/pairs/", corpus=self.corpus, page_size=30, text=text)["results"]
