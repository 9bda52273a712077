import random

import pytest
import torch
from torch.testing import assert_close

from mcgnn.config import PRESETS
from mcgnn.core.pairs import Pair
from mcgnn.features.batching import collate
from mcgnn.training.loss import loss_of

CHANNELS = ["semantic", "syntax", "sequence", "cooccurrence"]


def batch_of(model, pairs):
    return collate([example for own in model.prepare(pairs) for example in own], model.labels, model.device)


@pytest.mark.parametrize("name", sorted(PRESETS.keys() - {"dictionary"}))
@torch.no_grad()
def test_padding_and_batch_neighbours_change_no_result(untrained, pairs, name):
    model = untrained(name, graph_layers=2, semantic_threshold=0.3)
    model.network.eval()
    short = min(pairs[:40], key=lambda pair: len(pair.zh))
    alone, among = batch_of(model, [short]), batch_of(model, [pairs[0], Pair("", "Tone"), short, pairs[1]])
    first, second = model.network(alone), model.network(among)
    length = alone.mask.shape[1]
    assert length < among.mask.shape[1]
    assert_close(first.emissions[0], second.emissions[2, :length], atol=1e-4, rtol=1e-4)
    if linker := model.network.linker:
        spans = ([(0, 2), (3, 4)], [(length - 3, length - 1)])
        links = linker(first.states, first.vectors, alone, [spans])
        others = linker(
            second.states, second.vectors, among, [([(0, 1)] * 4, [(60, 61)] * 3), ([], []), spans, ([], [])]
        )
        assert_close(links[0, :2, :1], others[2, :2, :1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("name", ["cpu", "paper", "mdgnn"])
def test_every_trainable_weight_gets_a_gradient(untrained, pairs, name):
    model = untrained(name, semantic_threshold=0.2)
    loss_of(model.network.train(), batch_of(model, pairs[:8]), random.Random(0)).backward()
    weights = model.network.named_parameters()
    assert [name for name, own in weights if own.requires_grad and (own.grad is None or not own.grad.any())] == []


@pytest.mark.parametrize("off", CHANNELS)
def test_each_channel_can_be_switched_off(untrained, pairs, off):
    model = untrained("paper", **{off: False})
    assert list(model.network.body.channels) == [channel for channel in CHANNELS if channel != off]
    assert loss_of(model.network, batch_of(model, pairs[:2]), random.Random(0)).isfinite()


def test_mdgnn_has_its_papers_sizes_and_takes_window_and_depth_as_options(untrained, pairs):
    model = untrained("mdgnn", hidden_size=300, heads=6, graph_layers=3, cooccurrence_window=2)
    body = model.network.body
    assert [direction.hidden_size for direction in body.lstm.directions] == [100, 100]
    assert len(body.syntax.layers) == len(body.cooccurrence.convolution.layers) == 3
    sources, targets = batch_of(model, pairs[:1]).cooccurrence_edges
    assert (sources - targets).abs().max() == 2


def test_word_vectors_start_the_embedding_off(untrained, tmp_path):
    (tmp_path / "glove.txt").write_text("音 0.5 0.25\n", encoding="utf-8")
    model = untrained("mdgnn", vectors=str(tmp_path / "glove.txt"), embedding_size=2)
    assert model.network.embedding.table.weight[model.featurizer.tables.units.ids("音")].tolist() == [[0.5, 0.25]]
