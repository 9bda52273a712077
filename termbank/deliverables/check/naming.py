"""Naming the rendering at a place where no listed one stands.

Words are aligned from the text alone. A rendering is then the phrase that the term's words are drawn to and that
nothing else in the sentence explains. It is likelier if it comes back at the term's other places and seldom elsewhere.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext_noop

from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.progress import Progress
from mcgnn.discovery import chinese, cooccurrence, english, statements
from mcgnn.discovery.cooccurrence import Matrix
from mcgnn.discovery.words import Phrase, Sentence, Word
from termbank import starter
from termbank.deliverables.check.surveying import Stretch, Text, Use
from termbank.formats.printing.ordering import OTHER, headword
from termbank.formats.terms.records import ConceptRecord
from termbank.keys import has_han, term_key

STAGE = gettext_noop("Naming the renderings")
BLOCK = 4000  # pairs that are aligned together. Fewer are made up with pairs that need no naming.
MOST_CELLS = 40_000  # of one pair's alignment: about 200 words a side
OPTIONS = 8

_PARTICLES = "中上下里内时对为有由从以于到会要能来所被得地着过个种些用向给让使更最才只并却若如像跟比较"

Sentences = Mapping[Side, Sentence]


class Weights(NamedTuple):
    """What each sign adds to a phrase's score, in log odds."""

    drawn: float = 6.0  # the share of the phrase's and the term's links that join the two
    claimed: float = -2.5  # how far other words of the original are linked to it
    explained: float = -2.5  # it overlaps the rendering of another term
    beside: float = 2.0  # its neighbours translate the term's neighbours
    form: float = 2.0  # it is built like a term
    whole: float = 1.2  # no unexplained noun continues it
    alike: float = 2.5  # it shares characters or words with the usual rendering
    same_head: float = 1.0
    length: float = -2.7  # times the logarithm of its ratio to the usual rendering's
    known: float = 4.0  # the starter glossary gives it for this term
    term: float = 1.0  # the starter glossary has it at all
    glossed: float = 4.0  # the term follows it in brackets
    recurs: float = 1.5  # times the logarithm of the term's places at which it is an option
    exclusive: float = 3.0  # the share of its pairs that are such places
    nothing: float = 4.0  # the score of "the term was left out"
    perfect: float = 16.0  # a score that leaves no doubt


WEIGHTS = Weights()


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    place: Stretch
    score: float


def named(
    gaps: Sequence[Use], texts: Sequence[Text], records: Mapping[int, ConceptRecord], progress: Progress
) -> list[Use]:
    """The same uses, each with its likeliest rendering if the sentence has any phrase to offer."""
    by_pair: dict[int, list[Use]] = defaultdict(list)
    for gap in gaps:
        by_pair[gap.text.pair_id].append(gap)
    offered: list[tuple[Use, list[Option]]] = []
    translations = {OTHER[gap.side] for gap in gaps}
    seen: Counter[tuple[Side, str]] = Counter()
    for text, sentences, links in _aligned(texts, dict(by_pair), progress) if gaps else ():
        for side in translations:
            seen.update({(side, phrase.key) for phrase in sentences[side].phrases})
        for gap in by_pair.pop(text.pair_id, ()):
            offered.append((gap, _options(gap, sentences, links, records[gap.concept])))
    recurring = Counter((gap.concept, option.key) for gap, options in offered for option in options)
    found = [gap for own in by_pair.values() for gap in own]
    for gap, options in offered:
        scores = []
        for option in options:
            times = recurring[gap.concept, option.key]
            share = min(times / seen[OTHER[gap.side], option.key], 1)
            scores.append(
                option.score + WEIGHTS.recurs * math.log(times) * math.sqrt(share) + WEIGHTS.exclusive * share
            )
        if scores:
            best = max(scores)
            confidence = 1 / sum(math.exp(score - best) for score in [*scores, WEIGHTS.nothing])
            fit = max(0.0, min((best - WEIGHTS.nothing) / (WEIGHTS.perfect - WEIGHTS.nothing), 1.0))
            gap = replace(gap, rendering=options[scores.index(best)].place, confidence=confidence, fit=fit)
        found.append(gap)
    return found


def _aligned(
    texts: Sequence[Text], gaps: Mapping[int, Sequence[Use]], progress: Progress
) -> Iterator[tuple[Text, Sentences, Matrix]]:
    others = [text.pair_id for text in texts if text.pair_id not in gaps]
    wanted = {*gaps, *others[: max(BLOCK - len(gaps), 0)]}
    chosen = [text for text in texts if text.pair_id in wanted]
    size = math.ceil(len(chosen) / math.ceil(len(chosen) / BLOCK))
    for first in range(0, len(chosen), size):
        block: list[tuple[Text, Sentences]] = []
        for done, text in enumerate(chosen[first : first + size], first):
            progress(STAGE, done, len(chosen))
            zh, en = (statements.without_glosses(text.side(side), side) for side in SIDES)
            sentences: Sentences = {"zh": chinese.read(zh), "en": english.read(en)}
            if 0 < len(sentences["zh"].words) * len(sentences["en"].words) <= MOST_CELLS:
                block.append((text, sentences))
        pairs = [
            (_estranged(own, "zh", gaps.get(text.pair_id, ())), _estranged(own, "en", gaps.get(text.pair_id, ())))
            for text, own in block
        ]
        links = cooccurrence.align(pairs, [_hints(*one) for one in block])
        yield from ((*one, matrix) for one, matrix in zip(block, links, strict=True))


def _estranged(sentences: Sentences, side: Side, gaps: Sequence[Use]) -> Sentence:
    """A known word whose usual rendering is absent aligns with nothing. As a new word, it takes what is left over."""
    sentence = sentences[side]
    # Only the last word is renamed, since the others are often translated as usual.
    marked = {at for gap in gaps if gap.side == side and not gap.repeated for at in sentence.within(*gap.term)[-1:]}
    words = [
        word._replace(key=f"*{word.key}", kind="L") if at in marked else word for at, word in enumerate(sentence.words)
    ]
    return replace(sentence, words=words)


def _hints(text: Text, sentences: Sentences) -> Matrix:
    zh, en = sentences["zh"], sentences["en"]
    hints = np.array([word.key for word in zh.words])[:, None] == [word.key for word in en.words]
    for in_chinese, in_english in text.explained:
        rows, columns = zh.within(*in_chinese), en.within(*in_english)
        hints[rows.start : rows.stop, columns.start : columns.stop] = True
    weights: Matrix = hints.astype(np.float32)
    return weights


def _options(gap: Use, sentences: Sentences, links: Matrix, record: ConceptRecord) -> list[Option]:
    side = OTHER[gap.side]
    place = _Place(gap, sentences, links if gap.side == "zh" else links.T, record)
    best: dict[str, Option] = {}
    for phrase in sentences[side].phrases:
        if (side == "en" or has_han(phrase.key)) and phrase.key != place.usual:
            option = Option(phrase.key, sentences[side].place(phrase), place.score(phrase))
            if phrase.key not in best or best[phrase.key].score < option.score:
                best[phrase.key] = option
    return sorted(best.values(), key=lambda option: -option.score)[:OPTIONS]


class _Place:
    """What is known at one gap. `links` has a row for each word of the original."""

    def __init__(self, gap: Use, sentences: Sentences, links: Matrix, record: ConceptRecord) -> None:
        self.side = OTHER[gap.side]
        self.sentence = sentence = sentences[self.side]
        self.usual = term_key(self.side, headword(record, self.side))
        self.parts = _parts(self.side, self.usual)
        term = gap.text.side(gap.side)[slice(*gap.term)]
        self.known = _starter_equivalents()[gap.side].get(term_key(gap.side, term), set())
        rows = sentences[gap.side].within(*gap.term)
        own = links[rows.start : rows.stop].sum(0)
        others = np.minimum(links.sum(0) - own, 1)
        around = links[max(rows.start - 2, 0) : rows.start].sum(0) + links[rows.stop : rows.stop + 2].sum(0)
        explained = {at for both in gap.text.explained for at in sentence.within(*both[self.side == "en"])}
        self.own, self.others = [0, *accumulate(own.tolist())], [0, *accumulate(others.tolist())]
        self.explained = [0, *accumulate(at in explained for at in range(len(own)))]
        self.around = [0, 0, *np.minimum(around, 1).tolist(), 0, 0]
        self.free = [
            _clings(word) * (1 - claimed) * (at not in explained)
            for at, (word, claimed) in enumerate(zip(sentence.words, others.tolist(), strict=True))
        ] + [0]
        before_gloss = gap.text.side(self.side).lower().partition(term.lower())
        self.gloss = len(before_gloss[0].rstrip('(（ ”」"')) if before_gloss[1] else None

    def score(self, phrase: Phrase) -> float:
        first, last, key, form = phrase
        size, weights = last - first, WEIGHTS
        own = self.own[last] - self.own[first]
        score = weights.drawn * own / (max(self.own[-1], 0.3) + max(0.35 * size - own, 0))
        score += weights.claimed * (self.others[last] - self.others[first]) / math.sqrt(size)
        score += weights.explained * (self.explained[last] > self.explained[first])
        score += weights.beside * (max(self.around[first : first + 2]) + max(self.around[last + 2 : last + 4])) / 2
        score += weights.form * (form * chinese.nominality(self.sentence, phrase) if self.side == "zh" else form)
        score += weights.whole * (1 - self.free[first - 1] - self.free[last])
        parts = _parts(self.side, key)
        score += weights.alike * 2 * len(set(parts) & set(self.parts)) / (len(parts) + len(self.parts))
        score += weights.same_head * (parts[-1] == self.parts[-1])
        score += weights.length * abs(math.log(len(parts) / len(self.parts)))
        score += weights.known * (key in self.known) + weights.term * (key in _starter_equivalents()[self.side])
        return float(score + weights.glossed * (self.sentence.words[last - 1].end == self.gloss))


def _clings(word: Word) -> float:
    """How likely a word beside a term is to be a part of it. A dictionary cuts a new term into single characters."""
    if len(word.key) == 1 and has_han(word.key):
        return 0 if word.kind in "xd" or word.key in _PARTICLES else 2
    return word.kind in "NAV-"


def _parts(side: Side, key: str) -> Sequence[str]:
    return key if side == "zh" else [word[: cooccurrence.STEM] for word in key.split()]


@cache
def _starter_equivalents() -> dict[Side, dict[str, set[str]]]:
    found: dict[Side, dict[str, set[str]]] = {"zh": {}, "en": {}}
    for entry in starter.entries():
        keys = {side: {term_key(side, text) for text in getattr(entry, side)} for side in SIDES}
        for side in SIDES:
            for key in keys[side]:
                found[side].setdefault(key, set()).update(keys[OTHER[side]])
    return found
