"""A whole tagger: embedding, the architecture's own layers, emissions, CRF and linker."""

import random
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from mcgnn.config import Config
from mcgnn.devices import mixed_precision
from mcgnn.features.batching import Batch, padded
from mcgnn.features.examples import Example, Tables
from mcgnn.nn.baselines import Baseline
from mcgnn.nn.crf import ConstrainedCrf
from mcgnn.nn.embedding import Embedding
from mcgnn.nn.encoder import Encoder, UnitVectors
from mcgnn.nn.fusion import GraphFusion
from mcgnn.nn.linker import Extent, Extents, Linker
from mcgnn.nn.mdgnn import DualGraph


class Output(NamedTuple):
    emissions: Tensor  # [B, T, tags]
    states: Tensor  # [B, T, width]
    vectors: UnitVectors


class Network(nn.Module):
    def __init__(self, config: Config, tables: Tables, encoder: Encoder | None) -> None:
        super().__init__()
        self.scheme = tables.scheme
        self.mixed_precision = config.mixed_precision
        self.embedding = Embedding(config, tables, encoder)
        self.body: GraphFusion | DualGraph | Baseline
        if config.architecture == "mcgnn":
            self.body = GraphFusion(config, tables, self.embedding.static_width)
        elif config.architecture == "mdgnn":
            self.body = DualGraph(config, self.embedding.width)
        else:
            self.body = Baseline(config, self.embedding.width)
        self.dropout = nn.Dropout(config.dropout)
        # Scores for B and for I, and for each kind, are added to the tags' own, so rare tags share what others learn.
        tag = torch.arange(len(self.scheme))
        shared = [functional.one_hot(tag % 2 + 2 * (tag == 0), 3), functional.one_hot((tag + 1) // 2)]
        self.sharing: Tensor
        self.register_buffer("sharing", torch.cat([torch.eye(len(tag)), *shared], dim=1), persistent=False)
        self.emit = nn.Linear(self.body.width, self.sharing.shape[1])
        with torch.no_grad():
            self.emit.weight /= 4
            self.emit.bias.zero_()[0] = 4  # most units are outside any term
        self.crf = ConstrainedCrf(len(self.scheme), learned=config.crf)
        self.linker = Linker(self.body.width) if config.links == "learned" else None

    def forward(self, batch: Batch) -> Output:
        with mixed_precision(batch.mask.device, self.mixed_precision):
            embedded = self.embedding(batch)
            states = self.body(embedded, batch).float()
        emissions = self.emit(self.dropout(states)) @ self.sharing.T
        return Output(self.crf.restrict(emissions, batch.zh | batch.en), states, embedded.vectors)

    def loss(self, batch: Batch, chance: random.Random) -> Tensor:
        """Summed over the examples of the batch."""
        output: Output = self(batch)
        tags = padded([self.scheme.tags(one.mentions, len(one.units)) for one in batch.examples], batch.mask.device)
        loss = self.crf.loss(output.emissions, tags, batch.mask)
        if self.linker is None:
            return loss
        problems = [_link_problem(example, chance) for example in batch.examples]
        logits = self.linker(output.states, output.vectors, batch, [extents for extents, _ in problems])
        answers = [(row, *answer) for row, (_, answers) in enumerate(problems) for answer in answers]
        rows, zh, en, linked = torch.tensor(answers, dtype=torch.long, device=logits.device).view(-1, 4).T
        return loss + functional.binary_cross_entropy_with_logits(logits[rows, zh, en], linked.float(), reduction="sum")


def _link_problem(example: Example, chance: random.Random) -> tuple[Extents, list[tuple[int, int, bool]]]:
    """The true spans and near misses of them, and (Chinese index, English index, linked) for each couple to learn.

    A near miss teaches that the two extents must correspond. Two near misses may well translate each other, so that
    couple is not asked about.
    """
    links: dict[Extent, int | None] = {(one.start, one.end): one.align_id for one in example.mentions}
    extents = list(links)
    for start, end in links:
        step = chance.choice((-2, -1, 1, 2) if start < example.separator else (-1, 1))
        start, end = chance.choice(((start + step, end), (start, end + step)))
        if 0 <= start < end <= len(example.units) and not start <= example.separator < end:
            extents.append((start, end))
    zh, en = (sorted({extent for extent in extents if example.side_of(extent[0]) == side}) for side in ("zh", "en"))
    answers = [
        (row, column, links.get(first) is not None and links.get(first) == links.get(second))
        for row, first in enumerate(zh)
        for column, second in enumerate(en)
        if links.get(first) or links.get(second) or (first in links and second in links)
    ]
    return (zh, en), answers
