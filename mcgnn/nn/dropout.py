"""Dropout that is cheap on a CPU, where drawing a random number for every value takes a tenth of a training step."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Dropout(nn.Module):
    """Cuts each random 64-bit number into eight, so the rate is rounded to a multiple of 1/256."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = min(round(rate * 256), 255)

    def forward(self, x: Tensor) -> Tensor:
        if x.is_cuda or not (self.training and self.dropped):
            return functional.dropout(x, self.dropped / 256, self.training)
        bits = torch.empty(x.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.uint8)
        kept = bits[: x.numel()].view(x.shape).ge_(self.dropped)
        return x * kept.to(x.dtype).mul_(256 / (256 - self.dropped))
