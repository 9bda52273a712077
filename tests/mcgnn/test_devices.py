"""A GPU that cannot be used, or is too small. Its errors are played, since these tests run without one."""

import pytest
import torch

from annotation.management.commands import doctor
from mcgnn import devices
from mcgnn.alignment.encoder import Encoder
from mcgnn.core.pairs import Pair
from mcgnn.discovery.encoder import WordAligner
from mcgnn.inference import Predictor
from mcgnn.nn.bert import Bert
from mcgnn.nn.network import Network
from mcgnn.training import train


def test_a_card_that_torch_has_no_kernels_for_is_tried_once_and_passed_over(monkeypatch, request, caplog):
    tries = []

    def ones(*size, device):
        tries.append(device)
        raise torch.AcceleratorError("CUDA error: no kernel image is available\nFor debugging consider")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    devices.gpu_problem.cache_clear()
    request.addfinalizer(devices.gpu_problem.cache_clear)
    assert [devices.best_device().type for _ in range(2)] == ["cpu", "cpu"]
    assert (tries, caplog.text.count("no kernel image")) == (["cuda"], 1)
    assert doctor.device().level == "warning"
    assert "(CUDA error: no kernel image is available), so the CPU" in doctor.device().text


@pytest.fixture(params=[2, 0], ids=["two at a time", "not even one"])
def cramp(request, monkeypatch, caplog):
    """`cramp(module, size)` lets only so many examples fit, until the work has retreated to the CPU."""
    failures = []

    def apply(module, size):
        forward = module.forward

        def cramped(self, *arguments, **named):
            if size(*arguments, **named) > request.param and "the CPU does the work" not in caplog.text:
                failures.append(module)
                raise torch.OutOfMemoryError
            return forward(self, *arguments, **named)

        monkeypatch.setattr(module, "forward", cramped)

    monkeypatch.setattr(devices, "has_bfloat16", lambda device: False)
    yield apply
    assert failures
    assert any("the CPU does" in record.message for record in caplog.get_records("call")) == (request.param == 0)


def test_prediction_survives_a_full_gpu(model_folder, pairs, cramp):
    predictor = Predictor.load(model_folder, full_precision=True)

    def found():
        return [[span.place for span in one.pair.spans] for one in predictor.predict(pairs[:7])]

    roomy = found()
    cramp(Network, lambda batch: len(batch.examples))
    assert any(roomy)
    assert found() == roomy


def test_the_sentence_aligner_survives_a_full_gpu(encoder, pairs, monkeypatch, cramp):
    monkeypatch.setenv("MCGNN_ALIGNER", str(encoder))
    embed, sentences = Encoder(), [pair.zh for pair in pairs[:7]]
    rounded, embed.reader.int8 = embed(sentences), None  # as on a GPU
    roomy = embed(sentences)
    assert rounded == pytest.approx(roomy, abs=0.01)
    cramp(Bert, lambda inputs, types, mask: len(inputs))
    assert embed(sentences) == pytest.approx(roomy, abs=1e-4)


def test_the_word_aligner_survives_a_full_gpu(encoder, cramp):
    align, pairs = WordAligner(encoder), [Pair("主语" * size, "subject " * size) for size in range(1, 5)]
    align.reader.int8 = None  # as on a GPU
    roomy = align(pairs)
    cramp(Bert, lambda inputs, types, mask: len(inputs))
    assert align(pairs) == roomy


def test_training_survives_a_full_gpu_while_adam_makes_its_state(tiny, pairs, tmp_path, monkeypatch):
    step, steps = torch.optim.AdamW.step, []

    def cramped(adam):
        steps.append(adam)
        if len(steps) == 1:
            weight = next(one for one in adam.param_groups[0]["params"] if one.grad is not None)
            adam.state[weight].update(step=torch.zeros(()), exp_avg=torch.zeros_like(weight))
            raise torch.OutOfMemoryError
        return step(adam)

    monkeypatch.setattr(torch.optim.AdamW, "step", cramped)
    report = train(pairs[:8], [], tmp_path, config=tiny(epochs=2))
    assert (len(report.curve), len(steps)) == (2, 3)
