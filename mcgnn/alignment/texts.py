"""From two texts' sentences to their pairs."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mcgnn.alignment import moves, search
from mcgnn.alignment.encoder import Encoder
from mcgnn.alignment.scoring import Floats, Text, Weights
from mcgnn.core.paragraphs import ASIDES, Paragraph
from mcgnn.core.progress import Progress, silent
from mcgnn.text.sentences import letters, may_hide_an_end

STAGE = "Aligning"
BARRIER = 7  # paragraph boundaries: between a heading, prose, an aside and a note, and between two notes

Embed = Callable[[Sequence[str]], Floats]


class Aligned(NamedTuple):
    zh: list[Paragraph]
    en: list[Paragraph]
    score: float  # from 0 to 1; a person should look at a pair below a half


def align_all(books: Sequence[tuple[list[Paragraph], list[Paragraph]]], progress: Progress) -> list[list[Aligned]]:
    encoder = Encoder(progress)
    return [align(zh, en, encoder, progress=progress) for zh, en in books]


def align(
    zh: Sequence[Paragraph],
    en: Sequence[Paragraph],
    embed: Embed,
    weights: Weights | None = None,
    progress: Progress = silent,
) -> list[Aligned]:
    """Every sentence is in exactly one pair, in the order of the Chinese. A pair may have an empty side."""
    vectors = embed([sentence.text.strip() for sentence in (*zh, *en)])
    texts = _text(zh, vectors[: len(zh)]), _text(en, vectors[len(zh) :])
    step = partial(progress, STAGE, 0, 0)
    beads, weights = search.align(*texts, weights or Weights(), step)
    beads = moves.matched(*texts, beads, weights, step)
    lone = [(bool(bead.zh), bool(bead.en)) for bead in beads]
    pairs = []
    for number, bead in enumerate(beads):
        inside_passage = number > 0 and lone[number - 1 : number + 2] == [lone[number]] * 3
        sides = [zh[at] for at in bead.zh], [en[at] for at in bead.en]
        is_doubtful = _seems_unsplit(*sides) if all(sides) else not inside_passage
        pairs.append(Aligned(*sides, round(bead.confidence * (0.49 if is_doubtful else 1), 3)))
    return pairs


def _seems_unsplit(zh: Sequence[Paragraph], en: Sequence[Paragraph]) -> bool:
    """Such a pair fits well, but is probably two. A Chinese full stop is never in doubt."""
    return len(zh) > len(en) and any(may_hide_an_end(sentence.text.strip()) for sentence in en)


def _text(own: Sequence[Paragraph], vectors: Floats) -> Text:
    """Lengths are in letters, so that the English that a Chinese text quotes counts the same on both sides."""
    lengths = np.array([letters(sentence.text.strip()) for sentence in own])
    return Text(vectors, lengths, np.array([*(_break(*two) for two in pairwise(own)), 1.0])).prepared()


def _break(one: Paragraph, other: Paragraph) -> float:
    if one.number == other.number:
        return 0
    sorts = {(bool(each.level), each.kind in ASIDES, each.in_note and each.inset) for each in (one, other)}
    return BARRIER if len(sorts) > 1 else 1
