"""From aligned words to linked phrases: each place votes, and then takes the counterpart that the others support."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcgnn.core.alignment import Alignment
from mcgnn.core.pairs import Pair, Side
from mcgnn.discovery import chinese, cooccurrence, english, statements
from mcgnn.discovery.cooccurrence import Matrix
from mcgnn.discovery.words import Phrase, Sentence

MOST_CELLS = 100_000  # about 300 words a side; a longer pair is read as two texts without a translation

_ENCODER_SHARE = 0.4
_UNALIGNED = 0.25  # what a word without links costs the phrase that holds it
_OPTIONS = 5
_WEAKEST = 0.15
_CUT = 0.4  # what it costs to end a Chinese phrase between two words that always stand together
# Powers, and so weights against the alignment's 1. Alignment alone tends to choose too little of the Chinese.
_CONSENSUS, _LONGER, _TOO_SHORT, _FORM = 0.25, 0.15, 0.2, 0.5


@dataclass(frozen=True, slots=True)
class Passage:
    """A pair, with what others suggest in it as its spans, and the encoder's word alignment if there is one."""

    pair: Pair
    alignment: Sequence[Alignment] = ()
    number: int = 0  # the caller's name for it


@dataclass(frozen=True, slots=True)
class Reading:
    passage: Passage
    zh: Sentence
    en: Sentence

    def side(self, side: Side) -> Sentence:
        return self.zh if side == "zh" else self.en

    @property
    def cells(self) -> int:
        """The size of its alignment; 0 if it gets none."""
        cells = len(self.zh.words) * len(self.en.words)
        return cells if cells <= MOST_CELLS else 0


class Option(NamedTuple):
    """`strength` is from 0 to 1: how much of the two phrases' alignment stays between them."""

    zh: Phrase
    en: Phrase
    strength: float
    mutual: bool  # no other phrase suits the counterpart better

    def on(self, side: Side) -> Phrase:
        return self.zh if side == "zh" else self.en


def read(passage: Passage) -> Reading:
    zh, en = statements.without_glosses(passage.pair.zh, "zh"), statements.without_glosses(passage.pair.en, "en")
    return Reading(passage, chinese.read(zh), english.read(en))


def strengths(readings: Sequence[Reading]) -> list[Matrix]:
    """For each reading, [Chinese phrases, English phrases]."""
    bonds = chinese.Bonds(reading.zh for reading in readings)
    parallel = [reading for reading in readings if reading.cells]
    aligned = iter(cooccurrence.align([(one.zh, one.en) for one in parallel], [_hints(one) for one in parallel]))
    return [
        _between_phrases(one, next(aligned), bonds)
        if one.cells
        else np.zeros((len(one.zh.phrases), len(one.en.phrases)), np.float32)
        for one in readings
    ]


def links(
    readings: Sequence[Reading], matrices: Sequence[Matrix], side: Side, only: Container[str] | None = None
) -> list[list[Option]]:
    """For each reading, the counterpart of each of this side's phrases that has one; `only` limits them by key."""
    other: Side = "en" if side == "zh" else "zh"
    options = [list(_options(reading, matrix, side, only)) for reading, matrix in zip(readings, matrices, strict=True)]
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for choices in (choices for reading in options for choices in reading):
        for option in choices:
            votes[option.on(side).key][option.on(other).key] += option.strength**2

    counts = Counter(phrase.key for reading in readings for phrase in reading.side(other).phrases)

    def support(option: Option) -> float:
        """不及物动词 beats 及物动词 for "intransitive verb", since the shorter is often seen without it."""
        key, voted = option.on(other).key, votes[option.on(side).key][option.on(other).key]
        return option.strength * math.pow(voted / (counts[key] + 3), _CONSENSUS) * math.pow(len(key), _LONGER)

    return [[max(choices, key=support) for choices in reading] for reading in options]


def _options(reading: Reading, matrix: Matrix, side: Side, only: Container[str] | None) -> Iterator[list[Option]]:
    rows = matrix if side == "zh" else matrix.T
    best, rivals = np.argsort(-rows, axis=1, kind="stable")[:, :_OPTIONS], rows.max(0, initial=0).tolist()

    def option(own: int, other: int, value: float) -> Option:
        zh, en = (own, other) if side == "zh" else (other, own)
        return Option(reading.zh.phrases[zh], reading.en.phrases[en], value, value >= 0.9 * rivals[other])

    for own, (others, values) in enumerate(zip(best.tolist(), np.take_along_axis(rows, best, 1).tolist(), strict=True)):
        if (only is None or reading.side(side).phrases[own].key in only) and values and values[0] >= _WEAKEST:
            near = (one for one in zip(others, values, strict=True) if one[1] >= 0.6 * values[0])
            yield [option(own, other, value) for other, value in near]


def _between_phrases(reading: Reading, words: Matrix, bonds: chinese.Bonds) -> Matrix:
    if reading.passage.alignment:
        words = (1 - _ENCODER_SHARE) * words + _ENCODER_SHARE * _of_encoder(reading)
    zh, en = _members(reading.zh), _members(reading.en)
    between = zh @ words @ en.T
    either = (zh @ np.maximum(words.sum(1), _UNALIGNED))[:, None] + en @ np.maximum(words.sum(0), _UNALIGNED) - between
    cuts = [1 - _CUT * bond for bond in bonds.of(reading.zh)]
    edges = np.array([one.form**_FORM * cuts[one.first] * cuts[one.last] for one in reading.zh.phrases], np.float32)
    lengths = np.array([len(one.key) for one in reading.zh.phrases], np.float32)[:, None] / (2 * en.sum(1))
    result: Matrix = between / either * edges[:, None] * np.minimum(lengths, 1) ** _TOO_SHORT
    return result


def _members(sentence: Sentence) -> Matrix:
    bounds = np.array([phrase[:2] for phrase in sentence.phrases]).reshape(-1, 2)
    places = np.arange(len(sentence.words))
    return np.asarray((bounds[:, :1] <= places) & (places < bounds[:, 1:]), np.float32)


def _hints(reading: Reading) -> Matrix:
    """Words that are spelled alike, that another suggester links, or that the encoder aligns."""
    hints = np.array([word.key for word in reading.zh.words])[:, None] == [word.key for word in reading.en.words]
    for link in reading.passage.pair.links:
        if len(link.zh) == len(link.en) == 1:
            zh, en = (reading.side(span.side).within(span.start, span.end) for span in link.spans)
            hints[zh.start : zh.stop, en.start : en.stop] = True
    return np.asarray(np.maximum(hints, _of_encoder(reading)) if reading.passage.alignment else hints, np.float32)


def _of_encoder(reading: Reading) -> Matrix:
    rows = np.array(reading.passage.alignment, np.float32).reshape(-1, 5)
    summed: Matrix = (_shares(reading.zh, rows[:, 0:2]) * rows[:, 4]) @ _shares(reading.en, rows[:, 2:4]).T
    return np.minimum(summed, 1)


def _shares(sentence: Sentence, stretches: Matrix) -> Matrix:
    """[words, stretches]: how much of the stretch lies in the word."""
    words = np.array([word[:2] for word in sentence.words], np.float32)
    overlap = np.minimum(words[:, 1:], stretches[:, 1]) - np.maximum(words[:, :1], stretches[:, 0])
    shares: Matrix = np.maximum(overlap, 0) / np.maximum(stretches[:, 1] - stretches[:, 0], 1)
    return shares
