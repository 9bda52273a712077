"""The worker that needs no broker: one thread per queue, polling the jobs table."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Sequence

from django.db import close_old_connections
from django.utils import timezone

from termbank.jobs import queue
from termbank.jobs.running import run_job
from termbank.models import Job, Worker

POLL_SECONDS = 0.5
PRESENCE_SECONDS = 5.0

logger = logging.getLogger(__name__)


def work(queues: Sequence[str], stop: threading.Event) -> None:
    """Run jobs until `stop` is set. Jobs still running then go back to the queue, and the process must exit."""
    name = f"{socket.gethostname()}:{os.getpid()}"
    lanes = [_Lane(lane) for lane in queues]
    for lane in lanes:
        threading.Thread(target=_repeat, args=(lane.run_next, POLL_SECONDS, stop), daemon=True).start()

    def announce() -> bool:
        Worker.objects.update_or_create(name=name, defaults={"queues": list(queues), "seen": timezone.now()})
        queue.recover()
        return False

    try:
        _repeat(announce, PRESENCE_SECONDS, stop)
    finally:
        unfinished = Job.objects.filter(pk__in=[lane.job_id for lane in lanes], status=Job.Status.RUNNING)
        unfinished.update(status=Job.Status.QUEUED, lease=None)
        Worker.objects.filter(name=name).delete()


class _Lane:
    def __init__(self, name: str) -> None:
        self.name = name
        self.job_id = 0

    def run_next(self) -> bool:
        held = Job.objects.filter(status=Job.Status.RUNNING).exclude(lock="").values("lock")
        job = (
            Job.objects.filter(queue=self.name, status=Job.Status.QUEUED).exclude(lock__in=held).order_by("pk").first()
        )
        if job is None:
            return False
        self.job_id = job.pk
        try:
            return run_job(job.pk)
        finally:
            self.job_id = 0


def _repeat(step: Callable[[], bool], pause: float, stop: threading.Event) -> None:
    """`step` returns whether there may be more to do at once. A database that is away does not end the worker."""
    while not stop.is_set():
        busy = False
        try:
            close_old_connections()
            busy = step()
        except Exception:
            logger.exception("The worker will try again")
        if not busy:
            stop.wait(pause)
