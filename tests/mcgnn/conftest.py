import os

import pytest

from mcgnn.config import DEFAULT_ENCODER, preset
from mcgnn.downloads.encoders import find_encoder
from tests.support.models import TINY, starter_pairs, tiny_encoder


@pytest.fixture(autouse=True)
def _default_settings(monkeypatch):
    monkeypatch.delenv("MCGNN_ENCODER", raising=False)
    monkeypatch.delenv("MCGNN_CONFIG", raising=False)


@pytest.fixture
def real_encoder():
    if not find_encoder(DEFAULT_ENCODER) and not os.environ.get("CI"):
        pytest.skip("needs the 1.9 GB encoder, which `mcgnn download` fetches")


@pytest.fixture(scope="session")
def pairs():
    return starter_pairs()


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny(encoder):
    """`tiny(name, **settings)` is a preset at a size that trains in seconds."""

    def config(name="cpu", **settings):
        pretrained = {"encoder": str(encoder)} if preset(name).encoder else {"embedding_size": 32}
        return preset(name, **TINY | pretrained | {"accumulation": 1} | settings)

    return config


@pytest.fixture(scope="session")
def untrained(tiny, pairs):
    """`untrained(name, **settings)` is a model with random weights and the graphs of 40 starter pairs."""
    from mcgnn.core.progress import silent
    from mcgnn.training.building import build
    from mcgnn.training.data import Folds

    def model(name="cpu", **settings):
        labels = sorted({span.category for pair in pairs[:40] for span in pair.spans})
        return build(pairs[:40], labels, Folds(pairs[:40], []).whole, [], tiny(name, **settings), silent)

    return model


@pytest.fixture(scope="session")
def model_folder(tiny, pairs, tmp_path_factory):
    """A default model, trained on the first 100 starter pairs."""
    from mcgnn.training import train

    folder = tmp_path_factory.mktemp("model")
    train(pairs[:100], pairs[100:130], folder, config=tiny())
    return folder


@pytest.fixture(scope="session")
def marked():
    """`marked("[主语|Syn|1]在前", "[subjects|Syn|1] first")` is a pair. The category defaults to Syn."""
    import re

    from mcgnn.core.pairs import Pair, Span

    def pair(zh="", en="", **fields):
        texts, spans = [], []
        for side, source in (("zh", zh), ("en", en)):
            text = ""
            for at, part in enumerate(re.split(r"[\[\]]", source)):
                term, category, link = [*part.split("|"), "", ""][:3]
                if at % 2:
                    place = (side, len(text), len(text) + len(term))
                    spans.append(Span(*place, term, category or "Syn", int(link) if link else None))
                text += term
            texts.append(text)
        return Pair(*texts, tuple(spans), **fields)

    return pair
