"""Driving Label Studio by its API, on its default SQLite."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

from django.conf import settings

from benchmarks.load.client import Client
from mcgnn.core import jsonl
from mcgnn.core.pairs import State
from tests.support.servers import free_port, until

CODES = ("Pho", "Pal", "Lex", "Syn", "Mor", "Sem", "Pra", "Soc", "His")
PASSWORD = "only-on-loopback"
# By default it reports home.
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}


@cache
def _format(name: str = "pairs.label_studio"):
    """Termbank's own writer. The product runs in other processes, so this one has no settings of its own."""
    if not settings.configured:
        settings.configure(USE_I18N=False)
    return import_module(f"termbank.formats.{name}")


def tasks_of(file: Path, state: State) -> Path:
    """The same pairs as tasks: with annotations if reviewed, and otherwise with predictions."""
    with file.open("rb") as lines, file.with_suffix(".json").open("wb") as out:
        _format().write((replace(pair, state=state) for pair in jsonl.read(lines)), out, _format("notes").Notes())
    return file.with_suffix(".json")


@contextmanager
def serving(program: Path, folder: Path) -> Iterator[list["Reviewer"]]:
    port = free_port()
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    environment = {**os.environ, **OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: Client(port).answers("/health/"), seconds=600, pause=0.5)
            yield [Reviewer(port, number) for number in range(8)]
        finally:
            process.kill()


class Reviewer:
    project = 1

    def __init__(self, port: int, number: int) -> None:
        self.client = Client(port)
        for page in ("/user/signup/", "/user/login/"):  # the first does nothing if the account exists
            self.client.send("GET", page)
            form = {"email": f"r{number}@example.org", "password": PASSWORD, "persist_session": "on"}
            form |= {"csrfmiddlewaretoken": self.client.cookies["csrftoken"], "how_find_us": "Other"}
            self.client.send("POST", page, urlencode(form).encode(), "application/x-www-form-urlencoded")
        self.client.headers["X-CSRFToken"] = self.client.cookies["csrftoken"]

    def create_project(self) -> None:
        layout = _format().layout(dict.fromkeys(CODES, "#7a869a"))
        made = self.client.post(
            "/api/projects/", {"title": "load", "label_config": layout, "model_version": "Termbank"}
        )
        assert made["id"] == self.project

    def load(self, tasks: Path, count: int) -> dict[str, float]:
        body, began = tasks.read_bytes(), time.perf_counter()
        answer = self.client.send("POST", f"/api/projects/{self.project}/import", body)
        seconds = time.perf_counter() - began
        assert json.loads(answer)["task_count"] == count
        return {"seconds": seconds}

    def export(self, count: int) -> dict[str, float]:
        began = time.perf_counter()
        answer = self.client.send("GET", f"/api/projects/{self.project}/export?exportType=JSON")
        seconds = time.perf_counter() - began
        assert len(json.loads(answer)) == count
        return {"seconds": seconds}

    def next(self) -> dict:
        return self.client.get(f"/api/projects/{self.project}/next/")

    def save(self, item: dict) -> dict:
        result = item["predictions"][0]["result"] if item["predictions"] else []
        return self.client.post(f"/api/tasks/{item['id']}/annotations/", {"result": result, "lead_time": 5})

    def page(self, number: int) -> list:
        return self.client.get("/api/tasks/", project=self.project, page_size=30, page=number)["tasks"]

    def search(self, text: str) -> list:
        wanted = {"filter": "filter:tasks:data.zh", "operator": "contains", "type": "String", "value": text}
        query = json.dumps({"filters": {"conjunction": "and", "items": [wanted]}})
        return self.client.get("/api/tasks/", project=self.project, page_size=30, query=query)["tasks"]
