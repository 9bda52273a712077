"""The loops of a worker process and of the scheduler."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Sequence
from functools import partial

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone
from django.utils.module_loading import import_string

from termbank.jobs import queue, running
from termbank.jobs.tick import TICK_SECONDS, Recovery, tick
from termbank.models import Worker

POLL_SECONDS = 0.5

logger = logging.getLogger(__name__)


def work(queues: Sequence[str], stop: threading.Event) -> None:
    """Run jobs, one thread a queue, until `stop` is set. Running jobs then go back, and the process must exit.

    With Celery a process serves one queue.
    """
    name = f"{socket.gethostname()}:{os.getpid()}"
    take = import_string("termbank.jobs.consuming.consume") if settings.REDIS_URL else _run_next
    for lane in queues:
        threading.Thread(target=_repeat, args=(partial(take, lane), POLL_SECONDS, stop), daemon=True).start()
    if not settings.REDIS_URL:
        threading.Thread(target=_repeat, args=(tick, TICK_SECONDS, stop), daemon=True).start()
    recover = Recovery()

    def announce() -> None:
        Worker.objects.update_or_create(name=name, defaults={"queues": list(queues), "seen": timezone.now()})
        recover()

    try:
        _repeat(announce, TICK_SECONDS, stop)
    finally:
        running.hand_back()
        Worker.objects.filter(name=name).delete()


def beat(stop: threading.Event) -> None:
    """The tick runs here and not as a message, so it neither waits behind a long job nor needs the broker."""
    recover = Recovery()

    def step() -> None:
        recover()
        tick()

    _repeat(step, TICK_SECONDS, stop)


def _run_next(lane: str) -> bool:
    job = queue.ready().filter(queue=lane).first()
    return job is not None and running.run_job(job.pk)


def _repeat(step: Callable[[], bool | None], pause: float, stop: threading.Event) -> None:
    """`step` returns whether there may be more to do at once. A database that is away does not end the loop."""
    while not stop.is_set():
        busy = None
        try:
            close_old_connections()
            busy = step()
        except Exception:
            logger.exception("The worker will try again")
            stop.wait(1)
        if not busy:
            stop.wait(pause)
