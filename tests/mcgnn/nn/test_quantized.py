import pytest
import torch

from mcgnn import artifact
from mcgnn.core.metrics import score
from mcgnn.core.pairs import Pair
from mcgnn.features.batching import collate
from mcgnn.nn.quantized import Int8Linear, has_int8, quantize

pytestmark = pytest.mark.skipif(not has_int8(), reason="needs an x86 processor with AVX2")


@torch.no_grad()
def test_int8_is_close_to_float32_for_rows_of_any_size():
    torch.manual_seed(0)
    linear = torch.nn.Linear(256, 64)
    x = torch.randn(2, 3, 256) * torch.tensor([0.0, 1, 1000])[:, None]
    exact = linear(x)
    assert ((Int8Linear(linear)(x) - exact).norm(dim=-1) / exact.norm(dim=-1)).max() < 0.02


@torch.no_grad()
def test_a_quantized_model_predicts_nearly_the_same_and_ignores_its_batch(model_folder, pairs):
    model = artifact.load(model_folder)
    texts = [Pair(pair.zh, pair.en) for pair in pairs[:30]]
    exact = [prediction.pair for prediction in model.predict(texts)]
    encoder = model.network.embedding.encoder
    quantize(encoder)
    rounded = [prediction.pair for prediction in model.predict(texts)]
    assert rounded != exact
    assert score(exact, rounded).overall.f1 > 0.97

    examples = sorted((example for (example,) in model.prepare(texts)), key=lambda example: example.size)
    alone, among = (collate(own, model.labels, model.device) for own in (examples[:1], examples))
    first, second = (encoder(batch.pieces, batch.mask.shape).contextual[0] for batch in (alone, among))
    assert torch.equal(first, second[: len(first)])
