"""The co-occurrence channel (section 4.3.4): graph convolution over weighted edges."""

from torch import Tensor, nn

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.graph import Convolution


class GraphConvolution(nn.Module):
    """H = ReLU(D^-½ (A + I) D^-½ H W) in each layer (equations 21 and 22). [nodes, inputs] to [nodes, hidden]."""

    def __init__(self, config: Config, inputs: int) -> None:
        super().__init__()
        widths = [inputs] + [config.hidden_size] * (config.graph_layers - 1)
        self.layers = nn.ModuleList(Convolution(width, config.hidden_size) for width in widths)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, h: Tensor, edges: Tensor, weights: Tensor | None = None) -> Tensor:
        for layer in self.layers:
            h = self.dropout(layer(h, edges, weights).relu())
        return h


class CooccurrenceChannel(nn.Module):
    """[B, T, inputs] to [B, T, hidden]. `mcgnn.features.graphs` weighs the edges."""

    def __init__(self, config: Config, inputs: int) -> None:
        super().__init__()
        self.convolution = GraphConvolution(config, inputs)

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        h: Tensor = self.convolution(embedded.x.flatten(0, 1), batch.cooccurrence_edges, batch.cooccurrence_weights)
        return h.view(*batch.mask.shape, -1)
