"""Which words a bracket explains: in 我们使用粘着语言（glue language）, where the term begins."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from mcgnn.discovery import chinese, english, statements
from mcgnn.discovery.cooccurrence import Matrix
from mcgnn.discovery.linking import Reading
from mcgnn.discovery.statements import Bracket
from mcgnn.discovery.words import Phrase, Sentence
from mcgnn.text.folding import abbreviates
from mcgnn.text.languages import ENGLISH

_CHARACTERS_A_WORD = 2.2
_OPENING = '“‘「『"*_'


@dataclass(frozen=True, slots=True)
class Gloss:
    """Either term may be unknown. `stated` if the bracket itself holds one of them."""

    zh: str
    en: str
    abbreviation: str = ""
    short: str = ""
    stated: bool = False


def read(reading: Reading, strengths: Matrix, counts: Mapping[str, int]) -> Iterator[Gloss]:
    """`counts` says how often each Chinese phrase occurs in the corpus."""
    pair, spelled_out = reading.passage.pair, {}
    for bracket in statements.brackets(pair.en, "en"):
        ending = _ending_at(reading.en, bracket)
        if bracket.abbreviation:
            fitting = [one for one in ending if abbreviates(bracket.abbreviation, reading.en.spelling(one))]
            ending = sorted(fitting, key=lambda one: -_initials(reading.en, one, bracket.abbreviation))
        else:
            ending = [
                one for one in ending if one.form >= 0.5 and one.last - one.first <= max(len(bracket.gloss) - 1, 2)
            ]
        if ending:
            spelled_out[bracket.abbreviation] = reading.en.spelling(ending[0])
            yield Gloss(bracket.gloss, reading.en.spelling(ending[0]), bracket.abbreviation, stated=bool(bracket.gloss))
    for bracket in statements.brackets(pair.zh, "zh"):
        gloss = bracket.gloss
        if gloss and (f"({gloss}" in pair.en or not _could_be_term(gloss)):
            continue  # an aside or a citation that the translator left as it was
        term = gloss or (spelled_out.get(bracket.abbreviation, "") if bracket.abbreviation else "")
        if pair.en and not (term or bracket.short):
            term = _by_initials(reading.en, bracket.abbreviation)
            if not term:
                continue
        if zh := _explained(reading, bracket, term, strengths, counts):
            yield Gloss(zh, term, bracket.abbreviation, bracket.short, stated=bool(gloss))


def _could_be_term(gloss: str) -> bool:
    kinds = "".join(word.kind for word in english.read(gloss).words)
    return kinds[0] not in "tpwo&d" and kinds[-1] not in "two&d"


def _ending_at(sentence: Sentence, bracket: Bracket) -> list[Phrase]:
    """Longest first."""
    return [phrase for phrase in sentence.phrases if sentence.place(phrase)[1] == bracket.anchor]


def _initials(sentence: Sentence, phrase: Phrase, abbreviation: str) -> float:
    """How well the words begin with the abbreviation's letters."""
    initials = [word.key[0] for word in sentence.words[phrase.first : phrase.last] if word.kind not in "ot&"]
    return sum(1 if initial in abbreviation.lower() else -1 for initial in initials) - len(initials) / 100


def _by_initials(sentence: Sentence, abbreviation: str) -> str:
    for phrase in sentence.phrases:
        words = [word for word in sentence.words[phrase.first : phrase.last] if word.kind not in "ot&"]
        if "".join(word.key[0] for word in words) == abbreviation.lower():
            return sentence.spelling(phrase)
    return ""


def _explained(reading: Reading, bracket: Bracket, term: str, strengths: Matrix, counts: Mapping[str, int]) -> str:
    zh, key = reading.zh, ENGLISH.key(term)
    columns = [at for at, phrase in enumerate(reading.en.phrases) if phrase.key == key]
    expected = _CHARACTERS_A_WORD * (len(key.split()) or len(bracket.abbreviation) or len(bracket.short))

    def fit(at: int) -> float:
        phrase = zh.phrases[at]
        start, end = zh.place(phrase)
        set_off = start > 0 and zh.text[start - 1] in _OPENING and end < bracket.start and zh.text[end] != " "
        return (
            10 * set_off
            + 4 * float(strengths[at, columns].max(initial=0))
            + 1.5 * math.log(phrase.form)
            - 0.7 * (zh.words[phrase.first].kind == "V" and len(phrase.key) > expected)
            + 0.5 * chinese.starts_clearly(zh, phrase)
            + 0.5 * (counts[phrase.key] > 1)
            - abs(math.log(len(phrase.key) / expected)) * 1.5
        )

    ending = [at for at, phrase in enumerate(zh.phrases) if zh.place(phrase)[1] == bracket.anchor]
    return zh.spelling(zh.phrases[max(ending, key=fit)]) if ending else ""
