"""The interface of a format of sentence pairs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.pairs import Pair, State
from termbank.formats.notes import Notes

REVIEWED = "reviewed"  # the source of a span that a person decided on


@dataclass(frozen=True)
class Input:
    """A seekable file. `columns` overrules the columns found in a table; `notes` takes what the reader leaves out."""

    file: IO[bytes]
    notes: Notes = field(default_factory=Notes)
    columns: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Format:
    """`read` streams, gives each pair its line, and raises `InputError`. Storing a pair validates it."""

    title: str
    read: Callable[[Input], Iterator[Pair]]


@dataclass(frozen=True)
class Writable(Format):
    """`write` streams, and notes each pair of which it cannot hold everything. `use` says what it is good for."""

    use: str
    extension: str
    media_type: str
    write: Callable[[Iterable[Pair], IO[bytes], Notes], None]


def note_other_keys(pair: Pair, notes: Notes) -> None:
    if pair.extra.keys() - {"id"}:
        notes.add(_("Pairs whose other keys this format cannot hold"), pair.id)


def note_mixed_sources(pair: Pair, notes: Notes) -> None:
    if pair.state is State.PARTLY_REVIEWED and any(span.source == REVIEWED for span in pair.spans):
        notes.add(_("Partly reviewed pairs, whose decisions this format cannot tell from suggestions"), pair.id)
