"""A corpus to try the product on, made from the model-written starter pairs."""

from django.urls import reverse
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank import starter
from termbank.corpus.corpora import lock_for
from termbank.corpus.importing import store
from termbank.corpus.importing.matching import Source
from termbank.corpus.kinds import CREATE
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run, run_job
from termbank.models import Corpus, Job, User

NAME = "Demo"


def create(user: User) -> Job:
    """It takes a second or two, so it is done at once unless a worker got there first."""
    job = queue.enqueue(CREATE, user=user, lock=lock_for(NAME))
    run_job(job.pk)
    job.refresh_from_db()
    return job


def run_create(run: Run) -> Outcome:
    """Its labels are suggestions, like any that no person has checked. Asking again adds nothing."""
    if Corpus.stored.filter(name=NAME, is_demo=False).exists():
        raise UserError(_("There is already a corpus named %(name)s.") % {"name": NAME})
    source = Source("starter", starter.pairs())
    origin = store.store(NAME, [source], user=run.job.user, demo=True, run=run)
    return Outcome(_("The demo is ready."), {"url": reverse("review", args=[origin.corpus_id])})
