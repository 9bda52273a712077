"""What must follow a commit, such as proposing concepts for imported links. It finishes whatever interrupts it.

    with follow_ups.afterwards(run) as owe:
        with transaction.atomic():
            ...
            owe(AFTER_IMPORT, import_id=origin.pk)

The debt is a row of that transaction, so it exists exactly if the work does. It is paid when the block ends, after a
cancel, an error or Ctrl+C too. After a kill it is paid by the job's next run, by a worker, or by the next command.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from mcgnn.core.progress import Progress, silent
from termbank.db.bulk import chunks
from termbank.jobs import kinds, queue
from termbank.jobs.kinds import FINISH, FollowUp, Outcome
from termbank.jobs.run import Run
from termbank.models.jobs import Debt, Job

PATIENCE = timedelta(seconds=30)  # for a request to pay its own debt
PAUSE = timedelta(minutes=10)  # before another try at a debt that could not be paid

logger = logging.getLogger(__name__)


@contextmanager
def afterwards(run: Run | None = None) -> Iterator[Callable[..., None]]:
    """Enter it outside any transaction. The same debt may be owed in each turn of a loop, and is paid once."""
    owed: list[int] = []

    def owe(follow_up: FollowUp, **arguments: Any) -> None:
        owed.append(Debt.objects.create(name=follow_up.name, arguments=arguments, job=run.job if run else None).pk)

    try:
        yield owe
    finally:
        if run:
            pay(Debt.objects.filter(job=run.job), run.report)
        elif owed:
            pay(Debt.objects.filter(pk__in=owed))


def pay(debts: QuerySet[Debt], progress: Progress = silent) -> None:
    left = list(debts.order_by("pk"))
    while left:
        first = left[0]
        import_string(kinds.follow_up_named(first.name).handler)(progress, **first.arguments)
        paid = {debt.pk for debt in left if (debt.name, debt.arguments) == (first.name, first.arguments)}
        for some in chunks(paid):
            Debt.objects.filter(pk__in=some).delete()
        left = [debt for debt in left if debt.pk not in paid]


def catch_up() -> None:
    """For a command, before it reads anything: there may be no worker to finish what a killed command began."""
    try:
        pay(Debt.objects.all())
    except Exception:  # one debt that cannot be paid must not stop every command
        logger.exception("Interrupted work could not be finished")


def request_finishing(**kwargs: Any) -> None:
    jobs = Job.objects.filter(kind=FINISH.name)
    if _abandoned().exists():
        gave_up = ~Q(status=Job.Status.SUCCEEDED) & Q(created__gt=timezone.now() - PAUSE)
        if not jobs.filter(Q(status__in=Job.ACTIVE) | gave_up).exists():
            queue.enqueue(FINISH, lock=FINISH.name)


def run_finish(run: Run) -> Outcome:
    pay(_abandoned(), run.report)
    return Outcome(_("The interrupted work is finished."))


def _abandoned() -> QuerySet[Debt]:
    return Debt.objects.exclude(job__status__in=Job.ACTIVE).exclude(job=None, created__gt=timezone.now() - PATIENCE)
