"""How common a word is in general language, from wordfreq's lists."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache

import wordfreq

from mcgnn.core.pairs import Side

_UNLISTED = 1e-8  # the lists stop here
# With these any technical book speaks of itself and its argument. They are frequent there, and terms of no field.
_TALK = re.compile(
    "chapter|section|subsection|footnote|appendix|figure|fig|example|exercise|book|paper|author|literature|discussion"
    "|overview|introduction|summary|conclusion|detail|fact|way|thing|question|problem|issue|approach|analysis|idea"
    "|assumption|proposal|reason|result|difference|course|part|lot|situation|possibility|advantage|purpose|respect"
)


@cache
def _frequencies(side: Side) -> dict[str, float]:
    return wordfreq.get_frequency_dict(side)


@lru_cache(maxsize=65536)
def frequency(side: Side, key: str) -> float:
    """The share of running words that are this one; in English, with its plural."""
    forms = [key] if side == "zh" else [key, key + "s", key + "es", key[:-1] + "ies"]
    return max(sum(_frequencies(side).get(form, 0) for form in forms), _UNLISTED)


def rarity(side: Side, key: str) -> float:
    """0 for a word that is one in a thousand, and 1 more for each power of ten."""
    return -math.log10(frequency(side, key)) - 3


def is_about_the_text(words: Sequence[str]) -> bool:
    """Such as "example" and "Section 3", but not "training example"."""
    return bool(_TALK.fullmatch(words[0])) and all(len(word) < 2 or word.isdigit() for word in words[1:])


def is_singular(word: str, plural: str) -> bool:
    """Whether English has this singular, and not only as a rare slip for the other word."""
    return _frequencies("en").get(word, 0) * 20 >= _frequencies("en").get(plural, 0)
