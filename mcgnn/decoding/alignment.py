"""Word alignment from the encoder's states."""

import numpy as np

from mcgnn.core.alignment import Alignment
from mcgnn.features.batching import Batch
from mcgnn.features.examples import Example
from mcgnn.features.graphs import Floats
from mcgnn.nn.linker import soft_alignment
from mcgnn.nn.network import Output

_THRESHOLD = 0.4


def alignments_of(batch: Batch, output: Output) -> list[list[Alignment]]:
    """For each example, in the offsets of the whole pair, the alignments whose Chinese its window owns."""
    soft = soft_alignment(output.vectors.aligning, batch)
    scores = ((soft + soft.mT) / 2).cpu().numpy()
    return [_compact(example, rows) for example, rows in zip(batch.examples, scores, strict=True)]


def _compact(example: Example, scores: Floats) -> list[Alignment]:
    """Neighbouring characters that go with the same English word become one stretch."""
    window, first = example.window, example.separator + 1
    zh_offset, en_offset = window.offsets["zh"], window.offsets["en"]
    found: list[Alignment] = []
    for word, character in np.argwhere(scores[first : len(example.units), : example.separator] > _THRESHOLD).tolist():
        zh, en = example.units[character], example.units[first + word]
        if window.owns("zh", zh.start):
            score = round(min(float(scores[first + word, character]), 1.0), 2)
            new = Alignment(zh.start + zh_offset, zh.end + zh_offset, en.start + en_offset, en.end + en_offset, score)
            if found and (found[-1].en_start, found[-1].zh_end) == (new.en_start, new.zh_start):
                found[-1] = found[-1]._replace(zh_end=new.zh_end, score=max(score, found[-1].score))
            else:
                found.append(new)
    return sorted(found)
