"""The training set, dealt into batches afresh for each epoch."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from math import ceil

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.core.progress import Progress
from mcgnn.features.augmentation import stock_of_glossary, stock_of_links, swap_terms
from mcgnn.features.examples import Example, trimmed
from mcgnn.features.lexicon import Hint, Lexicon, merged, usages_of
from mcgnn.model import Model
from mcgnn.text.matching import Matcher
from mcgnn.training.report import DroppedSpan

_FOLDS = 10
_BATCHES_IN_POOL = 16  # examples are sorted by size only within a pool, so that batches still vary
_PAIRS_IN_STEP = 256
_BACKGROUND = 800  # examples in an epoch, and fewer the more there are of one's own


class Folds:
    """A pair's glossary features come from the other folds' labels, as its own would give away every answer.

    A fold is a run of whole documents where it can be, since new text comes as new documents with new terms.
    """

    def __init__(self, pairs: Sequence[Pair], glossary: Sequence[Entry]) -> None:
        order = sorted(range(len(pairs)), key=lambda index: pairs[index].document)
        size = ceil(len(pairs) / _FOLDS)
        self.of_pair = {index: place // size for place, index in enumerate(order)}
        self.pairs = [[pairs[index] for index in order[start : start + size]] for start in range(0, len(order), size)]
        matcher = Matcher(glossary)
        tables = usages_of(self.pairs, matcher)
        self.whole = Lexicon(merged(tables), [matcher])
        self.lexicons = [Lexicon(merged(tables[:at] + tables[at + 1 :]), [matcher]) for at in range(len(tables))]


class TrainingSet:
    """The last `background` pairs take turns. The others are in every epoch."""

    def __init__(
        self, pairs: Sequence[Pair], folds: Folds, model: Model, progress: Progress, background: int = 0
    ) -> None:
        self.config, self.featurizer, self.folds = model.config, model.featurizer, folds
        self._own: list[tuple[Example, int]] = []
        self._background: list[tuple[Example, int]] = []
        self.dropped: list[DroppedSpan] = []
        for start in range(0, len(pairs), _PAIRS_IN_STEP):
            progress("Preparing the pairs", start, len(pairs))
            for index, examples in enumerate(model.prepare(pairs[start : start + _PAIRS_IN_STEP]), start):
                kept = self._own if index < len(pairs) - background else self._background
                kept += ((example, folds.of_pair[index]) for example in examples if len(example.units) > 1)
                self.dropped += _dropped(pairs[index], examples)
        random.Random(self.config.seed).shuffle(self._background)
        turn = max(_BACKGROUND - len(self._own) // 2, _BACKGROUND // 4)
        self.size = len(self._own) + min(turn, len(self._background))
        # A term swapped in from the pair's own fold is as likely to be in its lexicon as the term that it replaces.
        listed = stock_of_glossary(model.glossary)
        self._stocks = [(stock_of_links(fold), listed) for fold in folds.pairs]

    @property
    def steps_in_epoch(self) -> int:
        return ceil(self.size / (self.config.batch_size * self.config.accumulation))

    def epoch(self, number: int) -> list[list[Example]]:
        """The examples of each optimiser step. The seed and `number` decide them."""
        chance = random.Random(f"{self.config.seed} {number}")
        turn = self.size - len(self._own)
        background = islice(cycle(self._background), number * turn, (number + 1) * turn)
        examples = self._with_swaps([*self._own, *background], chance)
        if self.config.glossary_features:
            for example, fold in examples:
                example.set_hints(self._thinned(self.folds.lexicons[fold].hints(example.window.pair), chance))
        chance.shuffle(examples)
        size = self.config.batch_size * self.config.accumulation
        steps = []
        for start in range(0, len(examples), size * _BATCHES_IN_POOL):
            pool = sorted(
                (one for one, _ in examples[start : start + size * _BATCHES_IN_POOL]), key=lambda one: one.size
            )
            steps += [pool[at : at + size] for at in range(0, len(pool), size)]
        chance.shuffle(steps)
        return steps

    def _with_swaps(self, examples: list[tuple[Example, int]], chance: random.Random) -> list[tuple[Example, int]]:
        swapped = {}
        for index, (example, fold) in enumerate(examples):
            if chance.random() < self.config.term_swap:
                pair = swap_terms(example.window.pair, self._stocks[fold], chance)
                if pair is not example.window.pair and len(windows := self.featurizer.windows(pair)) == 1:
                    swapped[index] = windows[0]
        for index, example in zip(swapped, self.featurizer.examples(list(swapped.values())), strict=True):
            examples[index] = (example, examples[index][1])
        return examples

    def _thinned(self, hints: Sequence[Hint], chance: random.Random) -> list[Hint]:
        """Forget concepts at random, on both sides together.

        What only the glossary knows goes far more often, because a glossary is often made from these very pairs.
        """
        lost: set[object] = set()
        kept = []
        for hint in hints:
            rate = self.config.glossary_dropout * (1 if hint.trained else 3)
            if hint.side == "en" and hint.concepts & lost:
                continue
            if chance.random() < (rate if hint.side == "zh" else rate / 3):
                lost |= hint.concepts if hint.side == "zh" else set()
            else:
                kept.append(hint)
        return kept


def _dropped(pair: Pair, examples: Sequence[Example]) -> Iterator[DroppedSpan]:
    shown = {
        example.window.in_whole(span).place: example.locate(span.side, *trimmed(span))
        for example in examples
        for span in example.window.pair.spans
    }
    for span in pair.spans:
        if not shown.get(span.place):
            reason = "it begins or ends inside a word" if span.place in shown else "it is too long for a window"
            yield DroppedSpan(pair.id, *span.place, span.text, reason)
