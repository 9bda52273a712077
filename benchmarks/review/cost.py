"""CPU time and queries for taking a pair and for saving it, in one process and a new SQLite home.

    python -m benchmarks.review.cost CORPUS.jsonl

It uses only commands and routes, so it also runs against an earlier commit.
"""

import json
import os
import statistics
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from typing import Any

import django
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

ROUNDS, WARM_UP = 200, 20
DATA = ("SELECT", "INSERT", "UPDATE", "DELETE")


def main(corpus_file: str) -> None:
    django.setup()
    from termbank.models import Corpus, Membership, Role, User

    call_command("migrate", verbosity=0)
    call_command("import_corpus", corpus_file, corpus="cost")
    corpus, user = Corpus.objects.get(), User.objects.create(username="reviewer")
    Membership.objects.create(corpus=corpus, user=user, role=Role.REVIEWER)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    figures: dict[tuple[str, str], list[float]] = defaultdict(list)

    def post(name: str, path: str, body: dict[str, Any]) -> Any:
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as sent:
            began = time.process_time()
            response = client.post(f"/api/v1/{path}", json.dumps(body), content_type="application/json")
            figures[name, "CPU ms"].append(1000 * (time.process_time() - began))
        figures[name, "queries"].append(sum(any(word in query["sql"] for word in DATA) for query in sent))
        figures[name, "with BEGIN, COMMIT and the like"].append(len(sent))
        assert response.status_code < 300, response.content
        return response.json()

    for _round in range(WARM_UP + ROUNDS):
        [item] = post("next", f"corpora/{corpus.pk}/queue/", {"count": 1})["pairs"]
        terms = [{**span, "category": span["category"] or "Lex"} for span in item["suggestions"]]
        body = {"id": str(uuid.uuid4()), "base": None, "terms": terms, "shown": item["suggestions"], "seconds": 5}
        post("save", f"pairs/{item['id']}/revisions/", body)
    for (name, unit), values in figures.items():
        timed = values[WARM_UP:]
        print(f"{name}, {unit}: median {statistics.median(timed):.1f}, mean {statistics.mean(timed):.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TERMBANK_HOME=home, DJANGO_SETTINGS_MODULE="termbank.site.settings")
        main(sys.argv[1])
