"""Taking jobs from Celery."""

from django.db import close_old_connections

from termbank.jobs import queue
from termbank.jobs.running import run_job
from termbank.site.celery import RUN_JOB, app


def consume(name: str) -> bool:
    """Run the jobs of one queue as they are delivered. Celery reconnects by itself to a broker that was away."""
    app.task(name=RUN_JOB, lazy=False)(_run)
    app.WorkController(queues=[name], without_gossip=True, without_mingle=True, without_heartbeat=True).start()
    return False


def _run(job_id: int) -> None:
    close_old_connections()
    if run_job(job_id):
        queue.redeliver()  # jobs that were turned away while this one held their lock
