"""Dependency parses from spaCy, tied to units."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import spacy
from spacy.language import Language

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import Side
from mcgnn.core.progress import Progress, silent
from mcgnn.core.units import Unit
from mcgnn.downloads import parser_path

# Parsers share their pipelines, and the end of one thread's memory zone would free another's words.
_ONE_AT_A_TIME = Lock()


class Word(NamedTuple):
    """`head` is the index of the governing word; a root is its own head."""

    start: int
    head: int
    relation: str
    tag: str


class Parser:
    def __init__(self, side: Side, progress: Progress = silent) -> None:
        self._pipeline = _load(parser_path(side, progress))

    def parse(self, texts: Sequence[str]) -> list[list[Word]]:
        with _ONE_AT_A_TIME, self._pipeline.memory_zone():  # or spaCy keeps every new word for good
            return [
                [Word(token.idx, token.head.i, token.dep_, token.tag_) for token in document]
                for document in self._pipeline.pipe(texts, batch_size=64)
            ]

    @property
    def labels(self) -> list[str]:
        """Every relation and tag that the parser can give."""
        return [*self._pipeline.pipe_labels["parser"], *self._pipeline.pipe_labels["tagger"]]


def words_of_units(words: Sequence[Word], units: Sequence[Unit]) -> list[int]:
    """For each unit, the word in which it begins."""
    starts = [word.start for word in words]
    return [max(bisect_right(starts, unit.start) - 1, 0) for unit in units]


@cache
def _load(path: Path) -> Language:
    try:
        pipeline = spacy.load(path, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    except (OSError, ValueError) as error:
        raise UserError(f"The parser in {path} is damaged ({error}). Delete it and run `mcgnn download`.") from None
    pipeline.max_length = 2**31  # windows bound the number of words, though not their length
    return pipeline
