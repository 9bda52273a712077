"""One way in for every kind of glossary file."""

from collections.abc import Iterator
from typing import IO

from termbank.formats import limits
from termbank.formats.notes import Notes
from termbank.formats.terms import table, tbx_reader
from termbank.formats.terms.records import ConceptRecord

_BEFORE_MARKUP = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # byte order marks, the other half of UTF-16, and white space


def read(file: IO[bytes], notes: Notes) -> Iterator[ConceptRecord]:
    """The content tells the format. A table's first cell may be <a>, so XML must show its declaration or root."""
    limits.check_size(limits.size_of(file))
    start = file.read(2000).lstrip(_BEFORE_MARKUP).replace(b"\x00", b"")
    file.seek(0)
    is_xml = start.startswith((b"<?", b"<!", b"<tbx", b"<martif", b"<tmx", b"<xliff", b"<html"))
    return tbx_reader.read(file, notes) if is_xml else table.read(file, notes)
