"""Clearing the hidden rows of imports that were killed and will not be resumed."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from termbank.jobs import queue
from termbank.jobs.kinds import Kind, Outcome
from termbank.jobs.running import Run
from termbank.models import Batch, Job
from termbank.services import importing

CLEAR = Kind(gettext_noop("Clear an interrupted import"), "termbank.jobs.leftovers.clear")
PATIENCE = timedelta(minutes=10)


def request_clearing() -> None:
    """The clearing is a job with the corpus's lock, so it cannot meet an import that is still being written."""
    long_ago = timezone.now() - PATIENCE
    for name in set(Batch.objects.filter(complete=False, created__lt=long_ago).values_list("corpus__name", flat=True)):
        jobs = Job.objects.filter(lock=importing.lock_for(name))
        if not (jobs.filter(status__in=Job.ACTIVE) | jobs.filter(handler=CLEAR.handler, created__gt=long_ago)).exists():
            queue.enqueue(CLEAR, {"corpus_name": name}, lock=importing.lock_for(name))


def clear(run: Run, corpus_name: str) -> Outcome:
    for batch in Batch.objects.filter(corpus__name=corpus_name, complete=False):
        importing.discard(batch)
    return Outcome(_("Nothing of the interrupted import into “%(name)s” is left.") % {"name": corpus_name})
