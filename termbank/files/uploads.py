"""Files that wait for their import. They lie in the default storage, where any worker can reach them."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import PureWindowsPath
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from termbank.formats import limits
from termbank.models import Job, Upload, User

KEPT_FOR = timedelta(days=1)
MAX_FILES = 100


def receive(files: Iterable[tuple[str, IO[bytes]]], user: User | None) -> Upload:
    """Store seekable files under their names. What they hold is judged later."""
    named = [(_clean(name), file) for name, file in files]
    if not 0 < len(named) <= MAX_FILES:
        raise UserError(_("Choose 1 to %(limit)d files.") % {"limit": MAX_FILES})
    for name, file in named:
        try:
            limits.check_size(limits.size_of(file))
        except InputError as error:
            raise error.at(file=name) from None
    upload = Upload(user=user)
    upload.files = [[name, f"uploads/{upload.pk}-{number}"] for number, (name, _file) in enumerate(named)]
    upload.save()  # first, so that whatever a crash leaves in the storage is swept
    try:
        for (_name, path), (_same, file) in zip(upload.files, named, strict=True):
            default_storage.save(path, file if isinstance(file, File) else File(file))
    except BaseException:
        remove(upload)
        raise
    return upload


def names(upload: Upload) -> list[str]:
    return [name for name, _path in upload.files]


@contextmanager
def opened(upload: Upload, number: int) -> Iterator[IO[bytes]]:
    """One of the files, seekable. An `InputError` raised inside gets the file's name."""
    name, path = upload.files[number]
    try:
        with default_storage.open(path, "rb") as stored:
            if stored.seekable():
                yield cast(IO[bytes], stored)
            else:
                with tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(stored, copy)
                    yield copy
    except InputError as error:
        raise error.at(file=name) from None


def remove(upload: Upload) -> None:
    for _name, path in upload.files:
        default_storage.delete(path)
    Upload.objects.filter(pk=upload.pk).delete()


def sweep(**kwargs: Any) -> None:
    """Remove the uploads that were never confirmed, or whose import was cancelled and not tried again."""
    for upload in Upload.objects.filter(created__lt=timezone.now() - KEPT_FOR):
        if not Job.objects.filter(status__in=Job.ACTIVE, arguments__upload=str(upload.pk)).exists():
            with suppress(OSError):
                remove(upload)


def _clean(name: str) -> str:
    """A name becomes a document's, so it loses its folders and whatever a database cannot store."""
    return "".join(c if c.isprintable() or c == "\u3000" else "_" for c in PureWindowsPath(name).name)[-200:] or "file"
