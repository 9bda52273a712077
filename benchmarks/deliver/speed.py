"""The check, the three files and their pages, with 23,000 pairs and a glossary of 3,000 concepts.

    python -m benchmarks.deliver.speed PAIRS.jsonl --home DIR

The corpus is that of benchmarks.definitions.speed, and the same DIR serves both. It is made on the first run.
"""

import argparse
import io
import os
import time
from collections.abc import Callable
from pathlib import Path

import django

from benchmarks.definitions.speed import REQUESTS, prepare, timed


def measure(clock: Callable[[], float], only_pages: bool) -> None:
    from django.test import Client

    from termbank.concepts import exporting
    from termbank.deliverables import index
    from termbank.deliverables.check import findings, freshness, workbook
    from termbank.jobs.waiting import wait
    from termbank.models import Corpus, User

    corpus = Corpus.objects.get()
    if not only_pages:
        timed("the check", lambda _one: wait(freshness.request(corpus, None)), [0], clock)
        files = {
            "its workbook": lambda out: workbook.write(corpus.pk, out, None),
            "the Word glossary": lambda out: exporting.write(
                "docx", out, exporting.Selection(contexts=False, corpus=corpus), None
            ),
            **{f"the index, {name}": lambda out, name=name: index.write(corpus, name, out) for name in index.FORMATS},
        }
        for name, write in files.items():
            timed(name, write, [io.BytesIO()], clock)
    print(findings.counts(corpus.pk))
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="editor", is_superuser=True)[0])
    base, ids = f"/corpora/{corpus.pk}", list(findings.listed(corpus.pk).values_list("pk", flat=True))

    def get(address: str) -> None:
        assert client.get(address).status_code == 200

    def decide(finding: tuple[int, str]) -> None:
        answer = client.post(f"/api/v1{base}/findings/{finding[0]}/", {"decision": finding[1]}, "application/json")
        assert answer.status_code == 200

    timed("the first page, which may read the text", get, [f"{base}/"], clock)
    pages = {
        "Corpora": ["/"] * REQUESTS,
        "the corpus's five steps": [f"{base}/"] * REQUESTS,
        "Check": [f"{base}/check/?after={pk}" for pk in ids[: 10 * REQUESTS : 10]],
        "a finding's places": [f"{base}/check/{pk}/" for pk in ids[:REQUESTS]],
        "Deliver": [f"{base}/deliver/"] * REQUESTS,
    }
    for name, addresses in pages.items():
        timed(name, get, addresses, clock)
    timed("a decision, or its undoing", decide, [(pk, one) for pk in ids[:15] for one in ("replace", "")], clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--home", required=True)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    parser.add_argument("--pages", action="store_true", help="only the pages, after an earlier run")
    arguments = parser.parse_args()
    os.environ.update(TERMBANK_HOME=arguments.home, DJANGO_SETTINGS_MODULE="termbank.site.settings")
    django.setup()
    from django.core.management import call_command

    from termbank.models import Concept

    call_command("migrate", verbosity=0)
    if Concept.objects.exists():
        measure(time.process_time if arguments.cpu else time.perf_counter, arguments.pages)
    else:
        prepare(arguments.pairs)
        print("Prepared. Run it again to measure, in a process that has not read the text yet.")


if __name__ == "__main__":
    main()
