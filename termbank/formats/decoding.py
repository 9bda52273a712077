"""Bytes to text."""

import io
import math
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.validation import check_storable
from termbank.formats.limits import MAX_BOOK, MAX_RECORD, record_too_large

# In order of preference. Western text is listed to be refused: its ’s and é would pass for Chinese characters.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "cp950"]
SAMPLE = 1 << 18
ENOUGH = 1000  # bytes: the library has no opinion of a few words, so they are repeated


@contextmanager
def opened(file: IO[bytes]) -> Iterator[IO[str]]:
    """The file from its start as text, with its line ends as they are. The file stays open."""
    refusal = InputError(_("this is not text, or its encoding is unclear, or it is cut short; save it as UTF-8"))
    sample = _sample(file)
    # No threshold, since phonetic symbols look like noise.
    fitting = from_bytes(sample, 1, len(sample), math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    best = min(fitting, key=lambda it: (it.encoding != "utf_8", it.chaos, ENCODINGS.index(it.encoding)), default=None)
    if best is None or best.encoding == "cp1252":
        raise refusal
    file.seek(0)
    text = io.TextIOWrapper(file, "utf_8_sig" if best.encoding == "utf_8" else best.encoding, newline="")
    try:
        yield text
    except UnicodeError:
        raise refusal from None
    finally:
        if not file.closed:
            text.detach()


def lines(file: IO[bytes]) -> Generator[str, None, None]:
    """Each line with its line end. The text is never in memory whole."""
    with opened(file) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), 1):
            if len(line) == MAX_RECORD:
                raise record_too_large(number)
            if "\0" in line:
                raise InputError(_("this is not a text file: it contains U+0000"), line=number)
            yield line


def whole(file: IO[bytes]) -> str:
    with opened(file) as stream:
        text = stream.read(MAX_BOOK + 1)
    if len(text) > MAX_BOOK:
        raise InputError(_("the text has more than %(limit)d characters; split it") % {"limit": MAX_BOOK})
    check_storable(_("the file"), text)
    return text


def _sample(file: IO[bytes]) -> bytes:
    """The start of a file that may be too large for memory, up to a byte that cuts no character in two."""
    file.seek(0)
    start = file.read(MAX_RECORD)
    stop = re.compile(b"[\0-/]").search(start, SAMPLE)
    return start[: stop.start() + stop.start() % 2] if stop else start * (ENOUGH // (len(start) + 1) + 1)
