"""What follows a commit finishes, whatever interrupts it."""

import signal
import sys
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from termbank.concepts import proposing
from termbank.corpus import aftermath
from termbank.corpus.importing import reading
from termbank.corpus.kinds import AFTER_REMOVAL
from termbank.jobs import follow_ups, queue
from termbank.models import Candidate, Concept, Import, Job, Pair
from termbank.models.jobs import Debt
from tests.support.corpora import run_jobs
from tests.support.files import finished, imported, upload
from tests.support.processes import Installation, database_url_of_tests

pytestmark = pytest.mark.django_db(transaction=True)

TERMS = '[{"side": "zh", "start": 0, "end": 1, "text": "甲", "category": "Syn", "align_id": 1},'
TERMS += ' {"side": "en", "start": 0, "end": 3, "text": "foo", "category": "Syn", "align_id": 1}]'
FILE = f'{{"zh": "甲", "en": "foo", "terms": {TERMS}}}\n{{"zh": "也是甲", "en": "also foo"}}\n'
DYING = """
import os, signal
from termbank import signals
from termbank.site import cli
signals.pairs_added.connect(lambda **_: os.kill(os.getpid(), signal.SIGKILL), weak=False)
cli.main()
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.jsonl").write_text(FILE, encoding="utf-8")
    return tmp_path / "a.jsonl"


def is_finished():
    return (Import.objects.count(), Concept.objects.count(), Candidate.objects.count(), Debt.objects.count()) == (
        1,
        1,
        1,
        0,
    )


def interrupt_once(monkeypatch, interruption):
    follow_pairs = proposing.follow_pairs

    def interrupted(pairs):
        monkeypatch.setattr(proposing, "follow_pairs", follow_pairs)
        interruption()
        follow_pairs(pairs)

    monkeypatch.setattr(proposing, "follow_pairs", interrupted)


def test_ctrl_c_after_the_commit_is_too_late_and_the_command_finishes(path, monkeypatch, capsys):
    interrupt_once(monkeypatch, lambda: signal.default_int_handler(signal.SIGINT, None))
    call_command("import_corpus", path, "--corpus", "book", "--reviewed")
    said = capsys.readouterr()
    assert "Added 2 pairs" in said.out and "too late to cancel" in said.err
    assert is_finished() and Job.objects.get(kind="import").status == "succeeded"


def test_cancel_after_the_commit_does_nothing(monkeypatch):
    job = reading.start(upload({"a.jsonl": FILE}), reading.Choices("book", reviewed=True))
    interrupt_once(monkeypatch, lambda: queue.cancel(job))
    assert (finished(job).status, job.cancel_requested, is_finished()) == ("succeeded", False, True)


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGKILL")
def test_after_a_kill_the_next_command_finishes_and_the_job_does_not_import_again(path, tmp_path):
    home = {"home": tmp_path / "home", "DATABASE_URL": database_url_of_tests()}
    killed = Installation(command=(sys.executable, "-c", DYING), **home)
    assert killed.run("import_corpus", path, "--corpus", "book", "--reviewed", check=False).returncode == -9
    assert Pair.objects.count() == 2 and not is_finished()
    Installation(**home).run(
        "export_corpus", "book", "--format", "bio", "--labels", "reviewed", "--out", tmp_path / "x"
    )
    assert is_finished()
    queue.put_back(job := Job.objects.filter(kind="import"), "")
    assert "Added 2 pairs" in finished(job.get()).message and is_finished()


def test_a_debt_exists_only_if_its_transaction_committed_and_is_paid_once(monkeypatch):
    paid = []
    monkeypatch.setattr(aftermath, "of_removal", lambda _progress, corpus_id: paid.append(corpus_id))
    with suppress(KeyError), follow_ups.afterwards() as owe:
        for corpus_id in (1, 1, 2):
            with transaction.atomic():
                owe(AFTER_REMOVAL, corpus_id=corpus_id)
                {1: "known"}[corpus_id]
    assert (paid, Debt.objects.count()) == ([1], 0)


def test_a_worker_pays_what_a_killed_request_owed_but_does_not_keep_trying(monkeypatch):
    Debt.objects.create(name=AFTER_REMOVAL.name, arguments={"corpus_id": 1})
    follow_ups.request_finishing()
    assert not Job.objects.exists()
    Debt.objects.update(created=timezone.now() - 2 * follow_ups.PATIENCE)
    with monkeypatch.context() as patch:
        patch.setattr(aftermath, "of_removal", lambda *_, **__: 1 / 0)
        for _ in range(2):
            follow_ups.request_finishing()
            run_jobs()
    assert Job.objects.get().status == "failed"
    Job.objects.update(created=timezone.now() - timedelta(hours=1))
    follow_ups.request_finishing()
    run_jobs()
    assert not Debt.objects.exists()


def test_a_finished_import_leads_to_its_corpus(client, administrator):
    client.force_login(administrator)
    job = imported({"a.jsonl": FILE})
    url = reverse("corpus", args=[job.result["corpus"]])
    assert f'href="{url}">Open' in client.get(reverse("job", args=[job.pk])).text
    assert client.get(reverse("api-job-detail", args=[job.pk])).json()["result"]["url"] == url


def test_try_again_is_offered_only_while_the_files_are_there(client, administrator):
    client.force_login(administrator)
    queue.cancel(cancelled := reading.start(upload({"a.jsonl": FILE}), reading.Choices("book")))
    refused = imported({"a.jsonl": FILE.replace("Syn", "Xyz")})
    for job, offered in ((cancelled, True), (refused, False)):
        assert ("Try again" in client.get(reverse("job", args=[job.pk])).text) == offered
        assert client.post(reverse("api-job-retry", args=[job.pk])).status_code == (202 if offered else 400)
