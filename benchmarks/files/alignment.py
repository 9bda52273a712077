"""Sentence alignment F1 on running text made from aligned pairs, beside Gale and Church's length-only method.

python -m benchmarks.files.alignment textbook-unlabelled.jsonl --skip 1000
"""

import argparse
import math
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.files.alignment_texts import disturb, f1, one_sentence_pairs, squeezed
from mcgnn.alignment import texts
from mcgnn.alignment.encoder import Encoder
from mcgnn.alignment.scoring import Floats
from mcgnn.core.paragraphs import Paragraph
from mcgnn.text.passages import passage_of, sentences_of

# Gale and Church (1993), table 5 and section 4.
PRIORS = {(1, 1): 0.89, (1, 0): 0.0099, (2, 1): 0.089, (1, 2): 0.089, (2, 2): 0.011, (0, 1): 0.0099}
VARIANCE = 6.8
TAIL = np.array([-math.log(max(math.erfc(step / 100 / math.sqrt(2)), 1e-300)) for step in range(4001)])


def by_length(zh: list[str], en: list[str]) -> list[tuple[str, str]]:
    """Chinese lengths are scaled so that the two texts are equally long."""
    zh_ends, en_ends = (np.cumsum([0, *(len(text.strip()) for text in side)]) for side in (zh, en))
    zh_ends = zh_ends * en_ends[-1] / zh_ends[-1]

    def cost(shape: tuple[int, int], one: Floats, other: Floats) -> Floats:
        deviation = np.abs(one - other) / np.sqrt((one + other) / 2 * VARIANCE + 1e-9)
        return TAIL[np.minimum(deviation * 100, 4000).astype(int)] - math.log(PRIORS[shape])

    shapes = list(PRIORS)
    toll = np.cumsum([0, *cost((0, 1), np.zeros(1), np.diff(en_ends))])
    totals, moves = [toll], [np.full(len(en) + 1, len(shapes) - 1)]
    for row in range(1, len(zh) + 1):
        options = np.full((len(shapes) - 1, len(en) + 1), np.inf)
        for number, (a, b) in enumerate(shapes[:-1]):
            if a <= row:
                lengths = zh_ends[row] - zh_ends[row - a], en_ends[b:] - en_ends[: len(en) + 1 - b]
                options[number, b:] = totals[row - a][: len(en) + 1 - b] + cost((a, b), *lengths)
        arriving = options.min(0) - toll
        running = np.minimum.accumulate(arriving)
        totals.append(running + toll)
        moves.append(np.where(running < arriving, len(shapes) - 1, options.argmin(0)))
    pairs, row, column = [], len(zh), len(en)
    while row or column:
        a, b = shapes[moves[row][column]]
        pairs.append(("".join(zh[row - a : row]), "".join(en[column - b : column])))
        row, column = row - a, column - b
    return pairs[::-1]


class Remembering:
    """The seeds share most of their sentences."""

    def __init__(self) -> None:
        self.encoder = Encoder()
        self.known: dict[str, Floats] = {}

    def __call__(self, sentences: Sequence[str]) -> Floats:
        if new := sorted(set(sentences) - self.known.keys()):
            self.known.update(zip(new, self.encoder(new), strict=True))
        return np.stack([self.known[sentence] for sentence in sentences])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first pairs, which served in development")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4])
    arguments = parser.parse_args()
    pairs, embed = one_sentence_pairs(arguments.pairs)[arguments.skip :], Remembering()
    print(f"{len(pairs)} pairs\nseed  length only  embeddings  two-sided only  doubtful  wrong  wrong and doubtful")
    for seed in arguments.seeds:
        made = disturb(pairs, seed)
        zh, en = sentences_of([Paragraph(made.zh)], "zh"), sentences_of([Paragraph(made.en)], "en")
        aligned = texts.align(zh, en, embed)
        found = [(passage_of(pair.zh, "zh").text, passage_of(pair.en, "en").text) for pair in aligned]
        baseline = f1(made.reference, by_length([s.text for s in zh], [s.text for s in en]))
        two_sided = f1(list(filter(all, made.reference)), list(filter(all, found)))
        right = set(map(squeezed, made.reference))
        wrong = [pair for pair, sides in zip(aligned, found, strict=True) if squeezed(sides) not in right]
        doubtful, caught = (sum(pair.score < 0.5 for pair in each) for each in (aligned, wrong))
        scores = f"{baseline:11.3f} {f1(made.reference, found):11.3f} {two_sided:15.3f}"
        print(f"{seed:4}  {scores} {doubtful:9} {len(wrong):6} {caught:19}", flush=True)

    def searching(copies: int) -> float:  # the same sentences again, so that the encoder is not timed
        began = time.process_time()
        texts.align(zh * copies, en * copies, embed)
        return time.process_time() - began

    ratios = [searching(10) / statistics.mean(searching(1) for _ in range(3)) for _ in range(3)]
    print(f"Searching ten times the text takes {statistics.median(ratios):.1f} times the CPU time.")


if __name__ == "__main__":
    main()
