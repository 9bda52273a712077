"""A whole tagger: embedding, the architecture's own layers, emissions, CRF and linker."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from mcgnn.config import Config
from mcgnn.devices import mixed_precision
from mcgnn.features.batching import Batch
from mcgnn.features.examples import Tables
from mcgnn.nn.baselines import Baseline
from mcgnn.nn.crf import ConstrainedCrf
from mcgnn.nn.embedding import Embedding
from mcgnn.nn.encoder import Encoder, UnitVectors
from mcgnn.nn.fusion import GraphFusion
from mcgnn.nn.linker import Linker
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
