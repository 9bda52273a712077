"""Running one job under a lease."""

import logging
import threading
import time
import uuid
from typing import Any

from django.db import Error as DatabaseError
from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress, silent
from termbank.jobs import kinds
from termbank.jobs.kinds import Outcome
from termbank.jobs.queue import LEASE, put_back
from termbank.models import Job

HEARTBEAT_SECONDS = 1.0

logger = logging.getLogger(__name__)

_leases: set[uuid.UUID | None] = set()  # of the jobs that this process is running


class Stopped(BaseException):
    """Raised from `Run.progress`: the job was cancelled, or another run has taken it over."""


class Run:
    """A handler's view of its job. Its reports reach the database from another thread, with the lease."""

    def __init__(self, job: Job, watcher: Progress = silent) -> None:
        self.job = job
        self._watcher = watcher
        self._stop = threading.Event()
        self._report: dict[str, Any] = {"stage": "", "done": 0, "total": 0, "seconds_left": None, "log": job.log}
        self._stage_began = (time.monotonic(), 0)

    def progress(self, stage: str, done: int, total: int, /) -> None:
        self.check()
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

    def confirm(self) -> None:
        """Call inside the transaction that makes a result visible: it commits only if this run still owns the job."""
        if not self._own_row().filter(cancel_requested=False).update(lease_until=timezone.now() + LEASE):
            raise Stopped

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease)

    def _keep_alive(self, ended: threading.Event) -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                renewed = self._own_row().update(lease_until=timezone.now() + LEASE, **self._report)
                if not renewed or self._own_row().filter(cancel_requested=True).exists():
                    self._stop.set()
            except DatabaseError:
                connection.close()  # the database may be restarting; the next beat connects again
        connection.close()

    def _end(self, status: str, message: str = "", result: dict[str, Any] | None = None) -> None:
        _reconnect()
        self._own_row().update(
            status=status, message=message, result=result or {}, lease=None, finished=timezone.now(), **self._report
        )


def run_job(job_id: int, watcher: Progress = silent) -> bool:
    """Run the job if it is waiting and its lock is free. A second delivery finds it taken and returns False."""
    job = _claim(job_id)
    if job is None:
        return False
    run, ended = Run(job, watcher), threading.Event()
    heartbeat = threading.Thread(target=run._keep_alive, args=(ended,), daemon=True)
    heartbeat.start()
    _leases.add(job.lease)
    try:
        with translation.override(job.language):
            outcome: Outcome = import_string(kinds.named(job.kind).handler)(run, **job.arguments)
        run._end(Job.Status.SUCCEEDED, outcome.message, dict(outcome.result))
    except Stopped:
        run._end(Job.Status.CANCELLED)
    except KeyboardInterrupt:
        run._end(Job.Status.CANCELLED)
        raise
    except (OperationalError, InterfaceError) as error:  # the database restarted, say: no fault of the job's
        logger.exception("Job %s lost the database", job.pk)
        _reconnect()
        put_back(run._own_row(), _("The database reports: %(error)s") % {"error": error})
    except (UserError, OSError) as error:
        run._end(Job.Status.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        run._end(
            Job.Status.FAILED, _("Unexpected error: %(error)s. Details are in termbank.log.") % {"error": repr(error)}
        )
    finally:
        ended.set()
        heartbeat.join()
        _leases.discard(job.lease)
    return True


def hand_back() -> None:
    """Return this process's jobs to the queue, as it is about to exit."""
    own = Job.objects.filter(status=Job.Status.RUNNING, lease__in=list(_leases))
    own.filter(cancel_requested=True).update(status=Job.Status.CANCELLED, lease=None, finished=timezone.now())
    own.update(status=Job.Status.QUEUED, lease=None)


def _reconnect() -> None:
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def _claim(job_id: int) -> Job | None:
    lease, now = uuid.uuid4(), timezone.now()
    try:
        with transaction.atomic():
            Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(
                status=Job.Status.RUNNING, lease=lease, lease_until=now + LEASE, started=now
            )
    except IntegrityError:  # a running job holds its lock
        return None
    return Job.objects.filter(pk=job_id, lease=lease).first()
