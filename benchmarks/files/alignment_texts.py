"""Two running texts with a known alignment, made from aligned sentence pairs."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

DISTURBED = 0.1
MISSING_PASSAGE = 0.05

# Judged by punctuation alone, so that the splitter under test has no say in what it is tested on.
_SECOND_SENTENCE = {"zh": re.compile("[。！？]."), "en": re.compile(r"[a-z)]{2}[.!?] +[A-Z]")}


@dataclass(frozen=True)
class Texts:
    zh: str
    en: str
    reference: list[tuple[str, str]]


def one_sentence_pairs(path: Path) -> list[tuple[str, str]]:
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [
        (record["zh"], record["en"])
        for record in records
        if record["zh"].endswith("。")
        and record["en"].endswith(".")
        and not any(pattern.search(record[side]) for side, pattern in _SECOND_SENTENCE.items())
    ]


def disturb(pairs: list[tuple[str, str]], seed: int) -> Texts:
    """A tenth of the pairs lose a side, or are joined to the next on one side; one passage lacks its translation."""
    chance = random.Random(seed)
    length = round(len(pairs) * MISSING_PASSAGE)
    start = chance.randrange(len(pairs) - length)
    reference, at = [], 0
    while at < len(pairs):
        zh, en = pairs[at]
        if start <= at < start + length:
            zh, en = (zh, "") if seed % 2 else ("", en)
        elif chance.random() < DISTURBED and at + 1 < len(pairs):
            next_zh, next_en = pairs[at + 1]
            zh, en, step = chance.choice(
                [
                    (zh, "", 0),
                    ("", en, 0),
                    (f"{zh[:-1]}，{next_zh}", f"{en} {next_en}", 1),
                    (zh + next_zh, f"{en[:-1]}, and {next_en[0].lower()}{next_en[1:]}", 1),
                ]
            )
            at += step
        reference.append((zh, en))
        at += 1
    return Texts("".join(zh for zh, _ in reference), " ".join(en for _, en in reference if en), reference)


def f1(reference: list[tuple[str, str]], found: list[tuple[str, str]]) -> float:
    """A pair counts only if both its sides are exactly right, white space aside."""
    wanted, got = (Counter(map(squeezed, pairs)) for pairs in (reference, found))
    return 2 * (wanted & got).total() / (wanted.total() + got.total())


def squeezed(pair: tuple[str, str]) -> tuple[str, str]:
    return "".join(pair[0].split()), "".join(pair[1].split())
