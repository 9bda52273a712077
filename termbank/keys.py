"""Keys under which terms and sentences are compared and searched. Stored text is never folded."""

import re
from functools import cache, lru_cache
from typing import Any

from opencc import OpenCC

from mcgnn.core.pairs import Side
from mcgnn.text.folding import english_key, fold

KEY_LENGTH = 255  # PostgreSQL cannot index very long values

_HAN = "\u2e80-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_TOKEN = re.compile(rf"[^\W_{_HAN}]{{1,40}}|\w(?<!_)")
_LEAD_TOKENS = {"zh": 4, "en": 2}


class _Simplified(dict[int, str]):
    """One character at a time, so that a part of a text folds as it does inside the whole."""

    def __missing__(self, code: int) -> str:
        self[code] = _simplifier().convert(chr(code)) if code >= 0x2E80 and chr(code).isalpha() else chr(code)
        return self[code]


_SIMPLIFIED = _Simplified()


@cache
def _simplifier() -> Any:
    return OpenCC("t2s")


def search_key(text: str) -> str:
    """Ignore width, case, spacing and the difference between traditional and simplified characters."""
    folded = fold(text)
    return folded if folded.isascii() else folded.translate(_SIMPLIFIED)


@lru_cache(maxsize=65536)
def term_key(side: Side, text: str) -> str:
    """Equal for spellings of one term: 韻書 and 韵书, "Morphemes" and "morpheme"."""
    return (search_key(text).replace(" ", "") if side == "zh" else english_key(text))[:KEY_LENGTH]


def has_han(text: str) -> bool:
    return bool(re.search(f"[{_HAN}]", text))


def tokens(folded: str) -> list[str]:
    """Han characters one by one and other scripts by the word, without punctuation."""
    return _TOKEN.findall(folded)


def lead_of(side: Side, term: str) -> str:
    """How a term begins. It is among the `leads_in` every text that holds the term, so an index can find it."""
    return " ".join(_key_tokens(side, term)[: _LEAD_TOKENS[side]])


def leads_in(side: Side, text: str) -> set[str]:
    parts = _key_tokens(side, text)
    return {" ".join(parts[at : at + size]) for size in range(_LEAD_TOKENS[side] + 1) for at in range(len(parts))}


def _key_tokens(side: Side, text: str) -> list[str]:
    return tokens(search_key(text) if side == "zh" else english_key(text))


def holds_term(side: Side, text: str, key: str) -> bool:
    """Whether the term with this `term_key` stands in the text, in English as whole words."""
    return f" {' '.join(tokens(key))} " in f" {' '.join(_key_tokens(side, text))} "
