"""The models page says how the last training ended."""

import pytest

from annotation.training import retraining
from termbank.jobs import queue
from termbank.models import Job


@pytest.mark.django_db
def test_a_cancelled_training_can_be_tried_again(client, administrator):
    queue.cancel(job := retraining.request(administrator))
    client.force_login(administrator)
    assert f'action="/jobs/{job.pk}/retry/"' in client.get("/models/").text


def test_the_end_of_a_training_shows_its_outcome_and_keeps_a_half_filled_schedule(visit, administrator):
    page = visit(administrator, "/models/")
    page.get_by_role("button", name="Train now").click()
    page.get_by_text("No worker is running").wait_for()
    page.get_by_label("Only after this many").fill("77")
    Job.objects.update(status=Job.Status.SUCCEEDED, message="Nothing was trained.")
    page.get_by_text("No model yet").wait_for()  # outside the job's card, so the rest is drawn afresh too
    assert page.get_by_text("Nothing was trained.").is_visible()
    assert page.get_by_label("Only after this many").input_value() == "77"
