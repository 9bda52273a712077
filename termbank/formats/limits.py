"""The limits on imported files. docs/importing.md states them."""

import os
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError

MEGABYTE = 1_000_000
MAX_FILE = 1000 * MEGABYTE
MAX_RECORD = 8 * MEGABYTE  # one line, row, translation unit or task
MAX_UNPACKED = 2000 * MEGABYTE  # of a workbook, DOCX or EPUB
MAX_COMPRESSION = 200  # real documents unpack to 5 to 40 times their size
MAX_BOOK = 50_000_000  # characters of a text that is still to be aligned
MAX_BOOK_XML = 200 * MEGABYTE  # of DOCX or EPUB, whose text is read whole
MAX_PAGES = 5000  # of a PDF
MAX_CELLS = 20_000_000  # of a sheet, from its first cell to its last


def size_of(file: IO[bytes]) -> int:
    """Leaves the file at its start."""
    file.seek(0, os.SEEK_END)
    size = file.tell()
    file.seek(0)
    return size


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise InputError(_("the file is larger than %(limit)d MB; split it") % {"limit": MAX_FILE // MEGABYTE})
    if not size:
        raise InputError(_("the file is empty"))


def record_too_large(line: int | None) -> InputError:
    return InputError(_("one record is larger than %(limit)d MB") % {"limit": MAX_RECORD // MEGABYTE}, line=line)
