"""The pages that look for terms in the text, with 23,000 pairs and a glossary of 3,000 concepts.

    python -m benchmarks.definitions.speed PAIRS.jsonl --home DIR

The pairs are repeated, each made unique by a number. The concepts are the starter's, those that occur first, and all
are accepted for the corpus or approved. Both are made on the first run and kept in DIR.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import django

PAIRS, CONCEPTS, REQUESTS = 23_000, 3_000, 30


def prepare(file: Path) -> None:
    from mcgnn.core import jsonl
    from termbank import taxonomy
    from termbank.concepts import browsing, places, rules, storage
    from termbank.corpus.importing import store
    from termbank.models.termbase import Acceptance

    read = islice(cycle(jsonl.read(file.read_bytes().splitlines())), PAIRS)
    pairs = [replace(pair, id=f"p{n}", zh=f"{pair.zh}（{n}）", en=f"{pair.en} ({n})") for n, pair in enumerate(read)]
    corpus = store.store("book", [store.Source("book", pairs)], user=None).corpus
    records = dict(browsing.find_in_starter())
    found, categories = places.pair_ids(corpus.pk, records), taxonomy.load()
    chosen = sorted(records, key=lambda at: not found[at])[:CONCEPTS]
    with storage.writing():
        ids = storage.insert([rules.checked(replace(records[at], state="approved"), categories) for at in chosen])
        absent = [pk for pk, at in zip(ids, chosen, strict=True) if not found[at]]
        Acceptance.objects.bulk_create(Acceptance(concept_id=pk, corpus=corpus) for pk in absent)
    print(f"{CONCEPTS - len(absent)} of the concepts occur, in {sum(len(found[at]) for at in chosen)} places")


def timed(name: str, work: Callable[[Any], object], inputs: Sequence[Any], clock: Callable[[], float]) -> None:
    times = []
    for one in inputs:
        began = clock()
        work(one)
        times.append(1000 * (clock() - began))
    if len(times) == 1:
        print(f"{name}: {times[0]:.0f} ms")
    else:
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        print(f"{name}: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms, slowest {max(times):.0f} ms")


def measure(clock: Callable[[], float]) -> None:
    from django.test import Client

    from termbank.concepts import definitions, glossary, places, storage
    from termbank.db.bulk import chunks
    from termbank.models import Concept, Corpus, User

    corpus = Corpus.objects.get().pk
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="editor", is_superuser=True)[0])

    def get(address: str) -> None:
        assert client.get(address).status_code == 200

    get("/termbase/")
    timed("the first page of a process, which reads the text", get, [f"/corpora/{corpus}/define/"], clock)
    occurring = list(Concept.objects.filter(acceptances=None).values_list("pk", flat=True))
    chance = random.Random(1)
    batches = ["&".join(f"concept={pk}" for pk in chance.sample(occurring, 10)) for _request in range(REQUESTS)]
    pages = {
        "Define": [f"/corpora/{corpus}/define/"] * REQUESTS,
        "its list and first entries": [f"/api/v1/corpora/{corpus}/definitions/"] * REQUESTS,
        "ten more entries": [f"/api/v1/corpora/{corpus}/definitions/?{batch}" for batch in batches],
        "the glossary's list": [f"/termbase/?corpus={corpus}&page={page + 1}" for page in range(REQUESTS)],
        "an entry": [f"/termbase/{pk}/" for pk in chance.sample(occurring, 2 * REQUESTS)],
        "its edit page": [f"/termbase/{pk}/edit/" for pk in chance.sample(occurring, REQUESTS)],
    }
    for name, addresses in pages.items():
        timed(name, get, addresses, clock)
    records = dict(storage.stream(glossary.of(corpus)))
    timed("every concept's pairs", lambda _one: places.pair_ids(corpus, records), [0], clock)
    timed("every place, with offsets", lambda _one: places.find(corpus, records), [0], clock)

    def contexts(_one: int) -> None:
        for some in chunks(records.items(), 500):
            definitions.for_export(dict(some), None, corpus)

    timed("every concept's context", contexts, [0], clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--home", required=True)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    arguments = parser.parse_args()
    os.environ.update(TERMBANK_HOME=arguments.home, DJANGO_SETTINGS_MODULE="termbank.site.settings")
    django.setup()
    from django.core.management import call_command

    from termbank.models import Concept

    call_command("migrate", verbosity=0)
    if Concept.objects.exists():
        measure(time.process_time if arguments.cpu else time.perf_counter)
    else:
        prepare(arguments.pairs)
        print("Prepared. Run it again to measure, in a process that has not read the text yet.")


if __name__ == "__main__":
    main()
