import os
import subprocess
import sys

import pytest
import torch

from mcgnn import artifact
from mcgnn.core.metrics import score
from mcgnn.core.pairs import Pair
from mcgnn.downloads import parser_path
from mcgnn.features.batching import collate
from mcgnn.inference import Predictor
from mcgnn.nn.bert import Bert, Layer
from mcgnn.nn.quantized import Int8Layers
from mcgnn.training import train

DESCRIPTION = {
    "model_type": "bert",
    "hidden_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 256,
    "max_position_embeddings": 64,
    "type_vocab_size": 1,
    "layer_norm_eps": 1e-12,
    "hidden_dropout_prob": 0.1,
}


def random_bert():
    torch.manual_seed(0)
    bert = Bert(DESCRIPTION).eval().requires_grad_(False)
    for name, weight in bert.named_parameters():
        if "LayerNorm" not in name:
            weight.normal_(std=0.1)
    return bert


def error_of(bert):
    """Of the states in int8, as a share of how much they differ from piece to piece."""
    x = bert.embeddings(torch.randn(20, 128), torch.zeros(20).long())
    found = Int8Layers(bert, torch.randn(48, 128), [0, 2]).submit(x).result()
    assert torch.equal(found[0], x)
    exact = bert.above(0, x, torch.ones(1, 20).bool())[-1]
    return (found[2] - exact).norm() / (exact - exact.mean(0)).norm()


def test_int8_is_close_to_float32():
    assert 0 < error_of(random_bert()) < 0.06


def test_the_largest_weights_overflow_nothing():
    bert = random_bert()
    for weight in bert.layers[1].parameters():
        weight.copy_(weight.sign() * 0.1)
    assert error_of(bert) < 0.06


def test_an_outlying_dimension_does_not_drown_the_others():
    bert = random_bert()
    bert.embeddings.LayerNorm.bias[0] = 100
    for linear in bert.layers[0].attention.self.values():
        linear.weight[:, 0] /= 100
    bert.layers[0].attention.output.dense.bias[0] = -100
    assert error_of(bert) < 0.06


@torch.no_grad()
def test_a_quantized_model_predicts_nearly_the_same_and_ignores_its_batch(model_folder, pairs):
    model = artifact.load(model_folder)
    texts = [Pair(pair.zh, pair.en) for pair in pairs[:30]]
    exact = [prediction.pair for prediction in model.predict(texts)]
    encoder = model.network.embedding.encoder
    encoder.int8 = True
    rounded = [prediction.pair for prediction in model.predict(texts * 2)]
    assert rounded[:30] != exact
    assert score(exact * 2, rounded).overall.f1 > 0.97

    examples = sorted((example for (example,) in model.prepare(texts)), key=lambda example: example.size)
    alone, among = (collate(own, model.labels, model.device) for own in (examples[:1], examples))
    first = encoder(alone.pieces, alone.mask.shape).contextual[0]
    with encoder.reading_ahead(example.pieces for example in examples):
        assert torch.equal(first, encoder(among.pieces, among.mask.shape).contextual[0, : len(first)])


@pytest.mark.parametrize(
    ("changes", "in_torch"),
    [({"frozen_share": 0.5}, [1]), ({"frozen_share": 1.0}, []), ({"frozen_embeddings": False}, [0, 1])],
)
def test_training_runs_in_torch_only_the_layers_that_gradients_reach(untrained, pairs, monkeypatch, changes, in_torch):
    model = untrained(**{"mixed_precision": True, "frozen_share": 0.5} | changes)
    encoder, ran, forward = model.network.embedding.encoder.train(), [], Layer.forward
    monkeypatch.setattr(Layer, "forward", lambda layer, *given: ran.append(layer) or forward(layer, *given))
    batch = collate([example for (example,) in model.prepare(pairs[:3])], model.labels, model.device)
    vectors = encoder(batch.pieces, batch.mask.shape, 0.1)
    assert ran == [encoder.transformer.layers[at] for at in in_torch]
    assert vectors.contextual.requires_grad == bool(in_torch)


@torch.no_grad()
def test_int8_follows_the_weights_as_they_learn(untrained, pairs):
    model = untrained(mixed_precision=True)
    encoder = model.network.embedding.encoder.eval()
    batch = collate(model.prepare(pairs[:1])[0], model.labels, model.device)
    before = encoder(batch.pieces, batch.mask.shape).contextual
    for weight in encoder.transformer.layers[1].parameters():
        weight += 0.1 * torch.randn_like(weight)
    after = encoder(batch.pieces, batch.mask.shape).contextual
    encoder.int8 = False
    assert 0 < (after - encoder(batch.pieces, batch.mask.shape).contextual).norm() < (after - before).norm() / 10


@pytest.mark.parametrize(("links", "rounds"), [("learned", True), ("order", False), ("composite", False)])
def test_a_model_that_links_by_order_predicts_in_float32(tiny, pairs, tmp_path, links, rounds):
    train(pairs[:8], pairs[:2], tmp_path, config=tiny(epochs=1, links=links, mixed_precision=True))
    usual, exact = (list(Predictor.load(tmp_path, full_precision=full).predict(pairs[:4])) for full in (False, True))
    assert (usual != exact) == rounds


def test_predicting_imports_no_slow_library_and_leaves_no_files_or_telemetry(model_folder, tmp_path):
    program = f"""
import pathlib, sys
from mcgnn.inference import Predictor
Predictor.load(pathlib.Path({str(model_folder)!r}))
from mcgnn.nn.quantized import Int8Layers, torch
from mcgnn.nn.bert import Bert
Int8Layers(Bert({DESCRIPTION}), torch.ones(4, 128), [1])
assert not {{"transformers", "torch_geometric", "torch._dynamo"}} & sys.modules.keys()
"""
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], str(tmp_path))
    given = os.environ | places | {"MCGNN_PARSERS": str(parser_path("zh").parents[1]), "ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", program], env=given, check=True)
    assert not list(tmp_path.iterdir())  # with telemetry on, ONNX Runtime keeps a device id and a queue there
