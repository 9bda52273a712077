"""Clearing the hidden rows of imports that were killed and will not be resumed."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from termbank.corpus.corpora import lock_for
from termbank.corpus.importing import store
from termbank.corpus.kinds import CLEAR
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Import, Job

PATIENCE = timedelta(minutes=10)


def request_clearing(**kwargs: Any) -> None:
    """The clearing is a job with the corpus's lock, so it cannot meet an import that is still being written."""
    long_ago = timezone.now() - PATIENCE
    unfinished = Import.objects.filter(complete=False, created__lt=long_ago, corpus__deleted=False)
    for name in set(unfinished.values_list("corpus__name", flat=True)):
        jobs = Job.objects.filter(lock=lock_for(name))
        if not (jobs.filter(status__in=Job.ACTIVE) | jobs.filter(kind=CLEAR.name, created__gt=long_ago)).exists():
            queue.enqueue(CLEAR, {"corpus_name": name}, lock=lock_for(name))


def clear(run: Run, corpus_name: str) -> Outcome:
    store.clear_leftovers(corpus_name)
    return Outcome(_("Nothing of the interrupted import into “%(name)s” is left.") % {"name": corpus_name})
