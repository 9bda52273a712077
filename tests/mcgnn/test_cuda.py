import subprocess
import sys

import pytest
import torch

from mcgnn.core.metrics import score
from mcgnn.inference import Predictor
from mcgnn.training import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("name", ["gpu", "paper", "mdgnn"])
def test_a_model_learns_on_the_gpu_in_mixed_precision(tiny, pairs, tmp_path, name):
    report = train(pairs[:40], pairs[:40], tmp_path, config=tiny(name, epochs=25, dropout=0.1, mixed_precision=True))
    predictor = Predictor.load(tmp_path)
    assert report.device == predictor.device == "cuda"
    assert score(pairs[:40], [one.pair for one in predictor.predict(pairs[:40])]).spans.f1 > 0.5


def test_a_model_from_the_gpu_loads_without_one(model_folder, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    program = "import sys, pathlib, mcgnn.inference as m; print(m.Predictor.load(pathlib.Path(sys.argv[1])).device)"
    assert subprocess.check_output([sys.executable, "-c", program, model_folder], text=True).strip() == "cpu"
