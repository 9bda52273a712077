"""From two texts' paragraphs to their sentence pairs."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mcgnn.alignment import search
from mcgnn.alignment.encoder import Encoder
from mcgnn.alignment.scoring import Floats, Text, Weights
from mcgnn.core.pairs import Side
from mcgnn.core.paragraphs import Paragraph
from mcgnn.core.progress import Progress, silent
from mcgnn.text import sentences

STAGE = "Aligning"
LETTERS_PER_CHARACTER = 3.3

_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")

Embed = Callable[[Sequence[str]], Floats]


class Sentence(NamedTuple):
    text: str  # with the white space that follows it in its paragraph
    paragraph: int
    level: int


class Aligned(NamedTuple):
    zh: str
    en: str
    level: int  # of a heading
    score: float  # from 0 to 1; a person should look at a pair below a half


def sentences_of(paragraphs: Sequence[Paragraph], side: Side) -> list[Sentence]:
    return [
        Sentence(sentence, number, level)
        for number, (text, level, *_rest) in enumerate(paragraphs)
        for sentence in ([text] if level else sentences.split(text, side))
    ]


def align_all(books: Sequence[tuple[list[Sentence], list[Sentence]]], progress: Progress) -> list[list[Aligned]]:
    encoder = Encoder(progress)
    return [align(zh, en, encoder, progress=progress) for zh, en in books]


def align(
    zh: Sequence[Sentence],
    en: Sequence[Sentence],
    embed: Embed,
    weights: Weights | None = None,
    progress: Progress = silent,
) -> list[Aligned]:
    """Every sentence is in exactly one pair, in order. One with no counterpart has a pair with an empty side."""
    vectors = embed([sentence.text.strip() for sentence in (*zh, *en)])
    texts = _text(zh, vectors[: len(zh)]), _text(en, vectors[len(zh) :])
    beads = search.align(*texts, weights or Weights(), lambda: progress(STAGE, 0, 0))
    lone = [(bool(bead.zh), bool(bead.en)) for bead in beads]
    pairs = []
    for number, bead in enumerate(beads):
        own = zh[bead.zh.start : bead.zh.stop], en[bead.en.start : bead.en.stop]
        inside_passage = number > 0 and lone[number - 1 : number + 2] == [lone[number]] * 3
        score = bead.confidence if all(own) or inside_passage else bead.confidence * 0.49
        level = next((side[0].level for side in own if side and all(each.level for each in side)), 0)
        pairs.append(Aligned(_joined(own[0], ""), _joined(own[1], " "), level, round(score, 3)))
    return pairs


def _text(own: Sequence[Sentence], vectors: Floats) -> Text:
    """Lengths are in letters, so that the English that a Chinese text quotes counts the same on both sides."""
    lengths = [len(s.text.strip()) + (LETTERS_PER_CHARACTER - 1) * len(_HAN.findall(s.text)) for s in own]
    breaks = [one.paragraph != other.paragraph for one, other in pairwise(own)]
    headings = np.array([bool(sentence.level) for sentence in own])
    return Text(vectors, np.array(lengths), np.array([True, *breaks]), np.array([*breaks, True]), headings)


def _joined(own: Sequence[Sentence], between_paragraphs: str) -> str:
    gaps = [between_paragraphs * (one.paragraph != other.paragraph) for one, other in pairwise(own)]
    return "".join(sentence.text + gap for sentence, gap in zip(own, [*gaps, ""], strict=False)).strip()
