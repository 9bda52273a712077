"""M-DGNN: a BiLSTM and two graph convolutions, fused by multi-head self-attention."""

import torch
from torch import Tensor, nn

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.nn.attention import SelfAttention
from mcgnn.nn.cooccurrence import CooccurrenceChannel, GraphConvolution
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.recurrent import Recurrent
from mcgnn.nn.syntax import word_means


class DualGraph(nn.Module):
    """LayerNorm(R + Attention(LayerNorm(R))), where R = W [BiLSTM(X) ‖ GCN(co-occurrence) ‖ GCN(dependencies)].

    [B, T, inputs] to [B, T, hidden]. Each direction of the BiLSTM has a third of `hidden_size`: 100 of the paper's 300.
    """

    def __init__(self, config: Config, inputs: int) -> None:
        super().__init__()
        self.width = config.hidden_size
        recurrent = 2 * (self.width // 3)
        self.lstm = Recurrent("lstm", inputs, recurrent) if config.sequence else None
        self.cooccurrence = CooccurrenceChannel(config, inputs) if config.cooccurrence else None
        self.syntax = GraphConvolution(config, inputs) if config.syntax else None
        joined = config.sequence * recurrent + (config.cooccurrence + config.syntax) * self.width
        self.mix = nn.Linear(joined or inputs, self.width)
        self.attention = SelfAttention(self.width, config.heads)
        self.norms = nn.ModuleList([nn.LayerNorm(self.width), nn.LayerNorm(self.width)])

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        views = []
        if self.lstm:
            views.append(self.lstm(embedded.x, batch.mask))
        if self.cooccurrence:
            views.append(self.cooccurrence(embedded, batch))
        if self.syntax and batch.syntax:
            words = self.syntax(word_means(embedded.x, batch.syntax), batch.syntax.edges)
            views.append(words.index_select(0, batch.syntax.words).view(*batch.mask.shape, -1))
        mixed = self.mix(torch.cat(views or [embedded.x], dim=-1))
        fused: Tensor = self.norms[1](mixed + self.attention(self.norms[0](mixed), batch.mask))
        return fused
