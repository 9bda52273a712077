"""The sequence channel (section 4.3.3): a BiLSTM plus relative positions."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.recurrent import Recurrent


class SequenceChannel(nn.Module):
    """O(i) = Dropout(BiLSTM(X)(i) + mean over j of RelPosEmb(i - j)) (equations 14-17). [B, T, hidden] in and out.

    Distances are clipped to ±`max_relative_position`; row 0 of the table is the most negative.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.reach = config.max_relative_position
        self.lstm = Recurrent("lstm", config.hidden_size, config.hidden_size)
        self.positions = nn.Parameter(torch.randn(2 * self.reach + 1, config.hidden_size) * 0.02)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        places = torch.arange(batch.mask.shape[1], device=batch.mask.device)
        distances = (places[:, None] - places).clamp(-self.reach, self.reach) + self.reach
        weights = batch.mask / batch.mask.sum(1, keepdim=True)
        shares = torch.einsum("bj,ijd->bid", weights, functional.one_hot(distances, len(self.positions)).float())
        result: Tensor = self.dropout(self.lstm(embedded.x, batch.mask) + shares @ self.positions)
        return result
