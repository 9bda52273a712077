"""First guesses at a Chinese term's pinyin and traditional form, which editors can correct."""

import re
import unicodedata
from functools import cache
from importlib import import_module
from typing import Any

from opencc import OpenCC

from termbank.keys import has_han, search_key

# Readings that are usual in linguistics and that a general dictionary gets wrong.
_READINGS = {
    "上声": "shǎng shēng",
    "切韵": "qiè yùn",
    "反切": "fǎn qiè",
    "转注": "zhuǎn zhù",
    "重叠": "chóng dié",
    "重纽": "chóng niǔ",
    "重读": "zhòng dú",
    "长元音": "cháng yuán yīn",
    "长辅音": "cháng fǔ yīn",
    "音长": "yīn cháng",
    "塞音": "sè yīn",
    "塞擦": "sè cā",
    "对称": "duì chèn",
    "不": "bù",  # dictionaries do not show the tone sandhi of 不 and 一
    "一": "yī",
    "强调": "qiáng diào",
    "协调": "xié tiáo",
    "调整": "tiáo zhěng",
    "调节": "tiáo jié",
    "调音": "tiáo yīn",
    "调": "diào",
}
_SPECIAL = re.compile(f"({'|'.join(_READINGS)})")
_TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_SYLLABLE = re.compile("[a-z\u0300-\u036f]+[1-5]?")


@cache
def _pypinyin() -> Any:
    """Its dictionaries are large, and a web process that only reads never needs them."""
    return import_module("pypinyin")


@cache
def _traditionaliser() -> Any:
    return OpenCC("s2t")


def pinyin_of(term: str) -> str:
    if not has_han(term):
        return ""
    library = _pypinyin()
    syllables: list[str] = []
    for part in filter(None, _SPECIAL.split(search_key(term))):
        syllables += [_READINGS[part]] if part in _READINGS else library.lazy_pinyin(part, library.Style.TONE)
    return " ".join(" ".join(syllables).split())


def traditional_of(term: str) -> str:
    return str(_traditionaliser().convert(term))


def syllables_of(pinyin: str) -> list[tuple[str, str]]:
    """(letters, tone) for pinyin with marks, digits or neither. ü, v and u are one letter, as people type them."""
    syllables = []
    for syllable in _SYLLABLE.findall(unicodedata.normalize("NFKD", pinyin).lower()):
        letters = re.sub("[^a-z]", "", syllable).replace("v", "u")
        tone = "".join(_TONES.get(mark, mark) for mark in syllable if mark in _TONES or mark.isdigit())
        syllables.append((letters, tone[:1] or "5"))
    return syllables


def sort_key(pinyin: str) -> str:
    """Dictionary order, syllable by syllable and then by tone. Digits sort before letters in every collation."""
    return "".join(letters + tone for letters, tone in syllables_of(pinyin))
