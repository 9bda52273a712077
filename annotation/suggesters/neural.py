"""Suggestions from the live MCGNN model. It imports torch, so only job handlers import it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from mcgnn.artifact import MANIFEST
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Pair, Place
from mcgnn.decoding.calibration import Calibration
from mcgnn.inference import Predictor
from mcgnn.text.matching import Matcher
from termbank.suggestions import Proposal, ranking

PAIRS_TO_JUDGE = 500  # a model that has learnt from fewer may add to the glossary, but not overrule it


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
            yield Proposal(prediction.pair.spans, prediction.alignment, self._weighed(prediction.pair))

    @cached_property
    def _judged(self) -> Matcher:
        """The entries about which the model has the last word."""
        manifest = json.loads((self.folder / MANIFEST).read_bytes())
        weighs = Calibration(**manifest["calibration"]).weighs_glossary
        return Matcher(self.glossary if weighs and manifest["report"]["train_pairs"] >= PAIRS_TO_JUDGE else ())

    def _weighed(self, pair: Pair) -> tuple[Place, ...]:
        zh, en = (self._judged.all_matches(pair.text(side), side) for side in SIDES)
        shared = {entry for match in zh for entry in match.entries} & {entry for match in en for entry in match.entries}
        return tuple((match.side, match.start, match.end) for match in zh + en if not shared.isdisjoint(match.entries))
