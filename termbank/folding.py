"""Keys under which terms and sentences are compared and searched. Stored text is never folded."""

from functools import cache, lru_cache
from typing import Any

from opencc import OpenCC

from mcgnn.core.folding import english_key, fold
from mcgnn.core.pairs import Side

KEY_LENGTH = 255  # PostgreSQL cannot index very long values


@cache
def _simplifier() -> Any:
    return OpenCC("t2s")


def search_key(text: str) -> str:
    """Ignore width, case, spacing and the difference between traditional and simplified characters."""
    folded = fold(text)
    return folded if folded.isascii() else str(_simplifier().convert(folded))


@lru_cache(maxsize=65536)
def term_key(side: Side, text: str) -> str:
    """Equal for spellings of one term: 韻書 and 韵书, "Morphemes" and "morpheme"."""
    return (search_key(text).replace(" ", "") if side == "zh" else english_key(text))[:KEY_LENGTH]
