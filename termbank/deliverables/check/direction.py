"""Guessing which language a corpus was translated from."""

import re
from collections.abc import Iterable

from mcgnn.core.han import HAN
from termbank.models.deliverables import Check

_LATIN_WORD = re.compile("[A-Za-z][a-z]{3,}")
_LEAST_PAIRS = 5


def guess(pairs: Iterable[tuple[str, str]]) -> str:
    """A translator keeps names and terms in the original's script. Without that sign, the check looks both ways."""
    total = latin = han = 0
    for zh, en in pairs:
        total += 1
        latin += any(word in en for word in _LATIN_WORD.findall(zh))
        han += bool(HAN.search(en))
    if han >= max(_LEAST_PAIRS, 0.02 * total, latin / 2):
        return Check.Original.CHINESE
    # A Chinese original also cites a few Western names, so it takes more of these.
    return Check.Original.ENGLISH if latin >= max(_LEAST_PAIRS, 0.1 * total, 10 * han) else Check.Original.BOTH
