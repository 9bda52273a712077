"""Suggestions from the live MCGNN model. It imports torch, so only job handlers import it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.inference import Predictor
from termbank.suggestions import Proposal, ranking


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> Predictor:
    """A worker keeps its model from one chunk or job to the next."""
    return Predictor.load(folder)


def unload() -> None:
    _loaded.cache_clear()


class NeuralSuggester:
    name = ranking.MODEL

    def __init__(self, number: int, folder: Path, glossary: Sequence[Entry]) -> None:
        self.folder = folder
        self.glossary = glossary
        # The model takes the glossary as input, so the same model may suggest otherwise after the termbase changes.
        self.model_prefix = f"{number}/"
        self.version = self.model_prefix + hashlib.sha256(repr(glossary).encode()).hexdigest()[:8]

    @cached_property
    def predictor(self) -> Predictor:
        predictor = _loaded(self.folder)
        predictor.set_glossary(self.glossary)
        return predictor

    def suggest(self, pairs: Iterable[Pair]) -> Iterator[Proposal]:
        for prediction in self.predictor.predict(pairs):
            yield Proposal(prediction.pair.spans, prediction.alignment)
