"""The keys under which terms are stored and texts searched. Stored text is never folded."""

import re
from functools import lru_cache

from mcgnn.core import han
from mcgnn.core.pairs import Side
from mcgnn.text.folding import search_key
from mcgnn.text.languages import LANGUAGES

__all__ = ["KEY_LENGTH", "has_han", "lead_of", "leads_in", "search_key", "term_key", "tokens"]

KEY_LENGTH = 255  # PostgreSQL cannot index very long values

_TOKEN = re.compile(rf"[^\W_{han.RANGES}]{{1,40}}|\w(?<!_)")
_LEAD_PARTS = {"zh": 4, "en": 2}  # characters, words


@lru_cache(maxsize=65536)
def term_key(side: Side, text: str) -> str:
    """The language's key, cut to fit its column."""
    return LANGUAGES[side].key(text)[:KEY_LENGTH]


def has_han(text: str) -> bool:
    return bool(han.HAN.search(text))


def tokens(folded: str) -> list[str]:
    """What a search index holds: Han characters one by one and other scripts by the word, without punctuation."""
    return _TOKEN.findall(folded)


def lead_of(side: Side, term: str) -> str:
    """How a term's key begins. It is among the `leads_in` every text that holds the term, so an index can find it."""
    return _lead(_parts(side, term)[: _LEAD_PARTS[side]])


def leads_in(side: Side, text: str) -> set[str]:
    parts = _parts(side, text)
    return {_lead(parts[at : at + size + 1]) for size in range(_LEAD_PARTS[side]) for at in range(len(parts))}


def _parts(side: Side, text: str) -> list[str]:
    key = LANGUAGES[side].key(text)
    return list(key) if side == "zh" else key.split()


def _lead(parts: list[str]) -> str:
    return " ".join(parts)[:KEY_LENGTH]
