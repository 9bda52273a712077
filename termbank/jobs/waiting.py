"""Waiting for a job from the command line, or from another job."""

import time

from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import Progress as Bars

from mcgnn.core.errors import UserError
from termbank.jobs import queue
from termbank.jobs.run import Run
from termbank.jobs.running import run_job
from termbank.jobs.tick import Recovery
from termbank.models import Job

POLL_SECONDS = 0.2


def wait(job: Job) -> Job:
    """Show progress until the job ends, running it here if no worker will. Raises `UserError` unless it succeeds."""
    console, recover = Console(stderr=True), Recovery()
    with Bars(console=console, transient=True, disable=not console.is_terminal) as bars:
        bar = bars.add_task(str(job), total=None)
        shown = ""

        def show(stage: str, done: int, total: int, /) -> None:
            nonlocal shown
            if stage and stage != shown:
                shown = stage
                bars.reset(bar, description=stage.replace("[", r"\["))
            bars.update(bar, completed=done, total=total or None)

        def follow() -> None:
            while job.is_active:
                recover()
                if queue.is_served(job.queue) or not run_job(job.pk, show):
                    show(job.stage, job.done, job.total)
                    time.sleep(POLL_SECONDS)
                job.refresh_from_db()

        try:
            follow()
        except KeyboardInterrupt:
            queue.cancel(job)
            job.refresh_from_db()
            if not job.outcome:
                raise
            console.print(_("It is too late to cancel: the result is stored. Finishing."))
            follow()
    return _succeeded(job)


def within(run: Run, job: Job) -> Job:
    """For a job that needs another's result. It runs the other itself, which might else wait behind it for ever."""
    while job.is_active:
        if not run_job(job.pk, run.report):
            for holder in Job.objects.filter(lock=job.lock, status=Job.Status.RUNNING)[:1]:
                run.report(holder.stage, holder.done, holder.total)
            time.sleep(POLL_SECONDS)
        run.check()
        job.refresh_from_db()
    return _succeeded(job)


def _succeeded(job: Job) -> Job:
    if job.status != Job.Status.SUCCEEDED:
        raise UserError(job.message or _("The job was cancelled."))
    return job
