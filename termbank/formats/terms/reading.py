"""One way in for every kind of glossary file."""

from collections.abc import Iterator
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from termbank.formats import limits, markup
from termbank.formats.terms import multiterm, table_reader, tbx_reader
from termbank.formats.terms.entries import MAX_ENTRIES, Entry, Reading, too_many

_BEFORE_MARKUP = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # byte order marks, the other half of UTF-16, and white space
_READERS = {"tbx": tbx_reader.read, "martif": tbx_reader.read, "mtf": multiterm.read}


def read(file: IO[bytes], reading: Reading) -> Iterator[Entry]:
    """The content tells the format. A table's first cell may be <a>, so XML must show its declaration or root."""
    limits.check_size(limits.size_of(file))
    start = file.read(2000).lstrip(_BEFORE_MARKUP).replace(b"\x00", b"").lower()
    file.seek(0)
    is_xml = start.startswith((b"<?", b"<!", b"<tbx", b"<martif", b"<mtf", b"<tmx", b"<xliff"))
    is_page = b"<html" in start or b"<!doctype html" in start or (start.startswith(b"<!--") and b"|" in start)
    return _from_xml(file, reading) if is_xml and not is_page else table_reader.read(file, reading)


def _from_xml(file: IO[bytes], reading: Reading) -> Iterator[Entry]:
    if (root := markup.root_name(file)) not in _READERS:
        raise InputError(_("this is not a TBX or MultiTerm file: its root element is <%(name)s>") % {"name": root})
    for count, record in enumerate(_READERS[root](file, reading)):
        if not count % 1000:
            reading.progress(gettext_noop("Reading"), count, 0)
        if count == MAX_ENTRIES:
            raise too_many()
        yield Entry(record)
