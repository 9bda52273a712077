"""Bytes to text."""

import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError
from termbank.formats.limits import MAX_RECORD, record_too_large

ENCODINGS = ["utf_8", "utf_16", "gb18030"]
SAMPLE = 1 << 18

_WHOLE_CHARACTER = re.compile(b"[\0-/]")  # the sample may end on either side of such a byte
_WESTERN_APOSTROPHE = re.compile(rb"[a-z]{2}\x92[st] ")  # valid GB18030, in which "speaker’s" would read "speaker抯"


@contextmanager
def opened(file: IO[bytes]) -> Iterator[IO[str]]:
    """The file from its start as text, with its line ends as they are. The file stays open."""
    file.seek(0)
    sample = file.read(MAX_RECORD)
    if stop := _WHOLE_CHARACTER.search(sample, SAMPLE):
        sample = sample[: stop.start() + stop.start() % 2]
    found = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    refusal = InputError(_("this is not text in UTF-8, UTF-16 or GB18030, or it is cut short; save it as UTF-8"))
    if found is None or (found.encoding == "gb18030" and _WESTERN_APOSTROPHE.search(sample)):
        raise refusal
    file.seek(0)
    text = io.TextIOWrapper(file, "utf_8_sig" if found.encoding == "utf_8" else found.encoding, newline="")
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
