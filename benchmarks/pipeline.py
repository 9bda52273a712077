"""The seconds from the consent to the first list of terms and to the last, through a real server and its worker.

    python -m benchmarks.pipeline TEXT.jsonl [TEXT.jsonl ...] [--pairs 6000]

The pairs are joined into two running texts, and imported as a browser would. Run `mcgnn download` first.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import requests

from benchmarks.discovery.speed import pairs
from mcgnn import downloads
from tests.support.processes import Installation

PARAGRAPH = 5  # pairs
PAUSE = 1.0  # seconds between looks, as for the progress card


def texts_of(sources: Sequence[Path], count: int) -> list[tuple[str, tuple[str, str]]]:
    """As the upload form's files."""
    chosen = list(islice(pairs(sources), count))
    paragraphs = [chosen[at : at + PARAGRAPH] for at in range(0, count, PARAGRAPH)]
    return [
        ("files", (f"{side}.txt", "\n\n".join(space.join(pair[side] for pair in some) for some in paragraphs)))
        for side, space in (("zh", ""), ("en", " "))
    ]


def submit(visitor: requests.Session, url: str, form: dict[str, str], files: Any = None) -> str:
    """Returns the address that it leads to."""
    answer = visitor.post(url, {**form, "csrfmiddlewaretoken": visitor.cookies["termbank_csrf"]}, files=files)
    answer.raise_for_status()
    return answer.url


def follow(visitor: requests.Session, url: str, began: datetime) -> tuple[float, list[dict[str, Any]]]:
    """Print each stage as it is first seen. Returns when the Terms page first had rows, and the jobs, oldest first."""
    first, seen, was_idle = 0.0, set(), False
    while True:
        jobs = visitor.get(f"{url}/api/v1/jobs/").json()["results"][::-1]
        now = (datetime.now(UTC) - began).total_seconds()
        for job in jobs:
            if job["status"] in ("failed", "cancelled"):
                sys.exit(f"{job['title']}: {job['message']}")
            if job["stage"] and (job["id"], job["stage"]) not in seen:
                seen.add((job["id"], job["stage"]))
                print(f"{now:7.0f} s  {job['title']}: {job['stage']}", file=sys.stderr)
        if not first and (corpus := jobs[0]["result"].get("corpus")):
            first = now if visitor.get(f"{url}/api/v1/corpora/{corpus}/terms/").json()["results"] else 0.0
        is_idle = all(job["status"] == "succeeded" for job in jobs)
        if is_idle and was_idle:
            return first, jobs
        was_idle = is_idle
        time.sleep(PAUSE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--pairs", type=int, default=6000)
    args = parser.parse_args()
    if missing := downloads.missing():
        sys.exit(f"Downloads are not to be timed, and these are missing: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as home, Installation(home).serving() as server, requests.Session() as visitor:
        visitor.get(server.setup_url)
        password = "only for this benchmark"
        submit(visitor, server.setup_url, {"username": "editor", "password1": password, "password2": password})
        preview = submit(visitor, f"{server.url}/import/", {}, texts_of(args.texts, args.pairs))
        began = datetime.now(UTC)
        submit(visitor, preview, {"start": "", "corpus": "book", "improve": "train"})
        first, jobs = follow(visitor, server.url, began)
    print("\n| Step | From, s | To, s | Took, s | Outcome |\n|---|--:|--:|--:|---|")
    for job in jobs:
        start, end = ((datetime.fromisoformat(job[when]) - began).total_seconds() for when in ("started", "finished"))
        print(f"| {job['title']} | {start:.0f} | {end:.0f} | {end - start:.0f} | {job['message'].splitlines()[0]} |")
    print(f"\n{args.pairs} pairs: the first list after {first:.0f} s, the last after {end:.0f} s")


if __name__ == "__main__":
    main()
