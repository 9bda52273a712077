"""Bytes to text."""

import io
import math
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO

from charset_normalizer import CharsetMatch, from_bytes
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from mcgnn.core.validation import check_storable
from termbank.formats.limits import MAX_BOOK, MAX_RECORD, record_too_large

# With the head start that each has over the library's measure of noise. GB2312 is the everyday core of GB18030.
# Western text is listed only to be refused, since its ’s and é are also Chinese characters in Big5 and GB18030.
ENCODINGS = {"utf_8": math.inf, "utf_16": math.inf, "gb2312": 0.15, "cp1252": 0.03, "cp950": 0, "gb18030": 0}
READ_AS = {"utf_8": "utf_8_sig", "gb2312": "gb18030", "cp1252": None}
SAMPLE = 1 << 18
ENOUGH = 1000  # bytes: the library has no opinion of a few words, so they are repeated


@contextmanager
def opened(file: IO[bytes]) -> Iterator[IO[str]]:
    """The file from its start as text, with its line ends as they are. The file stays open."""
    refusal = InputError(_("this is not text, or its encoding is unclear, or it is cut short; save it as UTF-8"))
    if (encoding := _encoding(_sample(file))) is None:
        raise refusal
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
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


def _encoding(sample: bytes) -> str | None:
    """None if no encoding fits, or two fit equally well. No threshold, since phonetic symbols look like noise."""
    sample *= ENOUGH // (len(sample) + 1) + 1
    fitting = from_bytes(
        sample, 1, len(sample), threshold=math.inf, cp_isolation=list(ENCODINGS), preemptive_behaviour=False
    )
    ranked = sorted(map(_doubt, fitting))
    if any(name == "gb2312" for _score, name in ranked):  # its characters hold no ASCII byte, as ’s and él do
        ranked = [(score, name) for score, name in ranked if name != "cp1252"]
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return None
    return READ_AS.get(ranked[0][1], ranked[0][1])


def _doubt(match: CharsetMatch) -> tuple[float, str]:
    """Noise counts against a match, and its share of Chinese for it. Several encodings may give the same text."""
    return min((match.chaos - match.multi_byte_usage - ENCODINGS[name], name) for name in match.could_be_from_charset)


def _sample(file: IO[bytes]) -> bytes:
    """The start of a file that may be too large for memory, up to a byte that cuts no character in two."""
    file.seek(0)
    start = file.read(MAX_RECORD)
    stop = re.compile(b"[\0-/]").search(start, SAMPLE)
    return start[: stop.start() + stop.start() % 2] if stop else start
