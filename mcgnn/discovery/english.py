"""English words and noun groups, found with a word list and no parser.

Kinds: N noun, A adjective, G a form in -ing, P participle, V verb, R adverb, 9 number, - a part of a hyphenated word
before the last, s the possessive ending, o "of", t article, & "and", p preposition, w a word that a verb follows,
d another word that a noun follows, x any other word, and . punctuation.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from textblob.en import lexicon, parser

from mcgnn.core.han import RANGES as HAN
from mcgnn.discovery.words import HYPHENS, Kinds, Phrase, Sentence, Word
from mcgnn.text.languages import ENGLISH

LONGEST = 6  # words

_LETTERS = rf"(?:[^\W{HAN}]|[\u0300-\u036f])+"
_TOKEN = re.compile(
    rf"(?P<other>\w+://\S+|(?:\w\.){{2,}}|\w+['’](?:t|ll|re|ve|d|m)\b)|['’]s\b|{_LETTERS}(?P<joined>[{HYPHENS}](?=\w))?|\S"
)
_KINDS = {"NN": "N", "FW": "N", "JJ": "A", "VBG": "G", "VBN": "P", "VBD": "P", "VB": "V", "RB": "R", "CD": "9"}
_KINDS |= {
    "IN": "p",
    "TO": "w",
    "MD": "w",
    "PRP": "w",
    "WD": "w",
    "WP": "w",
    "PRP$": "d",
    "DT": "x",
    "JJR": "x",
    "JJS": "x",
}
# Words that the list calls nouns, verbs or adjectives, and that belong to no term in any field.
_CLOSED = {
    "t": "a an the",
    "o": "of",
    "&": "and",
    "d": "each every another no other such same several many much various different certain own few following previous"
    " respective corresponding particular aforementioned above further additional entire whole",
    "x": "be is are was were been being am have has had having do does did done doing cannot it etc et al eg ie cf vs"
    " via using including according regarding concerning called so-called due something anything nothing everything"
    " someone anyone everyone one ones others let able like that",
}
_ROLES = Kinds(modifiers="NAs", heads="N-", possible="NAGPVs9-")
_CLOSED_KINDS = {word: kind for kind, words in _CLOSED.items() for word in words.split()}
_MODIFIER = r"(?:[NAGP]s?|-+(?:[NAGP]s|[^-.])|9)"
_HEAD = r"(?:-*[NG]|-+[9VRpx])"
_GROUP = rf"(?!9){_MODIFIER}*{_HEAD}"
_FORMS = [
    (re.compile(pattern), form)
    for pattern, form in (
        (r"[-NA]*N|-+[9G]|[-NA]*-[NAGP]+N", 1.0),
        (r"[GP][-NA]*N|[-NA]+G", 0.7),
        (rf"{_GROUP}|N+9|R[AP]N", 0.5),
        (rf"{_GROUP}ot?{_GROUP}|N&NN", 0.3),
        (r"-*[AVP]|[AN]A", 0.2),
    )
]


def read(text: str) -> Sentence:
    words: list[Word] = []
    for token in _TOKEN.finditer(text):
        spelling = token[0][:-1] if token["joined"] else token[0]
        kind = "x" if token["other"] else "-" if token["joined"] else _kind(spelling)
        before = words[-1].kind if words else "."
        if kind == "V" and (before in "tdso" or (before in "Ap" and not spelling.endswith("s"))):
            kind = "N"
        elif kind == "N" and before == "w" and words[-1].key != "to" and not spelling.endswith("s"):
            kind = "V"
        elif kind == "s" and before != "N":
            kind = "x"
        words.append(Word(token.start(), token.start() + len(spelling), _key(spelling), kind))
    return Sentence(text, words, list(_phrases(words)), _ROLES)


def is_name(word: str) -> bool:
    return word in lexicon and word.lower() not in lexicon


def _phrases(words: list[Word]) -> Iterator[Phrase]:
    kinds = "".join(word.kind for word in words)
    for first, kind in enumerate(kinds):
        if kind in "NAGPVR-" and kinds[first - 1 : first] != "-":
            for last in range(first + 1, min(first + LONGEST, len(kinds)) + 1):
                if kinds[last - 1] in ".wd" and kinds[last - 2] != "-":
                    break
                if form := _form(kinds[first:last]):
                    yield Phrase(first, last, " ".join(word.key for word in words[first:last]), form)


@lru_cache(maxsize=65536)
def _form(kinds: str) -> float:
    return next((form for pattern, form in _FORMS if pattern.fullmatch(kinds)), 0.0)


@lru_cache(maxsize=65536)
def _key(word: str) -> str:
    return ENGLISH.key(word)


@lru_cache(maxsize=65536)
def _kind(word: str) -> str:
    lower = word.lower()
    if word in ("'s", "’s"):
        return "s"
    if not word[0].isalnum() or re.match(f"[{HAN}]", word):
        return "."
    if len(word) > 1 and word.isupper() and lower not in _CLOSED_KINDS:
        return "N"
    if lower in _CLOSED_KINDS:
        return _CLOSED_KINDS[lower]
    if word[0].isdigit():
        return "9"
    tag: str = parser.find_tags([lower if lower in lexicon or word not in lexicon else word])[0][1]
    if tag == "VBZ" and lower not in lexicon:
        return "N"
    return _KINDS.get(tag) or _KINDS.get(tag[:2], "x")
