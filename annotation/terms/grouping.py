"""Which term pairs of a ranked list belong in one row, as the renderings and abbreviations of one concept."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from termbank.keys import term_key

MOST_PAIRS = 20  # in a row

_ABBREVIATION = re.compile(r"(?=(?:.*[A-Z]){2})[A-Za-z][A-Za-z0-9&.-]{1,10}")


class Ranked(Protocol):
    rank: int
    zh_key: str
    en_key: str
    en: str
    abbreviation: str
    short: str


def is_abbreviation(text: str) -> bool:
    """LFG and CxG, but not "X-bar", "McCawley" or a word in capitals such as FOCUS."""
    capitals = sum(map(str.isupper, text))
    return bool(_ABBREVIATION.fullmatch(text)) and sum(map(str.islower, text)) < capitals <= 4


def rows_of(pairs: Sequence[Ranked]) -> list[int]:
    """For each pair, given best first, the rank of the pair that heads its row.

    A pair joins the row whose head has one of its terms. Only a head's terms attract others, so that loose renderings
    cannot chain two concepts together. Abbreviations come last, because two concepts may share one.
    """
    heads: dict[tuple[str, str], int] = {}
    sizes: Counter[int] = Counter()
    found: dict[int, int] = {}
    for pair in sorted(pairs, key=lambda pair: (not (pair.zh_key and pair.en_key), is_abbreviation(pair.en))):
        terms = [term for term in (("zh", pair.zh_key), ("en", pair.en_key)) if term[1]]
        room = MOST_PAIRS * (2 if is_abbreviation(pair.en) else 1)  # a row full of fragments still takes these
        rows = [heads[term] for term in terms if term in heads and sizes[heads[term]] < room]
        if not rows:
            row = pair.rank
            for term in (*terms, ("zh", term_key("zh", pair.short)), ("en", term_key("en", pair.abbreviation))):
                heads.setdefault(term, row)
        else:
            row = rows[0] if is_abbreviation(pair.en) else min(rows)
        found[pair.rank] = row
        sizes[row] += 1
    return [found[pair.rank] for pair in pairs]
