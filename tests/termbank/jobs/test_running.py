import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone, translation

from mcgnn.core.errors import UserError
from termbank.jobs import queue, running
from termbank.jobs.running import run_job
from termbank.jobs.waiting import wait
from termbank.models import Job, Worker
from tests.support.handlers import FAIL, HOLD, NOTE, runs
from tests.support.servers import until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "HEARTBEAT_SECONDS", 0.05)
    return tmp_path / "runs.txt"


def now(job):
    return Job.objects.get(pk=job.pk)


@contextmanager
def held(path, **options):
    def work():
        run_job(job.pk)
        connection.close()

    job = queue.enqueue(HOLD, {"path": str(path)}, **options)
    thread = threading.Thread(target=work)
    thread.start()
    try:
        until(lambda: now(job).done > 1)
        yield job, thread
    finally:
        path.with_suffix(".go").touch()
        thread.join()


def test_a_job_keeps_its_outcome_and_log_and_speaks_its_owners_language(path):
    with translation.override("zh-hans"):
        job = queue.enqueue(NOTE, {"path": str(path)})
    assert run_job(job.pk)
    job = now(job)
    assert (job.status, job.message, job.result) == ("succeeded", "done", {"language": "zh-hans"})
    assert job.log.endswith("noted\n")


def test_the_same_work_waits_only_once():
    first = queue.enqueue(FAIL, {"how": "user"})
    assert queue.enqueue(FAIL, {"how": "user"}) == first != queue.enqueue(FAIL, {"how": "bug"})


def test_a_second_delivery_does_nothing_during_or_after_the_run(path):
    with held(path) as (job, _thread):
        assert not run_job(job.pk)
    assert not run_job(job.pk)
    assert now(job).status == "succeeded"
    assert len(runs(path)) == 1


def test_a_running_job_reports_progress_and_time_left_and_renews_its_lease(path):
    with held(path) as (job, _thread):
        seen = now(job)
        assert (seen.stage, seen.total) == ("holding", 10_000)
        assert seen.seconds_left > 0
        until(lambda: now(job).lease_until > seen.lease_until)


def test_jobs_with_one_lock_never_overlap(path):
    with held(path, lock="corpus:book"):
        second = queue.enqueue(NOTE, {"path": str(path)}, lock="corpus:book")
        assert not queue.ready().exists()
        assert not run_job(second.pk)
    assert run_job(second.pk)


def test_cancel_stops_a_running_job_and_retry_runs_it_again(path):
    with held(path) as (job, thread):
        queue.cancel(job)
        thread.join(30)
        assert now(job).status == "cancelled"
    queue.retry(job)
    assert run_job(job.pk)
    assert now(job).status == "succeeded"


def test_a_job_cancelled_while_it_waits_never_runs(path):
    job = queue.enqueue(NOTE, {"path": str(path)})
    queue.cancel(job)
    assert not run_job(job.pk)
    assert not runs(path)


def test_a_run_that_lost_its_lease_stops_and_leaves_the_row_to_its_successor(path):
    with held(path) as (job, thread):
        queue.put_back(Job.objects.all(), "")
        thread.join(30)
        assert not thread.is_alive()
        assert (now(job).status, now(job).crashes) == ("queued", 1)


def test_a_run_that_lost_its_lease_cannot_confirm_a_result(path):
    with held(path) as (job, _thread):
        run = running.Run(now(job))
        run.confirm()
        queue.put_back(Job.objects.all(), "")
        with pytest.raises(running.Stopped):
            run.confirm()


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end():
    job = queue.enqueue(FAIL, {"how": "user"})
    statuses = []
    for _ in range(queue.MAX_CRASHES + 1):
        Job.objects.update(status="running", lease_until=timezone.now() - timedelta(seconds=1))
        queue.recover()
        statuses.append(now(job).status)
    assert statuses == ["queued"] * queue.MAX_CRASHES + ["failed"]
    assert "out of memory" in now(job).message


@pytest.mark.parametrize(
    ("how", "tries", "message"),
    [("user", 1, "bad file"), ("bug", 1, "Unexpected error"), ("database", queue.MAX_CRASHES + 1, "gone away")],
)
def test_a_failure_is_a_message_and_only_a_database_outage_is_tried_again(how, tries, message):
    job = queue.enqueue(FAIL, {"how": how})
    assert [run_job(job.pk) for _ in range(tries + 1)] == [True] * tries + [False]
    assert now(job).status == "failed"
    assert message in now(job).message


def test_a_waiting_command_does_the_work_itself_when_no_worker_lives(path):
    Worker.objects.create(name="dead", queues=["default"], seen=timezone.now() - 2 * queue.LEASE)
    Worker.objects.create(name="other", queues=["gpu"])
    assert wait(queue.enqueue(NOTE, {"path": str(path)})).message == "done"
    with pytest.raises(UserError, match="bad file"):
        wait(queue.enqueue(FAIL, {"how": "user"}))
