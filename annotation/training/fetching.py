"""Getting the encoder and the parsers ahead of need: from the network, or from another computer's file."""

import uuid
from dataclasses import astuple
from urllib.parse import urlsplit

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.training.kinds import DOWNLOAD, UNPACK
from mcgnn import downloads
from mcgnn.alignment import encoder_name
from mcgnn.core.errors import UserError
from mcgnn.downloads import packs, sources
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Job, User
from termbank.people import audit

LOCK = "downloads"

# mcgnn names these stages in English; marking them here puts them in the catalogue.
STAGES = (
    gettext_noop("Downloading the encoder (MB)"),
    gettext_noop("Downloading the Chinese parser (MB)"),
    gettext_noop("Downloading the English parser (MB)"),
    gettext_noop("Unpacking the models (MB)"),
)


def lacking(*, aligner: bool = False, encoder: bool = False, parsers: bool = False) -> list[downloads.Need]:
    """Those of these that are not on this machine. A trained model holds its encoder, and needs only the parsers."""
    encoders = {aligner and encoder_name(), encoder and downloads.default_encoder()}
    absent = (need for need in downloads.needs() if not need.is_here)
    return [need for need in absent if (need.name in encoders if need.purpose == "encoder" else parsers)]


def choose(mirror: sources.Sources, user: User) -> None:
    if mirror != sources.chosen():
        sources.choose(mirror)
        _stop_downloading()
        audit.record(user, "model.mirror", ", ".join(str(urlsplit(one).hostname) for one in astuple(mirror)))


def request(user: User) -> Job:
    return queue.active(DOWNLOAD).filter(cancel_requested=False).first() or queue.enqueue(
        DOWNLOAD, user=user, lock=LOCK
    )


def upload(pack: "File[bytes]", user: User) -> Job:
    stored = default_storage.save(f"uploads/{uuid.uuid4()}.pack", pack)
    audit.record(user, "model.upload", pack.name)
    _stop_downloading()
    return queue.enqueue(UNPACK, {"upload": stored}, user=user, lock=LOCK)


def _stop_downloading() -> None:
    """Whoever turns to another source should not have to wait for a download that crawls."""
    for job in queue.active(DOWNLOAD):
        queue.cancel(job)


def jobs_to_show() -> list[Job]:
    jobs = Job.objects.filter(lock=LOCK).order_by("-pk")
    return list(jobs.filter(status__in=Job.ACTIVE)) or list(jobs[:1])


def download(run: Run) -> Outcome:
    downloads.download_all(run.progress)
    return _outcome()


def unpack(run: Run, upload: str) -> Outcome:
    if not default_storage.exists(upload):
        raise UserError(_("The file is no longer here. Upload it again."))
    try:
        with default_storage.open(upload) as pack:
            packs.install(pack, run.progress)
    finally:
        default_storage.delete(upload)
    return _outcome()


def _outcome() -> Outcome:
    if missing := downloads.missing():
        return Outcome(_("Still missing: %(names)s") % {"names": ", ".join(missing)})
    return Outcome(_("Every model is on this computer. Termbank needs the network no more."))
