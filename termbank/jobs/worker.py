"""The loops of a worker process and of the scheduler."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from django.conf import settings
from django.db import close_old_connections
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from termbank.jobs import kinds, queue, running
from termbank.jobs.tick import TICK_SECONDS, Recovery, tick
from termbank.models import Worker

POLL_SECONDS = 0.5

logger = logging.getLogger(__name__)


def work(queues: Sequence[str], stop: threading.Event) -> None:
    """Run jobs, one thread a lane, until `stop` is set. Running jobs then go back, and the process must exit.

    With Celery a process serves one queue.
    """
    name = f"{socket.gethostname()}:{os.getpid()}"
    for take in _lanes(queues):
        threading.Thread(target=_repeat, args=(take, POLL_SECONDS, stop), daemon=True).start()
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


def _lanes(queues: Sequence[str]) -> Iterator[Callable[[], bool]]:
    for name in queues:
        if settings.REDIS_URL:
            yield partial(import_string("termbank.jobs.consuming.consume"), name)
            continue
        lengthy = [kind.name for kind in kinds.declared() if kind.queue == name and kind.lengthy]
        yield partial(_run_next, Q(queue=name) & ~Q(kind__in=lengthy))
        if lengthy:
            yield partial(_run_next, Q(queue=name, kind__in=lengthy))


def _run_next(lane: Q) -> bool:
    job = queue.ready().filter(lane).first()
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
