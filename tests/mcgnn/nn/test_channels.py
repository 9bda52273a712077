"""Each layer against its equations, written out for a case small enough to follow."""

from dataclasses import replace
from math import cos, sin, sqrt
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import torch
from torch.nn.functional import elu, gelu, layer_norm, leaky_relu
from torch.testing import assert_close

from mcgnn.config import Config
from mcgnn.features.batching import SyntaxBatch
from mcgnn.nn.attention import SelfAttention
from mcgnn.nn.cooccurrence import CooccurrenceChannel
from mcgnn.nn.embedding import Embedded, Embedding, sinusoids
from mcgnn.nn.encoder import UnitVectors
from mcgnn.nn.fusion import GraphFusion
from mcgnn.nn.mdgnn import DualGraph
from mcgnn.nn.semantic import SemanticChannel
from mcgnn.nn.sequence import SequenceChannel
from mcgnn.nn.syntax import SyntaxChannel

SMALL = Config(hidden_size=4, heads=2, graph_layers=1, semantic_edges="static", max_relative_position=1)
# Two Chinese units, the separator and one English unit. The cosines are 0.8 (0 and 1), 0.6 (1 and 3) and 0 (0 and 3).
STATIC = torch.tensor([[[2.0, 0.0], [4.0, 3.0], [1.0, 0.0], [0.0, 1.0]]])
X = torch.tensor([[[1.0, 0, 2, -1], [0, 3, 1, 1], [-2, 1, 0, 0], [1, 1, -1, 2]]])
EMBEDDED = Embedded(X, UnitVectors(STATIC, STATIC, STATIC))
CHANNELS = ["semantic", "syntax", "sequence", "cooccurrence"]
TABLES = SimpleNamespace(units=range(4), parser_labels=range(2))


def batch(**parts):
    sides = {"zh": torch.tensor([[1, 1, 0, 0]]).bool(), "en": torch.tensor([[0, 0, 0, 1]]).bool()}
    return SimpleNamespace(mask=torch.ones(1, 4).bool(), unit_ids=torch.tensor([[0, 0, 0, 1]]), **sides, **parts)


@pytest.fixture(autouse=True)
def _seeded_and_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def test_the_embedding_follows_equation_1():
    contextual = X.flip(1)[..., :3]
    encoder = Mock(static_width=2, width=3, return_value=UnitVectors(STATIC, contextual, contextual))
    embedding = Embedding(replace(SMALL, glossary_features=False, word_features=False), TABLES, encoder).eval()
    linear = embedding.fuse[0]
    joined = torch.cat([layer_norm(STATIC, [2]), contextual], dim=-1) @ linear.weight.T + linear.bias
    assert_close(embedding(batch(pieces=None)).x, layer_norm(joined, [4]) + sinusoids(4, 4))


def test_positions_follow_equation_2():
    assert_close(sinusoids(4, 4)[3], torch.tensor([sin(3), cos(3), sin(3 / 100), cos(3 / 100)]))


def test_attention_follows_equation_7():
    attention = SelfAttention(4, heads=2)
    query, key, value = attention.inputs(X[0]).chunk(3, dim=-1)
    heads = [(query[:, own] @ key[:3, own].T / sqrt(2)).softmax(-1) @ value[:3, own] for own in ([0, 1], [2, 3])]
    assert_close(attention(X, torch.tensor([[1, 1, 1, 0]]).bool())[0], attention.output(torch.cat(heads, -1)))


def semantic(**settings):
    channel = SemanticChannel(replace(SMALL, **settings), vocabulary_size=4, static_width=2).eval()
    channel.set_vocabulary(torch.tensor([[0.0, 0.0], [0.0, 1.0], [1.0, 3.0], [1.0, 0.0]]))  # only 1 and 2 are alike
    return channel


@pytest.mark.parametrize(
    ("changes", "edges"),
    [
        ({"inductive": True, "semantic_threshold": 0.61}, {(0, 1), (1, 0)}),
        ({"inductive": True, "semantic_threshold": 0.5}, {(0, 1), (1, 0), (1, 3), (3, 1)}),
        ({"inductive": True, "semantic_threshold": 0.5, "semantic_neighbours": 1}, {(0, 1), (1, 0), (1, 3)}),
        ({"inductive": True, "semantic_threshold": 0.5, "semantic_edges": "across"}, {(1, 3), (3, 1)}),
        ({"semantic_threshold": 0.61}, {(0, 1), (1, 0), (4, 3)}),  # 4 is the training word that unit 3 is like
    ],
)
def test_the_semantic_graph_follows_equations_3_to_5(changes, edges):
    assert set(map(tuple, semantic(**changes).graph(EMBEDDED, batch())[1].T.tolist())) == edges


def test_the_semantic_channel_follows_equation_6():
    channel = semantic(semantic_threshold=0.5)
    x, layer = X[0], channel.layers[0]
    from_training = channel.vocabulary(torch.tensor([1.0, 3.0]))
    means = torch.stack([x[1], (x[0] + x[3]) / 2, torch.zeros(4), (x[1] + from_training) / 2])
    weight = torch.cat([layer.lin_r.weight, layer.lin_l.weight], dim=1)
    h = channel.norms[0](torch.cat([x, means], dim=1) @ weight.T + layer.lin_l.bias).relu()
    assert_close(channel(EMBEDDED, batch()), channel.transformer(h[None], batch().mask))


def syntax(types):
    """The first two units are one word, on which the last word depends."""
    edges = torch.tensor([[2, 0], [0, 2]])[:, : len(types)]
    return batch(syntax=SyntaxBatch(torch.tensor([0, 0, 1, 2]), 3, None, edges, torch.tensor(types, dtype=torch.long)))


def test_the_syntax_channel_follows_equations_8_to_13():
    channel = SyntaxChannel(SMALL, relations=2).eval()
    layer = channel.layers[0]
    words = layer.lin(torch.stack([X[0, :2].mean(0), X[0, 2], X[0, 3]])).view(3, 2, 2)  # W h, by head
    types = layer.lin_edge(channel.types.weight).view(4, 2, 2)

    def attended(i, neighbours):
        scores = [
            leaky_relu((layer.att_dst * words[i] + layer.att_src * words[j] + layer.att_edge * kind).sum(-1)[0], 0.2)
            for j, kind in neighbours
        ]
        alphas = torch.stack(scores).softmax(0)
        return elu(sum(alpha[:, None] * words[j] for alpha, (j, _) in zip(alphas, neighbours, strict=True))).flatten()

    first, last = attended(0, [(0, 0), (2, types[2])]), attended(2, [(2, 0), (0, types[3])])
    assert_close(channel(EMBEDDED, syntax([2, 3]))[0], torch.stack([first, first, attended(1, [(1, 0)]), last]))
    assert not torch.allclose(channel(EMBEDDED, syntax([2, 3])), channel(EMBEDDED, syntax([0, 1])))
    assert_close(channel(EMBEDDED, syntax([]))[0, 3], attended(2, [(2, 0)]))


def test_the_sequence_channel_follows_equations_14_to_17():
    channel = SequenceChannel(SMALL).eval()
    forward, backward = channel.lstm.directions
    h = torch.cat([forward(X)[0], backward(X.flip(1))[0].flip(1)], dim=-1)
    counts = torch.tensor([[3.0, 1, 0], [2, 1, 1], [1, 1, 2], [0, 1, 3]])  # of i - j ≤ -1, = 0 and ≥ 1
    assert_close(channel(EMBEDDED, batch()), h + counts @ channel.positions / 4)


@pytest.mark.parametrize("weight", [0.5, 0])
def test_the_cooccurrence_channel_follows_equations_21_and_22(weight):
    channel = CooccurrenceChannel(replace(SMALL, graph_layers=2), 4).eval()
    count = 4 if weight else 0
    edges = batch(
        cooccurrence_edges=torch.tensor([[0, 1, 1, 3], [1, 0, 3, 1]])[:, :count],
        cooccurrence_weights=weight * torch.tensor([1.0, 1, 2, 2])[:count],
    )
    adjacency = torch.eye(4) + weight * torch.tensor([[0.0, 1, 0, 0], [1, 0, 0, 2], [0, 0, 0, 0], [0, 2, 0, 0]])
    scale = torch.diag(adjacency.sum(1) ** -0.5)
    h = X[0]
    for layer in channel.convolution.layers:
        h = (scale @ adjacency @ scale @ h @ layer.lin.weight.T).relu()
    assert h.any()
    assert_close(channel(EMBEDDED, edges)[0], h)


def with_both_graphs():
    """The dependencies of `syntax`, and the first two units co-occur."""
    edges = {"cooccurrence_edges": torch.tensor([[0, 1], [1, 0]]), "cooccurrence_weights": torch.tensor([3.0, 3.0])}
    return batch(syntax=syntax([2, 3]).syntax, **edges)


@pytest.mark.parametrize("off", [[], ["syntax"], CHANNELS])
def test_fusion_adds_a_mix_of_its_input_and_the_channels_to_that_input(off):
    fusion = GraphFusion(replace(SMALL, **dict.fromkeys(off, False)), TABLES, static_width=2).eval()
    graphs, linear = with_both_graphs(), fusion.mix[0]
    views = [X, *(fusion.channels[name](EMBEDDED, graphs) for name in CHANNELS if name not in off)]
    mixed = sum(view @ part.T for view, part in zip(views, linear.weight.split(4, dim=1), strict=True)) + linear.bias
    assert_close(fusion(EMBEDDED, graphs), layer_norm(X + gelu(mixed), [4]))


def test_mdgnn_attends_over_its_bilstm_and_its_two_graph_convolutions():
    dual = DualGraph(SMALL, inputs=4).eval()
    forward, backward = dual.lstm.directions
    recurrent = torch.cat([forward(X)[0], backward(X.flip(1))[0].flip(1)], dim=-1)[0]
    # Each row holds what a unit takes from every unit: D^-½ (A + I) D^-½, for dependencies over the means of words.
    by_cooccurrence = torch.tensor([[1.0, 3, 0, 0], [3, 1, 0, 0], [0, 0, 4, 0], [0, 0, 0, 4]]) / 4
    by_dependency = torch.tensor([[1.0, 1, 0, 2], [1, 1, 0, 2], [0, 0, 4, 0], [1, 1, 0, 2]]) / 4
    convolved = [
        (shares @ X[0] @ convolution.layers[0].lin.weight.T).relu()
        for shares, convolution in [(by_cooccurrence, dual.cooccurrence.convolution), (by_dependency, dual.syntax)]
    ]
    assert all(view.any() for view in convolved)
    r = (torch.cat([recurrent, *convolved], dim=-1) @ dual.mix.weight.T + dual.mix.bias)[None]
    attended = dual.attention(layer_norm(r, [4]), batch().mask)
    assert_close(dual(EMBEDDED, with_both_graphs()), layer_norm(r + attended, [4]))
