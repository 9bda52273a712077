"""Every span that the network thinks possible, with its link scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray

from mcgnn.decoding import evidence
from mcgnn.features.batching import Batch
from mcgnn.features.examples import Example
from mcgnn.nn.linker import Extent
from mcgnn.nn.network import Network, Output

Array = NDArray[np.float64]

# A fine-tuned CRF is too sure of itself; softened, it also offers the readings that the other side may favour.
_TEMPERATURE = 1.5
_FLOOR = 0.01
_MOST = 100  # on one side of a window, which bounds the linker's work for a model that has learnt little


@dataclass(frozen=True)
class Candidates:
    """Chinese spans come first. `kinds` is [spans, kinds] and sums to each span's probability."""

    example: Example
    extents: list[Extent]
    chinese: int
    kinds: Array
    links: Array  # [Chinese spans, English spans] logits

    @property
    def probabilities(self) -> Array:
        result: Array = self.kinds.sum(1)
        return result

    @cached_property
    def evidence(self) -> Array:
        return evidence.of_spans(self.example, self.extents)


@torch.no_grad()
def candidates_of(network: Network, batch: Batch, output: Output) -> list[Candidates]:
    assert network.linker
    lengths = [len(example.units) for example in batch.examples]
    found = network.crf.span_probabilities(output.emissions, lengths, _FLOOR, _TEMPERATURE)
    extents = []
    for example, spans in zip(batch.examples, found, strict=True):
        ranked = [extent for _, extent in sorted((-kinds.sum(), extent) for extent, kinds in spans.items())]
        zh, en = (sorted([one for one in ranked if example.side_of(one[0]) == side][:_MOST]) for side in ("zh", "en"))
        extents.append((zh, en))
    logits = network.linker(output.states, output.vectors, batch, extents).double().cpu().numpy()
    return [
        Candidates(
            example,
            zh + en,
            len(zh),
            np.array([spans[extent] for extent in zh + en]).reshape(-1, len(network.scheme) // 2),
            links[: len(zh), : len(en)],
        )
        for example, spans, (zh, en), links in zip(batch.examples, found, extents, logits, strict=True)
    ]
