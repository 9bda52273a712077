"""The paper's BIO format, with align_id in a column of its own or as part of the label."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from django.utils.translation import gettext_noop

from mcgnn.core import bio
from mcgnn.core.pairs import Pair
from termbank.formats import decoding
from termbank.formats.notes import Notes
from termbank.formats.pairs.base import Input, Writable, note_mixed_sources, note_other_keys

MEDIA_TYPE = "text/plain; charset=utf-8"


def read(source: Input) -> Iterator[Pair]:
    return bio.read(decoding.lines(source.file))


def write(pairs: Iterable[Pair], out: IO[bytes], notes: Notes, *, composite: bool = False) -> None:
    for pair in pairs:
        note_other_keys(pair, notes)
        note_mixed_sources(pair, notes)
        out.writelines(block.encode() for block in bio.write([pair], composite=composite))


FORMAT = Writable(
    "BIO + align_id",
    read,
    gettext_noop("One character or word a line, for training taggers."),
    "bio",
    MEDIA_TYPE,
    write,
)
COMPOSITE = Writable(
    gettext_noop("BIO, composite labels"),
    read,
    gettext_noop("The same, with the link's number in the label: B-Syn-1."),
    "bio",
    MEDIA_TYPE,
    partial(write, composite=True),
)
