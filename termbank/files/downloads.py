"""Files on their way out: written within a request, or by a job that keeps them for its owner to fetch."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar

from django.core.files import File
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.urls import reverse
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from mcgnn.core.errors import UserError
from termbank.models import Job, Role, Upload, User
from termbank.people import access

_T = TypeVar("_T")


@dataclass(frozen=True)
class Format:
    """A subject that keeps a writer with each format adds that field in a subclass."""

    title: StrOrPromise
    extension: str
    media_type: str
    use: StrOrPromise = field(default="", kw_only=True)


def download(stem: str, kind: Format, write: Callable[[IO[bytes]], _T]) -> tuple[FileResponse, _T]:
    """The file and what `write` returned. It passes through the disk, so that a slow client holds no snapshot open."""
    with _scratch() as file:
        written = write(file)
        file.seek(0)
    return FileResponse(file, as_attachment=True, filename=_name(stem, kind), content_type=kind.media_type), written


def keep(
    job: Job, stem: str, kind: Format, write: Callable[[IO[bytes]], _T], *, corpus_id: int | None = None
) -> tuple[dict[str, Any], _T]:
    """The same in a job, whose result the dictionary is. The file stays for a day, while its owner sees the corpus."""
    with _scratch() as file, file:
        written = write(file)
        kept = Upload()  # which is swept with its file
        kept.files = [[_name(stem, kind), f"downloads/{kept.pk}"]]
        kept.save()
        default_storage.save(kept.files[0][1], File(file))
    about = {"id": str(kept.pk), "media_type": kind.media_type, "corpus": corpus_id}
    return {"download": reverse("job-file", args=[job.pk]), "file": about}, written


def of_job(job: Job, user: User) -> FileResponse:
    """Only for its owner, since a file holds what that person may see."""
    about = job.result.get("file")
    if not about or job.user != user:
        raise Http404
    if about["corpus"]:
        access.get_corpus(user, about["corpus"], Role.VIEWER)
    if not (kept := Upload.objects.filter(pk=about["id"]).first()):
        raise UserError(_("This file was kept for a day. Export it again."))
    [(name, path)] = kept.files
    file = default_storage.open(path, "rb")
    return FileResponse(file, as_attachment=True, filename=name, content_type=about["media_type"])


@contextmanager
def _scratch() -> Iterator[IO[bytes]]:
    """A temporary file, which stays open unless the block fails."""
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            yield file
        except BaseException:
            with suppress(OSError):  # on a full disk, closing fails as writing did
                file.close()
            raise
    except OSError as error:
        raise UserError(_("The file could not be written: %(cause)s") % {"cause": error.strerror or error}) from error


def _name(stem: str, kind: Format) -> str:
    return "".join(character if character.isalnum() else "-" for character in stem[:80]) + f".{kind.extension}"
