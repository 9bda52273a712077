"""The semantic channel (section 4.3.1): GraphSAGE over a similarity graph, then a Transformer layer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.features.graphs import UNKNOWN
from mcgnn.nn.attention import TransformerLayer
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.graph import Sage


class SemanticChannel(nn.Module):
    """h(i) = ReLU(BatchNorm(W [h(i) ‖ mean of h(j) over N(i)])) in each layer (equation 6). [B, T, hidden] in and out.

    N(i) holds the most similar units of the same pair and, unless the model is inductive, of the training vocabulary.
    Vocabulary nodes only send, so one pair never reaches another through them.
    """

    vocabulary_vectors: Tensor
    vocabulary_neighbours: Tensor

    def __init__(self, config: Config, vocabulary_size: int, static_width: int) -> None:
        super().__init__()
        self.config = config
        width, count = config.hidden_size, 1 if config.inductive else vocabulary_size
        self.register_buffer("vocabulary_vectors", torch.zeros(count, static_width))
        self.register_buffer("vocabulary_neighbours", torch.full((count, config.semantic_neighbours), UNKNOWN))
        self.vocabulary = nn.Sequential(nn.LayerNorm(static_width), nn.Linear(static_width, width))
        self.layers = nn.ModuleList(Sage(width) for _ in range(config.graph_layers))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(config.graph_layers))
        self.transformer = TransformerLayer(width, config.heads, config.dropout)
        self.dropout = nn.Dropout(config.dropout)

    @torch.no_grad()
    def set_vocabulary(self, vectors: Tensor) -> None:
        """Build the graph of the training vocabulary from its static vectors, [vocabulary size, width]."""
        if self.config.inductive:
            return
        self.vocabulary_vectors.copy_(vectors)
        directions = functional.normalize(vectors, dim=-1)
        everything = torch.arange(len(vectors))
        for rows in torch.split(everything[1:], 1024):
            allowed = (rows[:, None] != everything) & (everything != UNKNOWN)
            nearest, found = self._nearest(directions[rows] @ directions.T, allowed)
            self.vocabulary_neighbours[rows, : nearest.shape[1]] = nearest.where(found, UNKNOWN)

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        real = batch.mask.flatten().nonzero()[:, 0]
        h = embedded.x.flatten(0, 1)
        outside, edges = self.graph(embedded, batch)
        senders = self.vocabulary(self.vocabulary_vectors[outside])
        for layer, norm in zip(self.layers, self.norms, strict=True):
            values = layer((torch.cat([h, senders]), h), edges).index_select(0, real).float()
            h = h.new_zeros(h.shape).index_copy(0, real, self.dropout(norm(values).relu()).to(h.dtype))
        result: Tensor = self.transformer(h.view_as(embedded.x), batch.mask)
        return result

    @torch.no_grad()
    def graph(self, embedded: Embedded, batch: Batch) -> tuple[Tensor, Tensor]:
        """The vocabulary nodes in use, which are numbered on from the batch's own, and the edges [2, edges]."""
        width = batch.mask.shape[1]
        if self.config.semantic_edges == "across":
            keys, allowed = embedded.vectors.aligning, batch.zh[:, :, None] & batch.en[:, None, :]
            allowed = allowed | allowed.mT
        else:
            keys, units = embedded.vectors.static, batch.zh | batch.en
            allowed = units[:, :, None] & units[:, None, :] & ~torch.eye(width, dtype=torch.bool, device=units.device)
        keys = functional.normalize(keys, dim=-1)
        nearest, found = self._nearest(keys @ keys.mT, allowed)
        rows, targets, _ = found.nonzero(as_tuple=True)
        within = torch.stack([nearest[found], targets]) + rows * width

        ids = batch.unit_ids.flatten()
        known = self.vocabulary_neighbours[torch.zeros_like(ids) if self.config.inductive else ids]
        outside, numbers = torch.unique(known[known != UNKNOWN], return_inverse=True)
        return outside, torch.cat([within, torch.stack([len(ids) + numbers, (known != UNKNOWN).nonzero()[:, 0]])], 1)

    def _nearest(self, similarity: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's most similar columns, and which of them pass the threshold (equations 3-5)."""
        count = min(self.config.semantic_neighbours, similarity.shape[-1])
        # A stable sort, as repeated units tie, and padding must not change which of them is taken.
        values, nearest = similarity.float().masked_fill(~allowed, -1).sort(descending=True, stable=True)
        return nearest[..., :count], values[..., :count] > self.config.semantic_threshold
