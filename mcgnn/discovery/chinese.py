"""Chinese words, and the runs of them that could be terms.

A dictionary of general words cuts a new term into pieces, often single characters of unlikely word classes. So few
runs are ruled out here: alignment and repetition find the edges.

Kinds: N noun, V verb, A adjective, L Latin letters or digits, f a word of a class that seldom begins or ends a term,
d 的 and its like, x a word that is in no term, and . punctuation.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import rjieba

from mcgnn.core.han import RANGES as HAN
from mcgnn.discovery.words import HYPHENS, Kinds, Phrase, Sentence, Word
from mcgnn.text.languages import CHINESE

LONGEST = 7  # words
MOST_CHARACTERS = 24

_PART = re.compile(rf"(?P<han>[{HAN}]+)|(?P<latin>[^\W{HAN}]+)|(?<=\w)[{HYPHENS}/·](?=\w)|(?P<mark>\S)")
_KINDS = dict.fromkeys("njlisgk", "N") | dict.fromkeys("abzh", "A") | {"v": "V"}  # by the first letter of jieba's tag
_CLOSED = {
    "d": "的 之 和 与 及 或",
    "x": "了 是 这 那 也 都 就 而 但 但是 则 又 还 很 吗 呢 吧 该 此 其 它 他 她 我 你 您 在 把 将 即 等"
    " 它们 他们 我们 你们 这个 这些 这种 这样 那些 那个 那么 一个 一种 一些 每个 某个 某些 所有 任何"
    " 其他 其它 其中 以及 或者 并且 而且 因为 所以 因此 如果 虽然 可以 可能 能够 应该 必须 已经 没有"
    " 不是 就是 称为 叫做 叫作 称作 所谓 简称 例如 比如 对于 关于 通过 为了 由于 作为 进行 具有 什么"
    " 如何 是否 包括 比如说",
}
_ROLES = Kinds(modifiers="NAL", heads="NL", possible="NALVf")
_BONDING = set("NAVf")
_CLOSED_KINDS = {word: kind for kind, words in _CLOSED.items() for word in words.split()}
_NOMINAL = [
    (re.compile("[NAL]*N|[NAL][NALV]*N"), 1.0),
    (re.compile("[NALV]*[NV]"), 0.6),
    (re.compile("[NALVf]*N"), 0.5),
]


def read(text: str) -> Sentence:
    keyed = CHINESE.keyed(text)
    words: list[Word] = []
    keys: list[str] = []  # each word's, with the hyphen before it
    joint = ""
    for part in _PART.finditer(keyed.key):
        at = part.start()
        if part["han"]:
            found = [
                (word, _CLOSED_KINDS.get(word) or _KINDS.get(tag[0], "f")) for word, tag in rjieba.tag(part[0], False)
            ]
        elif part["latin"]:  # the key has lost the spaces between such words
            cuts = [cut for cut in range(at, part.end()) if cut == at or keyed.starts.get(cut) != keyed.ends.get(cut)]
            found = [(keyed.key[start:end], "L") for start, end in pairwise([*cuts, part.end()])]
        elif part["mark"]:
            found = [(part[0], ".")]
        else:
            found, joint = [], part[0]
        for word, kind in found:
            if place := keyed.place(at, at + len(word)):
                words.append(Word(*place, word, kind))
                keys.append(joint + word)
            at, joint = at + len(word), ""
    return Sentence(text, words, list(_phrases(words, keys)), _ROLES)


class Bonds:
    """How firmly neighbouring words hold together in a text. 迹 that only ever follows 语 is half of a word."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._words: Counter[str] = Counter()
        self._neighbours: Counter[tuple[str, str]] = Counter()
        for sentence in sentences:
            self._words.update(word.key for word in sentence.words)
            self._neighbours.update(
                (one.key, other.key) for one, other in pairwise(sentence.words) if {one.kind, other.kind} <= _BONDING
            )

    def of(self, sentence: Sentence) -> list[float]:
        """From 0 to 1, for the place before each word and after the last."""
        inner = (
            max(self._neighbours[one.key, other.key] - 1, 0) / min(self._words[one.key], self._words[other.key])
            for one, other in pairwise(sentence.words)
        )
        return [0, *inner, 0]


def nominality(sentence: Sentence, phrase: Phrase) -> float:
    """From 0 to 1: how far the phrase is built like a noun group, for when no translation vouches for it."""
    return _nominality("".join(word.kind for word in sentence.words[phrase.first : phrase.last]))


def is_nominal(sentence: Sentence, phrase: Phrase) -> bool:
    return len(phrase.key) > 1 and not phrase.key.isascii() and nominality(sentence, phrase) >= 0.5


def starts_clearly(sentence: Sentence, phrase: Phrase) -> bool:
    return not phrase.first or sentence.words[phrase.first - 1].kind in ".xdf"


@lru_cache(maxsize=65536)
def _nominality(kinds: str) -> float:
    return next((form for pattern, form in _NOMINAL if pattern.fullmatch(kinds)), 0.2)


def _phrases(words: list[Word], keys: list[str]) -> Iterator[Phrase]:
    kinds = "".join(word.kind for word in words)
    for first in range(len(words)):
        if first and kinds[first - 1] == "L" and keys[first] != words[first].key:
            continue
        text = ""
        for last in range(first + 1, min(first + LONGEST, len(words)) + 1):
            text += keys[last - 1] if text else words[first].key
            if kinds[last - 1] in "x." or len(text) > MOST_CHARACTERS or text[0] == "的":
                break
            # A hyphen ties Latin letters to what follows: COVID-19, c-统制.
            cuts_name = kinds[last - 1] == "L" and last < len(words) and keys[last] != words[last].key
            if (form := _form(kinds[first:last])) and not cuts_name:
                yield Phrase(first, last, text, form)


@lru_cache(maxsize=65536)
def _form(kinds: str) -> float:
    if kinds[-1] == "d":
        return 0.0
    return 0.85 ** ((kinds[0] in "fd") + (kinds[-1] == "f") + kinds.count("d"))
