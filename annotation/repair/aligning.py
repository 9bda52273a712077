"""The import of texts that have first to be aligned."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import child
from annotation.repair import in_child
from annotation.repair.repairing import DOUBTFUL
from mcgnn.core.paragraphs import ASIDES
from termbank.corpus.importing import reading, texts
from termbank.corpus.importing.matching import Source
from termbank.corpus.importing.texts import Book
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run

STAGES = (gettext_noop("Comparing sentences"), gettext_noop("Aligning"))  # the aligner's, for the catalogue


def run_import(run: Run, upload: str, choices: dict[str, Any]) -> Outcome:
    return reading.run_import(run, upload, choices, partial(_align, run))


def _align(run: Run, books: list[Book]) -> list[Source]:
    sentences = [(book.zh, book.en) for book in books if book.is_translated]
    aligned = iter(child.call(in_child.align, sentences, progress=run.progress, check=run.check))
    return [_source(book, next(aligned)) if book.is_translated else texts.untranslated(book) for book in books]


def _source(book: Book, aligned: list[in_child.Scored]) -> Source:
    source = texts.source_of(book, [(zh, en) for zh, en, _score in aligned], [score for *_sides, score in aligned])
    for pair in source.pairs:
        if source.scores[pair.line] < DOUBTFUL and pair.extra.get("kind") not in ASIDES:
            source.notes.add(_("Doubtful pairs, to check on the repair page"))
    return source
