"""The embedding layer (section 4.2)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.features.examples import Tables
from mcgnn.features.graphs import UNKNOWN
from mcgnn.features.lexicon import feature_count
from mcgnn.nn.encoder import Encoder, UnitVectors


class Embedded(NamedTuple):
    x: Tensor  # [B, T, width]
    vectors: UnitVectors


class Embedding(nn.Module):
    """MCGNN: X = W [static ‖ contextual] + P (equation 1). The other networks read one kind of vector as it is.

    The glossary's and the parser's features, where they are switched on, are projected and added.
    """

    def __init__(self, config: Config, tables: Tables, encoder: Encoder | None) -> None:
        super().__init__()
        self.encoder = encoder
        self.table = None if encoder else nn.Embedding(len(tables.units), config.embedding_size)
        self.static_width = encoder.static_width if encoder else config.embedding_size
        self.width = encoder.width if encoder else config.embedding_size
        self.fuse = None
        if config.architecture == "mcgnn":
            self.static_norm = nn.LayerNorm(self.static_width, elementwise_affine=False)
            self.fuse = nn.Sequential(
                nn.Linear(self.static_width + self.width, config.hidden_size), nn.LayerNorm(config.hidden_size)
            )
            self.width = config.hidden_size
        self.glossary = self.marks = None
        if config.glossary_features:
            self.glossary = nn.Linear(feature_count(tables.scheme.categories), self.width, bias=False)
            nn.init.normal_(self.glossary.weight, std=0.3)
        if config.word_features:
            sizes = (4, len(tables.parser_labels), len(tables.parser_labels))
            self.marks = nn.ModuleList(
                nn.Embedding(size, self.width, _weight=torch.randn(size, self.width) / 4) for size in sizes
            )
        self.unit_dropout = config.unit_dropout
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, batch: Batch) -> Embedded:
        vectors = self._vectors(batch)
        x = vectors.contextual
        if self.fuse:
            x = self.fuse(torch.cat([self.static_norm(vectors.static), x], dim=-1))
            x = x + sinusoids(x.shape[1], self.width).to(x.device)
        if self.glossary:
            x = x + self.glossary(batch.glossary)
        if self.marks and batch.syntax:
            for table, ids in zip(self.marks, batch.syntax.marks.unbind(-1), strict=True):
                x = x + table(ids)
        return Embedded(self.dropout(x), vectors)

    def _vectors(self, batch: Batch) -> UnitVectors:
        if self.encoder:
            vectors: UnitVectors = self.encoder(batch.pieces, batch.mask.shape, self.unit_dropout)
            return vectors
        assert self.table
        ids = batch.unit_ids
        if self.training:  # or the vector for unknown units would never be trained
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.unit_dropout, UNKNOWN)
        static = self.table(ids)
        return UnitVectors(static, static, static)


def sinusoids(length: int, width: int) -> Tensor:
    """[length, width]: P(i, 2k) = sin(i / 10000^(2k/d)) and P(i, 2k+1) = cos(i / 10000^(2k/d)) (equation 2)."""
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)
