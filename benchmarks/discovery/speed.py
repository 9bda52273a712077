"""The time from an import to the first list of terms, and the memory that it takes. Unix only.

    python -m benchmarks.discovery.speed TEXT.jsonl [TEXT.jsonl ...] --pairs 6000

Past the texts' end they are used again with their letters and characters swapped about, so that the vocabulary goes
on growing as a real corpus's does.
"""

import argparse
import json
import random
import resource
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from benchmarks.discovery.recall import termbank
from mcgnn.core.han import HAN


def pairs(texts: Sequence[Path]) -> Iterator[dict[str, str]]:
    records = [json.loads(line) for text in texts for line in text.read_text(encoding="utf-8").splitlines()]
    characters = sorted({character for record in records for character in HAN.findall(record["zh"])})
    words = sorted({word for record in records for word in record["en"].split() if len(word) > 6 and word.isalpha()})
    for turn in count():
        chance = random.Random(turn)
        some, others = (chance.sample(every, len(every) // 5 if turn else 0) for every in (characters, words))
        swapped = str.maketrans(dict(zip(some, reversed(some), strict=True)))
        changed = {word: "".join(chance.sample(word, len(word))) for word in others}
        for record in records:
            en = " ".join(changed.get(word, word) for word in record["en"].split())
            yield {"zh": record["zh"].translate(swapped), "en": en, "document": str(turn)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--pairs", type=int, default=6000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, text = Path(scratch) / "home", Path(scratch) / "text.jsonl"
        with text.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(pair) + "\n" for pair in islice(pairs(args.texts), args.pairs))
        importing = termbank(home, "import_corpus", text, "--corpus", "text")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        listing = termbank(home, "export_candidates", "text", "--out", Path(scratch) / "terms.csv")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{args.pairs} pairs: import {importing:.1f} s, list {listing:.1f} s ({cpu:.1f} s of CPU)")
    print(f"most memory of either: {after.ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
