"""Recurrent layers that padding cannot reach."""

import torch
from torch import Tensor, nn

_CELLS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}


class Recurrent(nn.Module):
    """[B, T, inputs] to [B, T, outputs], half of the outputs from each direction if there are two.

    The backward direction reads each row reversed within its own length. A packed sequence would give the same
    result, but has no fused kernel on the CPU.
    """

    def __init__(self, cell: str, inputs: int, outputs: int, bidirectional: bool = True) -> None:
        super().__init__()
        count = 1 + bidirectional
        self.directions = nn.ModuleList(_CELLS[cell](inputs, outputs // count, batch_first=True) for _ in range(count))

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.directions[0](x)[0]
        if len(self.directions) == 1:
            return states
        places = torch.arange(mask.shape[1], device=x.device)
        starts = torch.arange(len(mask), device=x.device)[:, None] * mask.shape[1]
        order = (starts + torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)).flatten()

        def flipped(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(values.shape)

        return torch.cat([states, flipped(self.directions[1](flipped(x))[0])], dim=-1)
