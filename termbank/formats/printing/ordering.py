"""The two orders in which entries are printed."""

import re
import unicodedata

from django.utils.translation import gettext_lazy

from mcgnn.core.pairs import Side
from termbank import chinese
from termbank.formats.terms.records import DEPRECATED, ConceptRecord, TermRecord

ORDERS = {"pinyin": gettext_lazy("Pinyin order"), "english": gettext_lazy("English order")}
LEADING_SIDE: dict[str, Side] = {"pinyin": "zh", "english": "en"}
OTHER: dict[Side, Side] = {"zh": "en", "en": "zh"}


def usable(record: ConceptRecord, side: Side) -> list[TermRecord]:
    """The headword, and then its variants."""
    return [term for term in record.terms_in(side) if term.status != DEPRECATED]


def headword(record: ConceptRecord, side: Side) -> str:
    return next((term.text for term in usable(record, side)), "")


def sort_key(term: TermRecord) -> tuple[str, ...]:
    """Chinese goes syllable by syllable, with like characters together. English goes word by word: -ing is under I."""
    if term.language == "zh" and (pinyin := term.pinyin or chinese.pinyin_of(term.text)):
        characters = re.findall("[A-Za-z]+|\\w", term.text)
        syllables = [letters + tone for letters, tone in chinese.syllables_of(pinyin)]
        if syllables:
            return (*map("".join, zip(syllables, characters + [""] * len(syllables), strict=False)), "", term.text)
    plain = "".join(one for one in unicodedata.normalize("NFKD", term.text) if not unicodedata.combining(one))
    return (*re.findall(r"\w+", plain.casefold()), "", term.text)


def letter_of(key: tuple[str, ...]) -> str:
    first = key[0][:1].upper()
    return first if "A" <= first <= "Z" and len(first) == 1 else "#"


def place_of(term: TermRecord) -> tuple[str, tuple[str, ...]]:
    """The letter that it stands under, and its order there."""
    key = sort_key(term)
    return letter_of(key), key
