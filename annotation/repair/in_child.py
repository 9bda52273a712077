"""Aligning as a child process does it. Only the child loads the aligner, whose libraries take seconds to import."""

from collections.abc import Sequence
from importlib import import_module

from mcgnn.core.paragraphs import Paragraph
from mcgnn.core.progress import Progress

Scored = tuple[list[Paragraph], list[Paragraph], float]


def align(books: Sequence[tuple[list[Paragraph], list[Paragraph]]], progress: Progress) -> list[list[Scored]]:
    aligned = import_module("mcgnn.alignment.texts").align_all(books, progress)
    return [[(pair.zh, pair.en, pair.score) for pair in book] for book in aligned]
