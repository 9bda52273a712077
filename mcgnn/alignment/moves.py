"""Matching what stands at different places in the two texts, such as a table, a caption or a note.

The search keeps the order of both texts, so it leaves such a passage out on each side.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from mcgnn.alignment import search
from mcgnn.alignment.scoring import Text, Weights
from mcgnn.alignment.search import Bead

CLOSE = 0.9  # of the usual similarity: among all that a book leaves out, some sentences are alike by chance
BLOCK = 1000  # sentences compared at a time


def matched(zh: Text, en: Text, beads: list[Bead], weights: Weights, step: Callable[[], None]) -> list[Bead]:
    """A moved passage takes the place that it has in the Chinese."""
    zh_runs = _runs([at for bead in beads if not bead.en for at in bead.zh])
    en_runs = _runs([at for bead in beads if not bead.zh for at in bead.en])
    moved: dict[int, Bead] = {}
    taken: tuple[set[int], set[int]] = set(), set()
    for one, other in _likely(zh, en, zh_runs, en_runs, weights):
        rows = [at for at in zh_runs[one] if at not in taken[0]]
        columns = [at for at in en_runs[other] if at not in taken[1]]
        if rows and columns and (_has_paragraph(zh, rows) or _has_paragraph(en, columns)):
            for bead in _convincing(search.beads(zh.part(rows), en.part(columns), weights, step)):
                bead = replace(bead, zh=[rows[at] for at in bead.zh], en=[columns[at] for at in bead.en])
                moved[bead.zh[0]] = bead
                taken[0].update(bead.zh)
                taken[1].update(bead.en)
    placed = (moved.get(bead.zh[0], bead) if bead.zh else bead for bead in beads)
    return [b for b in placed if (b.zh and b.en) or not (taken[0].intersection(b.zh) or taken[1].intersection(b.en))]


def _runs(lone: Sequence[int]) -> list[list[int]]:
    return [[at for _count, at in run] for _gap, run in groupby(enumerate(lone), lambda each: each[1] - each[0])]


def _has_paragraph(text: Text, run: list[int]) -> bool:
    """What moves is a paragraph at the least. Two stray sentences that are alike are more likely a repetition."""
    return int(np.count_nonzero(text.breaks[[run[0] - 1, *run]])) > 1


def _likely(
    zh: Text, en: Text, zh_runs: list[list[int]], en_runs: list[list[int]], weights: Weights
) -> list[tuple[int, int]]:
    """The runs that have close sentences, those with the most first."""
    if not zh_runs or not en_runs:
        return []
    zh_run, en_run = ([number for number, run in enumerate(runs) for _at in run] for runs in (zh_runs, en_runs))
    one, other = (text.vectors[np.concatenate(runs)] for text, runs in ((zh, zh_runs), (en, en_runs)))
    one, other = (each / (np.linalg.norm(each, axis=1, keepdims=True) + 1e-9) for each in (one, other))
    votes: Counter[tuple[int, int]] = Counter()
    for start in range(0, len(one), BLOCK):
        for row, cosines in enumerate(one[start : start + BLOCK] @ other.T, start):
            if cosines.max() > CLOSE * weights.usual_similarity:
                votes[zh_run[row], en_run[cosines.argmax()]] += cosines.max()
    return [runs for runs, _votes in votes.most_common()]


def _convincing(beads: list[Bead]) -> Iterator[Bead]:
    """The stretches of pairs that are close on the whole. Some cells of a table say too little to tell alone."""
    for two_sided, run in groupby(beads, lambda bead: bool(bead.zh and bead.en)):
        stretch = list(run)
        if two_sided and np.mean([bead.closeness for bead in stretch]) > CLOSE - 0.05 * min(len(stretch) - 1, 4):
            yield from stretch
