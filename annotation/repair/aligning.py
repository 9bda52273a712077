"""The import of texts that have first to be aligned."""

from collections import Counter
from functools import partial
from pathlib import PurePath
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import child
from annotation.repair.repairing import DOUBTFUL
from mcgnn.alignment import texts
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair
from termbank.corpus.importing import reading
from termbank.corpus.importing.reading import Book
from termbank.corpus.importing.store import MAX_SIDE, Source
from termbank.formats.notes import Notes
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run

STAGES = (gettext_noop("Comparing sentences"), gettext_noop("Aligning"))  # the aligner's, for the catalogue


def run_import(run: Run, upload: str, choices: dict[str, Any]) -> Outcome:
    return reading.run_import(run, upload, choices, partial(_align, run))


def _align(run: Run, books: list[Book]) -> list[Source]:
    split = [(texts.sentences_of(book.zh, "zh"), texts.sentences_of(book.en, "en")) for book in books]
    for book, (zh, en) in zip(books, split, strict=True):
        if long := next((sentence.text for sentence in zh + en if len(sentence.text) > MAX_SIDE), None):
            cause = _("the sentence that begins “%(start)s” has more than %(limit)d characters")
            raise InputError(cause % {"start": long[:30], "limit": MAX_SIDE}, file=book.name)
    aligned = child.call(texts.align_all, split, progress=run.progress, check=run.check)
    return [_source(book.name, pairs) for book, pairs in zip(books, aligned, strict=True)]


def _source(name: str, aligned: list[texts.Aligned]) -> Source:
    """Each chapter becomes a document. The chapters are the highest headings of which there are several."""
    levels = Counter(pair.level for pair in aligned if pair.level)
    chapter_level = min((level for level, count in levels.items() if count > 1), default=max(levels, default=0))
    stem = document = PurePath(name).stem[:100]
    used: Counter[str] = Counter()
    pairs = []
    for number, pair in enumerate(aligned, 1):
        if 0 < pair.level <= chapter_level:
            document = f"{stem} / {' '.join((pair.zh or pair.en).split())[:120]}"
            used[document] += 1
            document += f" ({used[document]})" if used[document] > 1 else ""
        extra = {"heading": pair.level} if pair.level else {}
        pairs.append(Pair(pair.zh, pair.en, document=document, labelled=False, extra=extra, line=number))
    source = Source(
        name, pairs, Notes(examples=0), scores={number: pair.score for number, pair in enumerate(aligned, 1)}
    )
    for pair in aligned:
        if pair.score < DOUBTFUL:
            source.notes.add(_("Doubtful pairs, to check on the repair page"))
    return source
