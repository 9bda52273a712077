"""Pretrained word vectors, in the text layout of word2vec and GloVe."""

from pathlib import Path

import numpy as np

from mcgnn.core.errors import InputError
from mcgnn.features.graphs import UNKNOWN, Floats, Vocabulary


def read_vectors(path: Path, units: Vocabulary, size: int) -> dict[int, Floats]:
    """The first vector that the file gives for each unit of the vocabulary, by the unit's id."""
    vectors: dict[int, Floats] = {}
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            cells = line.split()
            is_header = number == 1 and len(cells) == 2 and all(map(str.isdigit, cells))
            if not cells or is_header or (unit := int(units.ids([cells[0].lower()])[0])) == UNKNOWN or unit in vectors:
                continue
            try:
                vectors[unit] = np.array(cells[1:], dtype=np.float32).reshape(size)
            except ValueError:
                cause = f"expected a word and {size} numbers (the setting embedding_size), not {len(cells) - 1} values"
                raise InputError(cause, file=str(path), line=number) from None
    if not vectors:
        raise InputError("none of its words is in the training data", file=str(path))
    return vectors
