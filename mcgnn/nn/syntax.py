"""The syntax channel (section 4.3.2): graph attention over typed dependencies."""

from torch import Tensor, nn
from torch.nn import functional

from mcgnn.config import Config
from mcgnn.features.batching import Batch, SyntaxBatch
from mcgnn.nn.embedding import Embedded
from mcgnn.nn.graph import Attention, means

_TYPE_WIDTH = 16


class SyntaxChannel(nn.Module):
    """h(i) = ‖ over heads of ELU(Σ α(i, j) W h(j)), where α = softmax of LeakyReLU(a [W h(i) ‖ W h(j) ‖ U T(i, j)]).

    Equations 8-13. The nodes are the parser's words, each the mean of its units. [B, T, hidden] in and out.
    """

    def __init__(self, config: Config, relations: int) -> None:
        super().__init__()
        width = config.hidden_size
        self.types = nn.Embedding(2 * relations, _TYPE_WIDTH)
        self.layers = nn.ModuleList(Attention(width, config.heads, _TYPE_WIDTH) for _ in range(config.graph_layers))
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, embedded: Embedded, batch: Batch) -> Tensor:
        assert batch.syntax
        h = word_means(embedded.x, batch.syntax)
        types = self.types(batch.syntax.types)
        for layer in self.layers:
            h = self.dropout(functional.elu(layer(h, batch.syntax.edges, types)))
        return h.index_select(0, batch.syntax.words).view_as(embedded.x)


def word_means(x: Tensor, syntax: SyntaxBatch) -> Tensor:
    """[B, T, width] to [words, width]."""
    return means(x.flatten(0, 1), syntax.words, syntax.word_count)
