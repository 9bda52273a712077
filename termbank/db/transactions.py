"""Transactions for long work: reading from one snapshot, and writing in turns."""

import threading
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction

from mcgnn.core.progress import Progress, silent

_T = TypeVar("_T")

TURN_SECONDS = 0.06
# SQLite has one lock and no queue for it: a writer that waits tries again every 25 ms at most, for its first 130 ms.
GAP_SECONDS = 0.03
SMALLEST_TURN, FIRST_TURN, LARGEST_TURN = 10, 25, 500

_last_turn = threading.local()


def in_turns(items: Iterable[_T], progress: Progress = silent, stage: str = "") -> Iterator[list[_T]]:
    """The one way to write for long: the loop's body is a transaction, and people's saves get in between two.

    Each list is as long as the body can take in about `TURN_SECONDS`.
    """
    total = len(items) if isinstance(items, Sized) else 0
    left, size, done = iter(items), FIRST_TURN, 0
    while step := list(islice(left, size)):
        progress(stage, done, total)
        with _giving_way():
            began = time.monotonic()
            yield step
        fitting = len(step) * TURN_SECONDS / max(time.monotonic() - began, 0.001)
        size = int(max(SMALLEST_TURN, min(fitting, 2 * size, LARGEST_TURN)))
        done += len(step)


@contextmanager
def turn() -> Iterator[None]:
    """One short transaction of a long operation that cuts up its own work."""
    with _giving_way(), transaction.atomic():
        yield


def outlast_writers() -> None:
    """Wait until the transactions that are writing now have ended. On SQLite, taking the lock does that anyway."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            writers = "SELECT backend_xid::text FROM pg_stat_activity WHERE datname = current_database()"
            earlier = {xid for (xid,) in cursor.execute(writers).fetchall() if xid}
            while earlier := earlier & {xid for (xid,) in cursor.execute(writers).fetchall()}:
                time.sleep(TURN_SECONDS)


@contextmanager
def _giving_way() -> Iterator[None]:
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(max(0.0, getattr(_last_turn, "ended", 0.0) + GAP_SECONDS - time.monotonic()))
    yield
    _last_turn.ended = time.monotonic()


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database as of one moment, and no writer waits for it. Write nothing inside."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        sqlite: Any = connection
        sqlite.ensure_connection()
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = usual
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
