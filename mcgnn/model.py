"""A model: its network together with everything that turns text into input and scores into spans."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TypeVar

import torch

from mcgnn.config import Config
from mcgnn.core.alignment import Alignment
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Pair, Span, from_groups
from mcgnn.decoding import agreement, viterbi
from mcgnn.decoding.alignment import alignments_of
from mcgnn.decoding.calibration import Calibration
from mcgnn.decoding.candidates import Candidates, candidates_of
from mcgnn.decoding.dictionary import look_up
from mcgnn.devices import halving, release_memory
from mcgnn.features.batching import Batch, by_size, collate
from mcgnn.features.examples import Example, Featurizer
from mcgnn.features.lexicon import Lexicon
from mcgnn.features.windows import Window, joined
from mcgnn.nn.network import Network, Output
from mcgnn.text.languages import LANGUAGES

_T = TypeVar("_T")

# On a CPU, larger batches lose more to page faults than they gain, and leave larger holes in the heap.
_PIECES_IN_BATCH = {"cpu": 768, "cuda": 8192}


@dataclass(frozen=True)
class Prediction:
    pair: Pair
    alignment: tuple[Alignment, ...] = ()


@dataclass
class Model:
    """The dictionary baseline has no network."""

    config: Config
    featurizer: Featurizer
    network: Network | None
    lexicon: Lexicon
    glossary: Sequence[Entry]
    calibration: Calibration = field(default_factory=Calibration)
    device: torch.device = field(default_factory=lambda: torch.device("cpu"))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.featurizer.tables.scheme.categories

    def to(self, device: torch.device) -> None:
        if self.network:
            self.network.to(device)
            self.device = device

    def prepare(self, pairs: Sequence[Pair]) -> list[list[Example]]:
        """Each pair's windows, ready for the network."""
        return self._prepare([self.featurizer.windows(pair) if self.network else [] for pair in pairs])

    def _prepare(self, windows: Sequence[Sequence[Window]]) -> list[list[Example]]:
        examples = self.featurizer.examples([window for own in windows for window in own])
        if self.config.glossary_features:
            for example in examples:
                example.set_hints(self.lexicon.hints(example.window.pair))
        rest = iter(examples)
        return [list(islice(rest, len(own))) for own in windows]

    def predict(self, pairs: Sequence[Pair], prepared: Sequence[Sequence[Example]] | None = None) -> list[Prediction]:
        if self.network is None:
            return [Prediction(look_up(pair, self.lexicon, self.labels)) for pair in pairs]
        windows = (
            [[one.window for one in own] for own in prepared] if prepared else [*map(self.featurizer.windows, pairs)]
        )
        with self._reading_ahead([window for own in windows for window in own]):
            prepared = prepared or self._prepare(windows)
            results = self._run([example for own in prepared for example in own], self._read)
        rest = (results[index] for index in range(len(results)))
        predictions = []
        for pair, examples in zip(pairs, prepared, strict=True):
            own = list(islice(rest, len(examples)))
            groups = joined((example.window, found) for example, (found, _) in zip(examples, own, strict=True))
            alignment = tuple(one for _, found in own for one in found)
            predictions.append(Prediction(pair.with_spans(from_groups(groups)), alignment))
        release_memory()
        return predictions

    def _reading_ahead(self, windows: Sequence[Window]) -> AbstractContextManager[None]:
        """The encoder needs no parse, so it starts first, and in the order in which `_run` will ask."""
        assert self.network
        encoder, tokenizer = self.network.eval().embedding.encoder, self.featurizer.tokenizer
        if not (encoder and tokenizer):
            return nullcontext()
        rows = (
            tokenizer.encode(one.pair.zh, one.pair.en, *(LANGUAGES[side].units(one.pair.text(side)) for side in SIDES))
            for one in windows
        )
        return encoder.reading_ahead(sorted(rows, key=lambda row: len(row.ids)))

    def candidates(self, examples: Sequence[Example]) -> list[Candidates]:
        assert self.network
        return list(self._run(examples, partial(candidates_of, self.network)).values())

    def _run(self, examples: Sequence[Example], read: Callable[[Batch, Output], list[_T]]) -> dict[int, _T]:
        """What `read` makes of the network's output for each example, by the example's place."""
        assert self.network
        network = self.network.eval()

        def work(indices: Sequence[int]) -> list[_T]:
            batch = collate([examples[index] for index in indices], self.labels, self.device)
            with torch.no_grad():
                output = network(batch)
            return read(batch, output)

        results: dict[int, _T] = {}
        for indices in by_size(examples, _PIECES_IN_BATCH[self.device.type]):
            results.update(zip(indices, halving(work, indices), strict=True))
        return results

    def _read(self, batch: Batch, output: Output) -> list[tuple[list[list[Span]], list[Alignment]]]:
        aligned = alignments_of(batch, output) if self.config.encoder else [[] for _ in batch.examples]
        return list(zip(self._decode(batch, output), aligned, strict=True))

    def _decode(self, batch: Batch, output: Output) -> list[list[list[Span]]]:
        assert self.network
        if self.config.links != "learned":
            return viterbi.decode(self.network, batch, output, composite=self.config.links == "composite")
        found = candidates_of(self.network, batch, output)
        return [agreement.decode(candidates, self.calibration, self.labels) for candidates in found]
