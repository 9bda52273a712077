"""How often the first sentence offered for a term is one that defines it, beside the term's first use.

    python -m benchmarks.definitions.ranking DATA

DATA holds linguistics/textbook-unlabelled.jsonl and glossaries/grammar.tsv, whose entries are the terms. The text has
no emphasis and no marked headings. There are two checks, and weights were adjusted on the odd entries only.

- labels.tsv is model-labelled: for each numbered entry that the textbook defines, the ids of the pairs that do so.
- The translators put the English in brackets where a term is introduced. Those pairs are the answers, and the text is
  ranked with all such glosses taken out.
"""

import argparse
import csv
import os
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import django

from mcgnn.core import glossary, jsonl
from mcgnn.core.pairs import Pair
from mcgnn.text.languages import ENGLISH

GLOSS = re.compile(r"（([A-Za-z][A-Za-z' -]+[a-z])(?:，[^（）]*)?）")


def model_labels() -> dict[int, list[str]]:
    with Path(__file__).with_name("labels.tsv").open(encoding="utf-8") as rows:
        return {int(row["entry"]): row["pairs"].split() for row in csv.DictReader(rows, dialect="excel-tab")}


def glossed(pairs: list[Pair], entries: list[glossary.Entry]) -> dict[int, list[str]]:
    numbers = {ENGLISH.key(text): number for number, entry in enumerate(entries, 1) for text in entry.en}
    found = defaultdict(list)
    for pair in pairs:
        for key in map(ENGLISH.key, GLOSS.findall(pair.zh)):
            if (number := numbers.get(key)) and entries[number - 1].zh[0] in pair.zh and ENGLISH.holds(pair.en, key):
                found[number].append(pair.id)
    return found


def measure(name: str, pairs: list[Pair], entries: list[glossary.Entry], labels: dict[int, list[str]]) -> None:
    from termbank.concepts import definitions, places
    from termbank.corpus.importing import store
    from termbank.formats.terms.records import ConceptRecord, TermRecord

    corpus = store.store(name, [store.Source(name, pairs)], user=None).corpus
    records = {
        number: ConceptRecord(
            tuple(TermRecord(side, text) for side in ("zh", "en") for text in getattr(entries[number - 1], side))
        )
        for number in labels
    }
    found, offered = places.find(corpus.pk, records), definitions.offers(records, None, corpus.pk)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for number, right in labels.items():
        first = next((place.pair.key for place in found[number] if place.zh and place.en), "")
        best = [offer.occurrence.pair.key in right for offer in offered[number]]
        marks = {"terms": True, "first use": first in right, "best": any(best[:1]), "best three": any(best)}
        for part in ("all", "odd" if number % 2 else "even"):
            counts[part].update(mark for mark, holds in marks.items() if holds)
    for part, own in sorted(counts.items()):
        shares = ", ".join(f"{mark} {own[mark] / own['terms']:.0%}" for mark in ("first use", "best", "best three"))
        print(f"{name}, {part} ({own['terms']} terms): {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    pairs = list(jsonl.read((data / "linguistics" / "textbook-unlabelled.jsonl").read_bytes().splitlines()))
    entries = list(glossary.read((data / "glossaries" / "grammar.tsv").read_text(encoding="utf-8").splitlines()))
    bare = [replace(pair, zh=GLOSS.sub("", pair.zh)) for pair in pairs]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TERMBANK_HOME=home, DJANGO_SETTINGS_MODULE="termbank.site.settings")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        measure("model-labelled", pairs, entries, model_labels())
        measure("model-labelled, no glosses", bare, entries, model_labels())
        measure("translators' glosses, taken out", bare, entries, glossed(pairs, entries))


if __name__ == "__main__":
    main()
