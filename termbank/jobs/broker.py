"""Telling Celery workers about waiting jobs. Without REDIS_URL there is nothing to tell: workers poll."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from termbank.models import Job

logger = logging.getLogger(__name__)


class Unreachable(Exception):
    pass


def deliver(jobs: Iterable[Job], *, only_if_idle: bool = False) -> None:
    """A failure is logged and no more, since the next tick delivers again.

    `only_if_idle` leaves out the queues that still hold messages, so that repeats do not pile up behind a long job.
    """
    if not settings.REDIS_URL or not (jobs := list(jobs)):
        return
    try:
        with connection() as link:
            busy = {name for name in {job.queue for job in jobs} if only_if_idle and _length(link, name)}
            for job in jobs:
                if job.queue not in busy:
                    _celery("app").send_task(_celery("RUN_JOB"), [job.pk], queue=job.queue, connection=link)
    except Unreachable as error:
        logger.warning("Jobs will wait for the broker: %s", error)


@contextmanager
def connection() -> Iterator[Any]:
    try:
        with _celery("app").connection_for_write(transport_options={"max_retries": 0}) as link:
            yield link.ensure_connection(max_retries=0)
    except Exception as error:  # kombu and redis each have a family of their own, and let socket errors through
        raise Unreachable(str(error)) from error


def _length(link: Any, queue: str) -> int:
    return int(link.default_channel.queue_declare(queue).message_count)


def _celery(name: str) -> Any:
    """Loaded on first use, so that an installation without a broker pays neither the time nor the memory."""
    return import_string(f"termbank.site.celery.{name}")
