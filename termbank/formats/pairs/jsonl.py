"""Termbank's own format, which holds everything."""

from collections.abc import Iterable, Iterator
from typing import IO

from django.utils.translation import gettext_noop

from mcgnn.core import jsonl
from mcgnn.core.errors import InputError
from mcgnn.core.pairs import Pair
from termbank.formats import json_stream
from termbank.formats.notes import Notes
from termbank.formats.pairs.base import Input, Writable

MEDIA_TYPE = "application/x-ndjson"


def read(source: Input) -> Iterator[Pair]:
    for line, record in json_stream.records(source.file):
        try:
            yield jsonl.pair_from(record, line)
        except InputError as error:
            raise error.at(line=line) from None


def write(pairs: Iterable[Pair], out: IO[bytes], notes: Notes) -> None:
    out.writelines(line.encode() for line in jsonl.write(pairs))


FORMAT = Writable(
    "jsonl", read, gettext_noop("Everything, for scripts and for another Termbank."), "jsonl", MEDIA_TYPE, write
)
