"""What is done every few seconds: by the polling worker or, with Celery, by `termbank beat`."""

import time
from datetime import datetime, timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from termbank import signals
from termbank.jobs import queue
from termbank.models import Tick, Worker

TICK_SECONDS = 5.0
GRACE_SECONDS = 3.0  # several heartbeats


class Recovery:
    """Takes back lost jobs, but not straight after a pause.

    When a laptop wakes or the database returns, every lease has run out, and the runs need a moment to renew theirs.
    """

    def __init__(self) -> None:
        self._last = 0.0
        self._watching_since = 0.0

    def __call__(self) -> None:
        any_lost = queue.lost().exists()
        now = time.time()  # the monotonic clock may stop during sleep
        if abs(now - self._last) > 2 * TICK_SECONDS:
            self._watching_since = now
        self._last = now
        if any_lost and now - self._watching_since >= GRACE_SECONDS:
            queue.recover()
        queue.redeliver()


def tick() -> None:
    """However many processes call this, one of them does the work in each period."""
    now, period = timezone.now(), timedelta(seconds=TICK_SECONDS - 1)
    _row, is_first = Tick.objects.get_or_create(pk=1)
    if is_first or Tick.objects.exclude(last__range=(now - period, now + period)).update(last=now):
        for stale in (
            Worker.objects.filter(seen__lt=now - 10 * queue.LEASE),
            Session.objects.filter(expire_date__lt=now),
        ):
            if stale.exists():
                stale.delete()
        signals.tick.send_robust(Tick)


def last_tick() -> datetime | None:
    return Tick.objects.values_list("last", flat=True).first()
