"""PyTorch Geometric's layers, with which a network trains. A loaded model predicts with those of `mcgnn.nn.graph`."""

from typing import Any

from torch import nn
from torch_geometric.nn import GATConv, GCNConv, SAGEConv

from mcgnn.nn.graph import Attention, Convolution, Sage


def use_geometric(network: nn.Module) -> None:
    """Put the library's layer, with the same weights, in the place of each graph layer."""
    for parent in list(network.modules()):
        for name, ours in parent.named_children():
            if theirs := _counterpart(ours):
                theirs.load_state_dict(ours.state_dict())
                parent.add_module(name, theirs)


def _counterpart(layer: nn.Module) -> Any:
    match layer:
        case Sage():
            return _plain(SAGEConv)(layer.lin_l.in_features, layer.lin_l.out_features)
        case Convolution():
            return _plain(GCNConv)(layer.lin.in_features, layer.lin.out_features, bias=False)
        case Attention():
            _, heads, width = layer.att_src.shape
            return _plain(GATConv)(heads * width, width, heads, edge_dim=layer.lin_edge.in_features, fill_value=0.0)
    return None


def _plain(kind: Any) -> Any:
    """Unless a class has these methods of its own, the library writes them to the temporary folder, for good."""

    class Plain(kind):  # type: ignore[misc]
        def propagate(self, *arguments: Any, **named: Any) -> Any:
            return super().propagate(*arguments, **named)

        def edge_updater(self, *arguments: Any, **named: Any) -> Any:
            return super().edge_updater(*arguments, **named)

    return Plain
