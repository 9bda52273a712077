"""Running one job under a lease."""

import logging
import threading
import uuid

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress, silent
from termbank import signals
from termbank.jobs import follow_ups, kinds
from termbank.jobs.kinds import Outcome
from termbank.jobs.queue import LEASE, put_back
from termbank.jobs.run import Run, Stopped
from termbank.models.jobs import Debt, Job

__all__ = ["Run", "Stopped", "hand_back", "run_job"]

HEARTBEAT_SECONDS = 1.0

logger = logging.getLogger(__name__)

_leases: set[uuid.UUID | None] = set()  # of the jobs that this process is running


def run_job(job_id: int, watcher: Progress = silent) -> bool:
    """Run the job if it is waiting and its lock is free. A second delivery finds it taken and returns False."""
    job = _claim(job_id)
    if job is None:
        return False
    run, ended = Run(job, watcher), threading.Event()
    heartbeat = threading.Thread(target=run.keep_alive, args=(ended, HEARTBEAT_SECONDS), daemon=True)
    heartbeat.start()
    _leases.add(job.lease)
    try:
        with translation.override(job.language):
            try:
                outcome = _perform(run)
            finally:
                _reconnect()
        run.end(Job.Status.SUCCEEDED, outcome.message, dict(outcome.result))
    except (Stopped, KeyboardInterrupt) as stop:
        run.own_row().filter(outcome__isnull=False).update(status=Job.Status.QUEUED, lease=None)
        run.end(Job.Status.CANCELLED)
        if isinstance(stop, KeyboardInterrupt):
            raise
    except (OperationalError, InterfaceError) as error:  # the database restarted, say: no fault of the job's
        logger.exception("Job %s lost the database", job.pk)
        _reconnect()
        put_back(run.own_row(), _("The database reports: %(error)s") % {"error": error})
    except (UserError, OSError) as error:
        run.end(Job.Status.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        run.end(
            Job.Status.FAILED, _("Unexpected error: %(error)s. Details are in termbank.log.") % {"error": repr(error)}
        )
    finally:
        ended.set()
        heartbeat.join()
        _leases.discard(job.lease)
    signals.job_ended.send_robust(Job)
    return True


def hand_back() -> None:
    """Return this process's jobs to the queue, as it is about to exit."""
    own = Job.objects.filter(status=Job.Status.RUNNING, lease__in=list(_leases))
    own.filter(cancel_requested=True).update(status=Job.Status.CANCELLED, lease=None, finished=timezone.now())
    own.update(status=Job.Status.QUEUED, lease=None)


def _perform(run: Run) -> Outcome:
    job = run.job
    if job.outcome:
        follow_ups.pay(Debt.objects.filter(job=job), run.report)
        return Outcome(**job.outcome)
    outcome: Outcome = import_string(kinds.named(job.kind).handler)(run, **job.arguments)
    return outcome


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
