"""How many renderings that were planted in a text the check lists, and how many it names exactly.

    python -m benchmarks.deliver.planted DATA [--seed N] [--findings COUNT]

DATA holds linguistics/textbook-unlabelled.jsonl, glossaries/grammar.tsv and tico19.tsv, and is beside
formats/tmx/tico19/. Each term with three places or more gets another rendering at one to three of them: a synonym
from the starter, its own with one part changed, or an unrelated term of the starter that the text lacks.

With --findings, nothing is planted, and the first findings are printed to be read.
"""

import argparse
import os
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import django
from lxml import etree

from mcgnn.core import glossary, jsonl, starter
from mcgnn.core.progress import silent


def texts(data: Path) -> dict[str, list[tuple[str, str]]]:
    textbook = jsonl.read((data / "linguistics" / "textbook-unlabelled.jsonl").read_bytes().splitlines())
    units = etree.parse(data.parent / "formats" / "tmx" / "tico19" / "all.en-zh.tmx").iter("tu")
    memory = [tuple("".join(segment.itertext()) for segment in unit.iter("seg"))[::-1] for unit in units]
    return {"grammar": [(pair.zh, pair.en) for pair in textbook], "tico19": memory}


def load(data: Path, name: str, rows: list[tuple[str, str]]):
    from termbank.formats.terms.records import ConceptRecord, TermRecord
    from termbank.models import Pair

    entries = glossary.read((data / "glossaries" / f"{name}.tsv").read_text(encoding="utf-8").splitlines())
    records = {
        number: ConceptRecord(tuple(TermRecord(side, text) for side in ("zh", "en") for text in getattr(entry, side)))
        for number, entry in enumerate(entries)
    }
    return [Pair(pk=number, zh=zh, en=en) for number, (zh, en) in enumerate(rows)], records


def check(pairs, records, original):
    from termbank.deliverables.check import naming, surveying, weighing

    read, uses = surveying.survey(pairs, records, [original])
    named = naming.named([use for use in uses if not use.rendering], read, records, silent)
    groups = weighing.weighed([use for use in uses if use.rendering] + named, read, records)
    return sorted((group for group in groups if group.worth is not None), key=lambda group: -group.worth)


def other_rendering(usual: str, side: str, absent: list[str], chance: random.Random) -> tuple[str, str]:
    parts, joint, size = (list, "", 2) if side == "zh" else (str.split, " ", 1)
    listed = (text for entry in starter.entries() if usual in getattr(entry, side) for text in getattr(entry, side))
    synonyms = [text for text in listed if usual not in text and is_plain(text, side)]
    kind = chance.choice(["synonym", "synonym", "part", "unrelated"])
    if kind == "synonym" and synonyms:
        return kind, chance.choice(synonyms)
    if kind != "unrelated" and len(own := parts(usual)) > size:
        new = chance.choice([text for text in absent if len(parts(text)) == size])
        return "part", joint.join([new, *own[size:]] if chance.random() < 0.6 else [*own[:-size], new])
    slack = side == "zh" or len(parts(usual)) > 1
    return "unrelated", chance.choice(
        [one for one in absent if abs(len(parts(one)) - len(parts(usual))) <= slack] or absent
    )


def is_plain(text: str, side: str) -> bool:
    return text.replace(" ", "").isalpha() and not text.isupper() and text.isascii() == (side == "en")


def plant(pairs, records, original: str, seed: int) -> list[tuple[int, int, str, str]]:
    """Changes the pairs. Returns the concept, the pair, the kind and the text of each rendering planted."""
    from termbank.deliverables.check import surveying

    side, chance, places = "zh" if original == "en" else "en", random.Random(seed), defaultdict(list)
    for use in surveying.survey(pairs, records, [original])[1]:
        if use.rendering and use.text.side(side).lower().count(use.spelling.lower()) == 1:
            places[use.concept].append(use)
    whole = " ".join(getattr(pair, side) for pair in pairs).lower()
    terms = (text for entry in starter.entries() for text in getattr(entry, side))
    absent = [text for text in terms if is_plain(text, side) and text.lower() not in whole]
    planted = {}
    for concept, uses in places.items():
        if len(uses) >= 3:
            kind, new = other_rendering(uses[0].listed, side, absent, chance)
            for use in chance.sample(uses, min(chance.choice([1, 1, 2, 3]), len(uses) // 2)):
                if use.text.pair_id not in planted and new not in {term.text for term in records[concept].terms}:
                    text, (start, end) = use.text.side(side), use.rendering
                    setattr(pairs[use.text.pair_id], side, text[:start] + new + text[end:])
                    planted[use.text.pair_id] = (concept, use.text.pair_id, kind, new)
    return list(planted.values())


def measure(pairs, records, original: str, seed: int) -> str:
    from termbank.keys import term_key

    planted = plant(pairs, records, original, seed)
    found = {
        (group.concept, use.text.pair_id): group for group in check(pairs, records, original) for use in group.uses
    }
    counts = Counter()
    for concept, pair, kind, new in planted:
        group = found.get((concept, pair))
        exact = bool(group) and group.key == term_key("zh" if original == "en" else "en", new)
        counts.update({"listed": bool(group), "as certain": bool(group) and not group.is_doubtful, "named": exact})
        counts.update({kind: 1, f"{kind} named": exact})
    shares = ", ".join(f"{name} {counts[name] / len(planted):.0%}" for name in ("listed", "as certain", "named"))
    kinds = ", ".join(f"{kind} {counts[f'{kind} named']}/{counts[kind]}" for kind in ("synonym", "part", "unrelated"))
    return f"{len(planted)} planted, {shares} ({kinds})"


def show(pairs, records, count: int) -> None:
    groups = check(pairs, records, "en")
    print(f"{sum(not group.is_doubtful for group in groups)} findings, and {len(groups)} with the less certain ones")
    for number, group in enumerate(groups[:count], 1):
        use = group.uses[0]
        en = use.text.en[max(use.term[0] - 20, 0) : use.term[1] + 20]
        zh = use.text.zh[max(use.rendering[0] - 8, 0) : use.rendering[1] + 8] if use.rendering else use.text.zh[:30]
        print(
            number, f"{group.worth:.1f} {records[group.concept].title} -> {group.text} x{len(group.uses)} | {en} | {zh}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--findings", type=int, metavar="COUNT")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TERMBANK_HOME=home, DJANGO_SETTINGS_MODULE="termbank.site.settings")
        django.setup()
        for name, rows in texts(given.data).items():
            if given.findings:
                show(*load(given.data, name, rows), given.findings)
            for original in () if given.findings else ("en", "zh"):
                print(f"{name}, from {original}:", measure(*load(given.data, name, rows), original, given.seed))


if __name__ == "__main__":
    main()
