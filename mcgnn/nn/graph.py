"""Three graph layers. Nodes are rows, and `edges` is [2, edges], each source above its target.

They compute what PyTorch Geometric's layers do, with which a network trains (`mcgnn.nn.geometric`), from weights of
the same names. That library takes longer to import than torch, which a prediction should not have to wait for.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


def sums(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """[n, ...] to [count, ...]."""
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, groups, values)


def means(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """[n, width] to [count, width]. An empty group's mean is 0."""
    return sums(values, groups, count) / torch.bincount(groups, minlength=count).clamp(min=1)[:, None]


class Sage(nn.Module):
    """h(i) = W mean of s(j) over the sources j of i + b + V h(i) (Hamilton et al. 2017)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lin_l = nn.Linear(width, width)
        self.lin_r = nn.Linear(width, width, bias=False)

    def forward(self, nodes: tuple[Tensor, Tensor], edges: Tensor) -> Tensor:
        sources, h = nodes
        result: Tensor = self.lin_l(means(sources.index_select(0, edges[0]), edges[1], len(h))) + self.lin_r(h)
        return result


class Convolution(nn.Module):
    """H = D^-½ (A + I) D^-½ H W (Kipf and Welling 2017). No edge may lead from a node to itself."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.lin = _glorot(inputs, outputs)

    def forward(self, h: Tensor, edges: Tensor, weights: Tensor | None = None) -> Tensor:
        sources, targets = edges[0], edges[1]
        weights = torch.ones(len(sources), device=h.device) if weights is None else weights
        scales = (sums(weights, targets, len(h)) + 1).rsqrt()[:, None]
        h = self.lin(h) * scales
        result: Tensor = h.index_add(0, targets, h.index_select(0, sources) * weights[:, None]) * scales
        return result


class Attention(nn.Module):
    """h(i) = ‖ over heads of Σ α(i, j) W h(j) + b, where α = softmax of LeakyReLU(a [W h(j) ‖ W h(i) ‖ U e(i, j)]).

    Veličković et al. 2018. Each node also attends to itself, with e = 0; no given edge may do that.
    """

    def __init__(self, width: int, heads: int, edge_width: int) -> None:
        super().__init__()
        self.lin, self.lin_edge = _glorot(width, width), _glorot(edge_width, width)
        self.att_src, self.att_dst, self.att_edge = (
            nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, width // heads))[None]) for _ in range(3)
        )
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, h: Tensor, edges: Tensor, features: Tensor) -> Tensor:
        count, heads = len(h), self.att_src.shape[1:]
        sources, targets = torch.cat([edges, torch.arange(count, device=h.device).expand(2, -1)], dim=1)
        h = self.lin(h).unflatten(1, heads)
        scores = functional.leaky_relu(
            (h * self.att_src).sum(-1).index_select(0, sources)
            + (h * self.att_dst).sum(-1).index_select(0, targets)
            + functional.pad((self.lin_edge(features).unflatten(1, heads) * self.att_edge).sum(-1), (0, 0, 0, count)),
            0.2,
        )
        largest = scores.new_zeros(count, heads[0]).scatter_reduce_(
            0, targets[:, None].expand_as(scores), scores.detach(), "amax", include_self=False
        )
        shares = (scores - largest.index_select(0, targets)).exp()[..., None]
        attended = sums(shares * h.index_select(0, sources), targets, count) / sums(shares, targets, count)
        return attended.flatten(1) + self.bias


def _glorot(inputs: int, outputs: int) -> nn.Linear:
    linear = nn.Linear(inputs, outputs, bias=False)
    nn.init.xavier_uniform_(linear.weight)
    return linear
