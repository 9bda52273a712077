"""MCGNN's graph fusion layer (section 4.3)."""

import torch
from torch import Tensor, nn

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.features.examples import Tables
from mcgnn.nn.cooccurrence import CooccurrenceChannel
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.semantic import SemanticChannel
from mcgnn.nn.sequence import SequenceChannel
from mcgnn.nn.syntax import SyntaxChannel


class GraphFusion(nn.Module):
    """LayerNorm(X + GELU(W [X ‖ each channel that is switched on])). [B, T, hidden] in and out."""

    def __init__(self, config: Config, tables: Tables, static_width: int) -> None:
        super().__init__()
        self.width = config.hidden_size
        self.channels = nn.ModuleDict()
        if config.semantic:
            self.channels["semantic"] = SemanticChannel(config, len(tables.units), static_width)
        if config.syntax:
            self.channels["syntax"] = SyntaxChannel(config, len(tables.parser_labels))
        if config.sequence:
            self.channels["sequence"] = SequenceChannel(config)
        if config.cooccurrence:
            self.channels["cooccurrence"] = CooccurrenceChannel(config, self.width)
        self.mix = nn.Sequential(nn.Linear((1 + len(self.channels)) * self.width, self.width), nn.GELU())
        self.norm = nn.LayerNorm(self.width)

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        views = [embedded.x, *(channel(embedded, batch) for channel in self.channels.values())]
        fused: Tensor = self.norm(embedded.x + self.mix(torch.cat(views, dim=-1)))
        return fused
