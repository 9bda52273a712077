"""Real worker processes on the test database: polling, and Celery over a real Redis."""

import os
import signal
from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone

from termbank.jobs import broker, queue
from termbank.jobs.tick import last_tick
from termbank.models import Job, Worker
from termbank.site.celery import app
from tests.support.handlers import HOLD, HOLD_GPU, HOLD_LONG, NOTE, TRAIN, runs
from tests.support.processes import ROOT, Installation, database_url_of_tests
from tests.support.servers import until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def celery(redis_server, settings):
    settings.REDIS_URL = app.conf.broker_url = redis_server.url()
    return redis_server


@pytest.fixture(params=["polling", "celery"])
def either(request):
    if request.param == "celery":
        request.getfixturevalue("celery")


@pytest.fixture
def start(tmp_path, settings):
    with ExitStack() as stack:

        def run(*arguments):
            path = os.pathsep.join([str(ROOT), str(ROOT / "tests" / "support" / "startup")])
            site = Installation(
                tmp_path / "home", DATABASE_URL=database_url_of_tests(), REDIS_URL=settings.REDIS_URL, PYTHONPATH=path
            )
            return stack.enter_context(site.running(*arguments))

        yield run


def reaches(job, status):
    return until(lambda: Job.objects.filter(pk=job.pk, status=status).first())


def test_long_work_has_lanes_of_its_own_and_a_stopped_worker_hands_its_job_back(either, start, tmp_path, settings):
    worker = start("worker")
    for number in (1, 2):
        trained = reaches(queue.enqueue(TRAIN, {"number": number}), "succeeded")
    assert trained.result == {"kept": [1, 2], "child": 0}
    training = queue.enqueue(HOLD_GPU, {"path": str(tmp_path / "training")})
    until(lambda: runs(tmp_path / "training"))
    if not settings.REDIS_URL:
        reaches(queue.enqueue(HOLD_LONG, {"path": str(tmp_path / "ranking")}), "running")
    reaches(queue.enqueue(NOTE, {"path": str(tmp_path / "import")}), "succeeded")
    worker.terminate()
    assert worker.wait(60) == 0
    training.refresh_from_db()
    assert (training.status, training.crashes) == ("queued", 0)
    assert not Worker.objects.exists()


def test_a_killed_workers_job_resumes_on_another(either, start, tmp_path):
    path = tmp_path / "runs"
    workers = [start("worker", "--queues", "default") for _ in range(2)]
    job = queue.enqueue(HOLD, {"path": str(path)})
    [first] = until(lambda: runs(path))
    assert first in [worker.pid for worker in workers]
    os.kill(first, signal.SIGKILL)
    until(lambda: any(worker.poll() is not None for worker in workers))
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))  # spares the test the wait
    path.with_suffix(".go").touch()
    assert reaches(job, "succeeded").crashes == 1
    assert sorted(runs(path)) == sorted(worker.pid for worker in workers)


def test_a_lost_broker_loses_no_job_and_a_repeated_message_runs_none_twice(celery, start, tmp_path):
    paths = [tmp_path / name for name in ("before", "during", "after")]
    jobs = [queue.enqueue(NOTE, {"path": str(paths[0])})]
    assert celery.client().llen("default") == 1
    celery.stop()
    jobs.append(queue.enqueue(NOTE, {"path": str(paths[1])}))
    celery.start()
    assert celery.client().llen("default") == 0
    start("beat")
    until(lambda: celery.client().llen("default") == 2)
    until(last_tick)
    queue.redeliver()
    assert celery.client().llen("default") == 2
    broker.deliver(jobs)
    start("worker", "--queues", "default")
    until(lambda: celery.client().llen("default") == 0)
    celery.stop()
    jobs.append(queue.enqueue(NOTE, {"path": str(paths[2])}))
    celery.start()
    for job in jobs:
        reaches(job, "succeeded")
    assert [len(runs(path)) for path in paths] == [1, 1, 1]
