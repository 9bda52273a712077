import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from termbank import signals
from termbank.corpus.corpora import lock_for
from termbank.corpus.importing import leftovers
from termbank.jobs import queue
from termbank.jobs import tick as ticking
from termbank.models import Corpus, Import, Job, Pair, Tick
from tests.support.corpora import hard_text, make_corpus, run_jobs
from tests.support.handlers import NOTE

pytestmark = pytest.mark.django_db(transaction=True)


def next_tick():
    Tick.objects.update(last=timezone.now() - timedelta(hours=8))
    ticking.tick()


def test_the_signal_is_sent_once_a_period_and_a_failing_receiver_stops_no_other():
    heard = []

    def broken(**_):
        raise KeyError

    def listening(**_):
        heard.append(1)

    signals.tick.connect(broken)
    signals.tick.connect(listening)
    try:
        ticking.tick()
        ticking.tick()
        assert len(heard) == 1
        next_tick()
        assert len(heard) == 2
    finally:
        signals.tick.disconnect(broken)
        signals.tick.disconnect(listening)


def test_after_a_sleep_runs_get_a_moment_to_renew_their_leases(monkeypatch):
    clock = [time.time()]
    monkeypatch.setattr(ticking, "time", SimpleNamespace(time=lambda: clock[0]))
    recover = ticking.Recovery()
    recover()
    queue.enqueue(NOTE)
    Job.objects.update(status="running", lease_until=timezone.now() - timedelta(hours=8))
    clock[0] += 8 * 3600
    recover()
    assert Job.objects.get().status == "running"
    clock[0] += ticking.TICK_SECONDS
    recover()
    assert Job.objects.get().status == "queued"


def test_what_a_killed_import_left_is_cleared_unless_a_job_will_resume_it():
    kept, killed = make_corpus(hard_text(), "kept"), make_corpus(hard_text(), "killed")
    Job.objects.all().delete()
    Corpus.stored.filter(pk=killed.pk).update(ready=False)
    Import.objects.filter(corpus=killed).update(complete=False, created=timezone.now() - 2 * leftovers.PATIENCE)
    resuming = queue.enqueue(NOTE, lock=lock_for("killed"))
    next_tick()
    assert not queue.active(leftovers.CLEAR).exists()
    queue.cancel(resuming)
    next_tick()
    run_jobs()
    assert list(Corpus.stored.all()) == [kept]
    assert Pair.stored.count() == len(hard_text())
