"""The check that workbooks, DOCX and EPUB pass before they are unpacked."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from termbank.formats.limits import MAX_BOOK_XML, MAX_COMPRESSION, MAX_UNPACKED, MEGABYTE, size_of

MAX_MEMBERS = 50_000


def is_zip(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(4) == b"PK\x03\x04"


def members(file: IO[bytes]) -> dict[str, int]:
    """The unpacked size of each member, by name. `zipfile` never reads past the size that a member declares."""
    allowed = min(MAX_UNPACKED, max(size_of(file) * MAX_COMPRESSION, 10 * MEGABYTE))
    with damage_reported(), zipfile.ZipFile(file) as archive:
        entries = archive.infolist()
        if len(entries) > MAX_MEMBERS or sum(entry.file_size for entry in entries) > allowed:
            raise InputError(_("the file unpacks to more than %(limit)d MB") % {"limit": allowed // MEGABYTE})
        for entry in entries:
            with archive.open(entry) as member:
                if entry.filename.endswith((".xml", ".rels")) and b"<!ENTITY" in member.read(4096):
                    raise InputError(_("the file declares XML entities, which are not allowed"))
    return {entry.filename: entry.file_size for entry in entries}


@contextmanager
def opened(file: IO[bytes], texts: tuple[str, ...]) -> Iterator[zipfile.ZipFile]:
    """A document whose members with these endings are going to be read whole."""
    if sum(size for name, size in members(file).items() if name.lower().endswith(texts)) > MAX_BOOK_XML:
        raise InputError(_("the file unpacks to more than %(limit)d MB") % {"limit": MAX_BOOK_XML // MEGABYTE})
    with damage_reported(), zipfile.ZipFile(file) as archive:
        yield archive


def encrypted() -> InputError:
    return InputError(_("the file is encrypted; ask for a copy without a password or copy protection"))


@contextmanager
def damage_reported() -> Iterator[None]:
    """Libraries meet a damaged file with any of a dozen exceptions."""
    try:
        yield
    except (UserError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic of the workbook reader is no Exception
        raise InputError(_("the file is damaged or cut short (%(cause)s)") % {"cause": str(error)[:200]}) from None
