"""Adding, cancelling and recovering jobs."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank.jobs import broker
from termbank.jobs.kinds import Kind
from termbank.models import Corpus, Job, User, Worker

LEASE = timedelta(seconds=20)
MAX_CRASHES = 3  # a job that takes its worker down each time, by running out of memory say, must not loop for ever


@transaction.atomic
def enqueue(
    kind: Kind,
    arguments: Mapping[str, Any] | None = None,
    *,
    user: User | None = None,
    corpus: Corpus | None = None,
    lock: str = "",
) -> Job:
    """If the same work is already waiting, that job is returned instead."""
    wanted = dict(arguments or {})
    for job in Job.objects.filter(kind=kind.name, status=Job.Status.QUEUED, corpus=corpus):
        if job.arguments == wanted:
            return job
    added = Job.objects.create(
        kind=kind.name,
        title=kind.title,
        queue=kind.queue,
        arguments=wanted,
        user=user,
        corpus=corpus,
        lock=lock,
        language=get_language() or "en",
    )
    transaction.on_commit(lambda: broker.deliver([added]))
    return added


def active(kind: Kind) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind.name, status__in=Job.ACTIVE).order_by("pk")


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress, unless it has already stored its result."""
    jobs = Job.objects.filter(pk=job.pk, outcome__isnull=True)
    jobs.filter(status=Job.Status.QUEUED).update(status=Job.Status.CANCELLED, finished=timezone.now())
    jobs.filter(status=Job.Status.RUNNING).update(cancel_requested=True)


def retry(job: Job) -> None:
    if job.lacks_its_files:
        raise UserError(_("The uploaded files are no longer here. Import them again."))
    Job.objects.filter(pk=job.pk, status__in=[Job.Status.FAILED, Job.Status.CANCELLED]).update(
        status=Job.Status.QUEUED, cancel_requested=False, crashes=0, message="", finished=None
    )
    transaction.on_commit(lambda: broker.deliver([job]))


def ready() -> QuerySet[Job]:
    """Waiting jobs whose lock is free, oldest first."""
    held = Job.objects.filter(status=Job.Status.RUNNING).exclude(lock="").values("lock")
    return Job.objects.filter(status=Job.Status.QUEUED).exclude(lock__in=held).order_by("pk")


def redeliver() -> None:
    """Make up for messages that the broker lost, or that came while the job's lock was held."""
    broker.deliver(ready().only("queue"), only_if_idle=True)


def lost() -> QuerySet[Job]:
    return Job.objects.filter(status=Job.Status.RUNNING, lease_until__lt=timezone.now())


def recover() -> None:
    """Take back the jobs whose runs stopped renewing their leases."""
    put_back(lost(), _("The worker died each time it ran this job. The machine may be out of memory."))


@transaction.atomic
def put_back(interrupted: QuerySet[Job], cause: str) -> None:
    """Let these jobs run again, but for those that were cancelled, and those interrupted too often, which fail."""
    ended = {"lease": None, "finished": timezone.now()}
    interrupted.filter(cancel_requested=True).update(status=Job.Status.CANCELLED, **ended)
    interrupted.filter(crashes__gte=MAX_CRASHES).update(status=Job.Status.FAILED, message=cause, **ended)
    interrupted.update(status=Job.Status.QUEUED, lease=None, crashes=F("crashes") + 1)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=timezone.now() - LEASE).order_by("name")


def is_served(queue: str) -> bool:
    return any(queue in worker.queues for worker in live_workers())
