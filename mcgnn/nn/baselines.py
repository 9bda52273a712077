"""What the MCGNN paper's baselines put between the embedding and the labels (section 5.3)."""

from torch import Tensor, nn

from mcgnn.config import Config
from mcgnn.features.batching import Batch
from mcgnn.nn.attention import TransformerLayer
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.recurrent import Recurrent


class Baseline(nn.Module):
    """Recurrent layers, Transformer layers or, for a plain head, nothing. [B, T, inputs] to [B, T, width]."""

    def __init__(self, config: Config, inputs: int) -> None:
        super().__init__()
        self.width = inputs if config.architecture == "plain" else config.hidden_size
        self.project = nn.Linear(inputs, self.width) if config.architecture == "transformer" else nn.Identity()
        self.layers = nn.ModuleList()
        for depth in range(config.layers):
            if config.architecture == "transformer":
                self.layers.append(TransformerLayer(self.width, config.heads, config.dropout))
            elif config.architecture != "plain":
                width = self.width if depth else inputs
                self.layers.append(Recurrent(config.architecture, width, self.width, config.bidirectional))

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        h: Tensor = self.project(embedded.x)
        for layer in self.layers:
            h = layer(h, batch.mask)
        return h
