"""Search and the glossary suggester with a large termbase, each beside a plain way of doing the same.

    python -m benchmarks.terms.speed PAIRS.jsonl --home DIR [--concepts 100000]

The concepts are made by joining two of the starter's terms, so they share characters and words as real ones do. They
are imported on the first run and kept in DIR. Set DATABASE_URL to measure PostgreSQL.
"""

import argparse
import io
import os
import random
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import django

QUERIES = 40  # of each kind


def glossary_file(count: int) -> io.BytesIO:
    from termbank import starter

    shipped, chance = starter.entries(), random.Random(1)
    rows = {entry.zh[0]: f"{entry.zh[0]}\t{entry.en[0]}\t{entry.category}\n" for entry in shipped}
    while len(rows) < count:
        first, second = chance.sample(shipped, 2)
        zh = first.zh[0] + second.zh[0]
        rows[zh] = f"{zh}\t{first.en[0]} {second.en[0]}\t{second.category}\n"
    return io.BytesIO("".join(["zh\ten\tcategory\n", *list(rows.values())[:count]]).encode())


def milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> list[float]:
    work(inputs[0])
    times = []
    for one in inputs:
        began = time.perf_counter()
        work(one)
        times.append(1000 * (time.perf_counter() - began))
    return times


def summary(times: list[float]) -> str:
    return f"median {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def measure_search() -> None:
    """One search is a count and the first page of fifty, with their terms and numbers of occurrences."""
    from termbank.concepts import browsing
    from termbank.models import Concept, Term

    chance = random.Random(2)
    ids = chance.sample(list(Concept.objects.values_list("pk", flat=True)), QUERIES)
    records = [row.record for row in browsing.rows(ids, None)]
    kinds = {
        "one character": [chance.choice(record.zh[0].text) for record in records],
        "two characters": [record.zh[0].text[:2] for record in records],
        "a traditional term": [record.zh[0].traditional for record in records],
        "pinyin": [" ".join(record.zh[0].pinyin.split()[:2]) for record in records],
        "an English word": [chance.choice(record.en[0].text.split()) for record in records],
        "an English term": [record.en[0].text for record in records],
    }

    def indexed(text: str) -> object:
        page = browsing.page(browsing.find(None, text), 1)
        return page.paginator.count, browsing.rows(page, None)

    def scanning(text: str) -> object:
        found = Concept.objects.filter(pk__in=Term.objects.filter(text__icontains=text).values("concept"))
        return found.count(), browsing.rows(found.order_by("sort_key").values_list("pk", flat=True)[:50], None)

    every = []
    for kind, texts in kinds.items():
        every += (times := milliseconds(indexed, texts))
        print(f"search, {kind}: {summary(times)}")
    plain = milliseconds(scanning, [text for texts in kinds.values() for text in texts[:5]])
    print(f"search, all kinds: {summary(every)}; without the index: {summary(plain)}")


def measure_suggester(path: Path) -> None:
    from annotation.suggesters import termbase
    from mcgnn.core import jsonl
    from termbank.models import Pair

    with path.open("rb") as lines:
        pairs = list(jsonl.read(lines))
    began = time.perf_counter()
    suggester = termbase.suggester()
    compiled = time.perf_counter()
    spans = sum(len(proposal.spans) for proposal in suggester.suggest(pairs))
    seconds = time.perf_counter() - compiled
    length = statistics.mean(len(pair.zh) + len(pair.en) for pair in pairs)
    print(f"suggester: compiled in {compiled - began:.1f} s; {len(pairs) / seconds:,.0f} pairs a second", end=" ")
    print(f"({len(pairs):,} pairs of {length:.0f} characters, {spans / len(pairs):.1f} spans a pair)")

    from termbank.corpus.importing import store

    texts = [type(pair)(pair.zh, pair.en) for pair in pairs[:200]]
    corpus = store.store("speed", [store.Source("speed", texts)], user=None).corpus
    stored = list(Pair.objects.filter(corpus=corpus))
    print(f"one pair for the editor: {summary(milliseconds(lambda pair: termbase.propose([pair]), stored))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--concepts", type=int, default=100_000)
    arguments = parser.parse_args()
    os.environ.update(TERMBANK_HOME=str(arguments.home), DJANGO_SETTINGS_MODULE="termbank.site.settings")
    django.setup()
    from termbank.concepts import importing
    from termbank.models import Concept
    from termbank.site.schema import prepare_database

    prepare_database()
    if Concept.objects.count() < arguments.concepts:
        began = time.perf_counter()
        importing.store(glossary_file(arguments.concepts), None)
        print(f"imported in {time.perf_counter() - began:.0f} s")
    print(f"{Concept.objects.count():,} concepts")
    measure_search()
    measure_suggester(arguments.pairs)


if __name__ == "__main__":
    main()
