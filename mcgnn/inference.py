"""Suggests spans, categories and links with a saved model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from mcgnn import artifact, devices
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.core.progress import Progress, silent
from mcgnn.model import Model, Prediction
from mcgnn.text.matching import Matcher

__all__ = ["Prediction", "Predictor"]

# Enough text to sort into batches of even length, and little enough that results keep coming.
_CHARACTERS_IN_CHUNK = 60_000
_PAIRS_IN_CHUNK = 512
_PAIRS_IN_FIRST_CHUNK = 16


class Predictor:
    def __init__(self, model: Model) -> None:
        self._model = model

    @staticmethod
    def load(
        directory: Path, *, glossary: Sequence[Entry] = (), progress: Progress = silent, full_precision: bool = False
    ) -> "Predictor":
        """Unless `full_precision` is asked for, the encoder may compute in int8 on a CPU, and in bfloat16 on a GPU."""
        progress("Loading the model", 0, 0)
        model = artifact.load(directory, progress)
        if network := model.network:
            model.device = devices.place(network)
            network.mixed_precision &= model.device.type == "cuda" and not full_precision
            if network.embedding.encoder and full_precision:
                network.embedding.encoder.int8 = False
        predictor = Predictor(model)
        predictor.set_glossary(glossary)
        return predictor

    @property
    def device(self) -> str:
        return self._model.device.type

    @property
    def labels(self) -> tuple[str, ...]:
        return self._model.labels

    def set_glossary(self, entries: Iterable[Entry]) -> None:
        """Use `entries` beside the model's own glossary, in place of any that were set before."""
        own = set(self._model.glossary)
        self._model.lexicon.glossaries[1:] = [Matcher(entry for entry in entries if entry not in own)]

    def predict(self, pairs: Iterable[Pair]) -> Iterator[Prediction]:
        """One prediction for each pair, in order. Any labels that the pairs have are ignored."""
        chunk: list[Pair] = []
        size, most = 0, _PAIRS_IN_FIRST_CHUNK
        for pair in pairs:
            chunk.append(replace(pair, spans=()))
            size += len(pair.zh) + len(pair.en)
            if size >= _CHARACTERS_IN_CHUNK or len(chunk) >= most:
                yield from self._predict(chunk)
                chunk, size, most = [], 0, _PAIRS_IN_CHUNK
        yield from self._predict(chunk)

    def _predict(self, pairs: Sequence[Pair]) -> list[Prediction]:
        try:
            return self._model.predict(pairs)
        except torch.OutOfMemoryError:  # even for one pair at a time
            assert self._model.network
            self._model.device = devices.retreat(self._model.network)
        return self._model.predict(pairs)
