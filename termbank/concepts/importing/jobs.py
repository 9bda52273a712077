"""Imports, and previews that take too long for a page, as jobs."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from termbank import suggestions
from termbank.concepts import kinds
from termbank.concepts.importing import storing
from termbank.files import uploads
from termbank.formats import limits
from termbank.formats.terms.entries import Choices
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Job, Upload
from termbank.people import access, audit

LOCK = "termbase"
QUICK_ROWS = 2000
QUICK_BYTES = 3_000_000


class _TooLong(BaseException):
    """Passes through the readers, which take any other exception for a damaged file."""


def start(upload: Upload, choices: Choices | None = None) -> Job:
    """Queue the import of an upload's first file, as the person who uploaded it."""
    if upload.user:
        access.require_editor(upload.user)
    running = queue.active(kinds.IMPORT).filter(arguments__upload=str(upload.pk)).first()
    return running or queue.enqueue(kinds.IMPORT, _arguments(upload, choices or Choices()), user=upload.user, lock=LOCK)


def preview_of(upload: Upload, choices: Choices) -> dict[str, Any] | Job:
    """The report of a short file at once. For a long one, the job whose result will hold it as "preview"."""

    def while_short(stage: str, done: int, total: int, /) -> None:
        if max(done, total) > QUICK_ROWS:
            raise _TooLong

    with suppress(_TooLong), uploads.opened(upload, 0) as file:
        if limits.size_of(file) <= QUICK_BYTES:
            return storing.preview(file, upload.user, while_short, choices).to_json()
    arguments = _arguments(upload, choices)
    for job in _previews(upload).filter(status__in=Job.ACTIVE):
        if job.arguments == arguments:
            return job
        queue.cancel(job)
    return queue.enqueue(kinds.PREVIEW, arguments, user=upload.user)


def latest_preview(upload: Upload) -> Job | None:
    return _previews(upload).order_by("pk").last()


def run_preview(run: Run, upload: str, choices: dict[str, Any]) -> Outcome:
    files = _upload(upload)
    with uploads.opened(files, 0) as file:
        report = storing.preview(file, files.user, run.progress, Choices(**choices))
    url = reverse("terms-preview", args=[upload])
    return Outcome(report.refusal or report.lines()[0], {"url": url, "preview": report.to_json()})


def run_import(run: Run, upload: str, choices: dict[str, Any] | None = None) -> Outcome:
    files = _upload(upload)
    name = uploads.names(files)[0]
    try:
        with uploads.opened(files, 0) as file:
            report = storing.store(file, files.user, run.progress, Choices(**choices or {}), name=name, upload=files.pk)
    except InputError:
        uploads.remove(files)
        raise
    finally:
        if suggestions.is_behind():  # after a cancel too
            suggestions.request_update(run.job.user)
    audit.record(files.user, "terms.import", name, **report.totals)
    _previews(files).exclude(status__in=Job.ACTIVE).delete()
    uploads.remove(files)
    lines = report.lines()
    return Outcome("\n".join(lines), {"url": reverse("termbase"), **report.totals, "notes": lines[1:]})


def _previews(upload: Upload) -> QuerySet[Job]:
    return Job.objects.filter(kind=kinds.PREVIEW.name, arguments__upload=str(upload.pk))


def _arguments(upload: Upload, choices: Choices) -> dict[str, Any]:
    return {"upload": str(upload.pk), "choices": asdict(choices)}


def _upload(upload_id: str) -> Upload:
    if upload := Upload.objects.filter(pk=upload_id).first():
        return upload
    raise UserError(_("The uploaded files are no longer here. Import them again."))
