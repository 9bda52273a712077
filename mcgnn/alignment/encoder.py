"""Sentences as vectors in a space that Chinese and English share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mcgnn import downloads
from mcgnn.alignment import encoder_name
from mcgnn.core.han import HAN
from mcgnn.core.progress import Progress, silent
from mcgnn.nn.reading import Reader

LAYERS = 6  # of LaBSE's 12, which align hardly better in twice the time
MAX_PIECES = 256  # the start of a longer sentence is enough to find its translation
SENTENCES_AT_ONCE = 128
STAGE = "Comparing sentences"

# Most of a vector from the middle of an encoder is what all prose in its language has in common. A long text shows
# what that is, but a short one cannot, so the mean of these sentences is taken out. They are no translations.
_ANY_PROSE = (
    ("这个问题至今还没有一致的答案，不同的学者有不同的看法。", "The river rose quickly after a week of heavy rain."),
    (
        "我们先看两个简单的例子，再说明它们之间的区别。",
        "This method is cheaper, but its results are harder to explain.",
    ),
    ("城市的人口在二十年里增加了一倍。", "Few of the letters that she wrote in those years have survived."),
    ("如果温度太低，种子就不会发芽。", "There are at least three reasons why such a rule cannot be right."),
    ("他把书放在桌子上，然后走出了房间。", "The table below lists the main types and their most common uses."),
    ("这种现象可以分为三类，其中第一类最常见。", "A system is stable if small changes have only small effects."),
)


class Encoder:
    """The mean of a sentence's states in the middle of LaBSE, or of another encoder that is trained on translations."""

    def __init__(self, progress: Progress = silent) -> None:
        self.progress = progress
        self.reader = Reader(downloads.encoder_path(encoder_name(), progress), LAYERS)
        self.reader.tokenizer.enable_truncation(min(MAX_PIECES, self.reader.most_pieces))
        self._chinese, self._english = (self._means(self._pieces(own)).mean(0) for own in zip(*_ANY_PROSE, strict=True))

    def __call__(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        vectors, pieces = np.empty((len(sentences), self.reader.width), np.float32), self._pieces(sentences)
        done, total = 0, sum(map(len, pieces))
        for first in range(0, len(pieces), SENTENCES_AT_ONCE):
            self.progress(STAGE, done, total)
            rows = pieces[first : first + SENTENCES_AT_ONCE]
            vectors[first : first + len(rows)] = self._means(rows)
            done += sum(map(len, rows))
        for vector, sentence in zip(vectors, sentences, strict=True):
            vector -= self._chinese if HAN.search(sentence) else self._english
        return vectors

    def _pieces(self, sentences: Sequence[str]) -> list[list[int]]:
        return [self.reader.tokenizer.encode(sentence).ids for sentence in sentences]

    def _means(self, rows: Sequence[list[int]]) -> NDArray[np.float32]:
        """Without the marks that open and close a sentence, unless it has nothing else."""
        return np.stack([(own[1:-1] if len(own) > 2 else own).numpy().mean(0) for own in self.reader(rows)])
