"""A handler's view of its job."""

import threading
import time
from dataclasses import asdict
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from mcgnn.core.progress import Progress, silent
from termbank.jobs.kinds import Outcome
from termbank.jobs.queue import LEASE
from termbank.models import Job


class Stopped(BaseException):
    """Raised from `Run.progress`: the job was cancelled, or another run has taken it over."""


class Run:
    """Its reports reach the database from another thread, with the lease."""

    def __init__(self, job: Job, watcher: Progress = silent) -> None:
        self.job = job
        self._watcher = watcher
        self._stop = threading.Event()
        self._report: dict[str, Any] = {"stage": "", "done": 0, "total": 0, "seconds_left": None, "log": job.log}
        self._stage_began = (time.monotonic(), 0)

    def progress(self, stage: str, done: int, total: int, /) -> None:
        self.check()
        self.report(stage, done, total)

    def report(self, stage: str, done: int, total: int, /) -> None:
        """Progress of work that a cancel must not stop."""
        now = time.monotonic()
        if stage != self._report["stage"]:
            self._stage_began = (now, done)
        began, done_then = self._stage_began
        left = (now - began) * (total - done) / (done - done_then) if total >= done > done_then else None
        self._report.update(stage=stage[:200], done=done, total=total, seconds_left=left)
        self._watcher(stage, done, total)

    def log(self, line: str) -> None:
        self._report["log"] += f"{timezone.localtime():%H:%M:%S} {line}\n"

    def check(self) -> None:
        if self._stop.is_set():
            raise Stopped

    def confirm(self, outcome: Outcome | None = None) -> None:
        """Call inside the transaction that makes a result visible: it commits only if this run still owns the job.

        Given the outcome, the job is past cancelling. If it is interrupted, its handler is not called again: only its
        follow-ups are finished, and it ends with this outcome.
        """
        reached = {"outcome": asdict(outcome)} if outcome else {}
        if not self.own_row().filter(cancel_requested=False).update(lease_until=timezone.now() + LEASE, **reached):
            raise Stopped

    def own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease)

    def keep_alive(self, ended: threading.Event, seconds: float) -> None:
        while not ended.wait(seconds):
            try:
                renewed = self.own_row().update(lease_until=timezone.now() + LEASE, **self._report)
                if not renewed or self.own_row().filter(cancel_requested=True).exists():
                    self._stop.set()
            except DatabaseError:
                connection.close()  # the database may be restarting; the next beat connects again
        connection.close()

    def end(self, status: str, message: str = "", result: dict[str, Any] | None = None) -> None:
        self.own_row().update(
            status=status, message=message, result=result or {}, lease=None, finished=timezone.now(), **self._report
        )
