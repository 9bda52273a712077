"""Adding, cancelling and recovering jobs."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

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
    for job in Job.objects.filter(handler=kind.handler, status=Job.Status.QUEUED, corpus=corpus):
        if job.arguments == wanted:
            return job
    return Job.objects.create(
        handler=kind.handler, title=kind.title, queue=kind.queue, arguments=wanted, user=user, corpus=corpus, lock=lock
    )


def active(kind: Kind) -> QuerySet[Job]:
    return Job.objects.filter(handler=kind.handler, status__in=Job.ACTIVE).order_by("pk")


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    jobs = Job.objects.filter(pk=job.pk)
    jobs.filter(status=Job.Status.QUEUED).update(status=Job.Status.CANCELLED, finished=timezone.now())
    jobs.filter(status=Job.Status.RUNNING).update(cancel_requested=True)


def retry(job: Job) -> None:
    Job.objects.filter(pk=job.pk, status__in=[Job.Status.FAILED, Job.Status.CANCELLED]).update(
        status=Job.Status.QUEUED, cancel_requested=False, crashes=0, message="", finished=None
    )


def recover() -> None:
    """Take back the jobs whose runs stopped renewing their leases."""
    now = timezone.now()
    lost = Job.objects.filter(status=Job.Status.RUNNING, lease_until__lt=now)
    if lost.exists():
        lost.filter(cancel_requested=True).update(status=Job.Status.CANCELLED, lease=None, finished=now)
        message = _("The worker died each time it ran this job. The machine may be out of memory.")
        lost.filter(crashes__gte=MAX_CRASHES).update(
            status=Job.Status.FAILED, lease=None, finished=now, message=message
        )
        lost.update(status=Job.Status.QUEUED, lease=None, crashes=F("crashes") + 1)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=timezone.now() - LEASE).order_by("name")


def is_served(queue: str) -> bool:
    return any(queue in worker.queues for worker in live_workers())
