from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from annotation.models import ModelVersion, Schedule
from annotation.training import news, retraining
from termbank import signals
from termbank.models import Job, Revision
from tests.support import ranked
from tests.support.corpora import hard_text, make_corpus
from tests.support.reviewing import Person

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("frequency", "expected"),
    [
        ("hourly", datetime(2027, 3, 26, 13, 15, tzinfo=BERLIN)),
        ("daily", datetime(2027, 3, 27, 6, 15, tzinfo=BERLIN)),
        ("weekly", datetime(2027, 3, 29, 6, 15, tzinfo=BERLIN)),  # summer time has begun by then
        ("never", None),
    ],
)
def test_the_next_run_follows_the_local_clock(frequency, expected):
    plan = Schedule(frequency=frequency, weekday=0, at=time(6, 15))
    with timezone.override(BERLIN):
        assert retraining.next_run(plan, datetime(2027, 3, 26, 12, 15, tzinfo=BERLIN)) == expected


def overdue(minimum):
    Schedule.objects.update_or_create(
        pk=1, defaults={"frequency": "daily", "minimum": minimum, "next_run": timezone.now() - timedelta(days=9)}
    )
    signals.tick.send(None)
    return Job.objects.filter(kind=retraining.RETRAIN.name)


@pytest.fixture
def reviewed(db):
    make_corpus(hard_text(), reviewed=True)


def test_runs_missed_during_a_sleep_happen_once(reviewed):
    runs = overdue(minimum=11)
    runs.update(status=Job.Status.SUCCEEDED)
    signals.tick.send(None)
    assert runs.count() == 1
    assert timezone.now() < Schedule.objects.get().next_run <= timezone.now() + timedelta(days=1)


def test_too_few_newly_reviewed_pairs_start_nothing(reviewed):
    assert not overdue(minimum=12)
    ModelVersion.objects.create(last_revision=Revision.objects.latest("pk").pk - 3)
    assert news.count() == 3
    assert not overdue(minimum=4)


def test_decisions_on_terms_start_a_run_though_no_pair_is_reviewed(corpus):
    assert not overdue(minimum=1)
    ranked.decide(Person("eve", corpus), "accept", "反切", "fanqie")
    assert overdue(minimum=1)


def test_a_run_is_skipped_while_another_is_going(reviewed):
    overdue(minimum=0).update(status=Job.Status.RUNNING)
    assert overdue(minimum=0).count() == 1


def test_an_administrator_sets_the_schedule_in_the_browser(client, administrator):
    client.force_login(administrator)
    client.post("/models/", {"frequency": "weekly", "weekday": 2, "at": "03:30", "minimum": 7})
    plan = Schedule.objects.get()
    moment = timezone.localtime(plan.next_run)
    assert (plan.minimum, moment.weekday(), moment.time()) == (7, 2, time(3, 30))
