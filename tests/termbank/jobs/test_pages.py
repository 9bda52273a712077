from django.urls import reverse
from playwright.sync_api import expect

from termbank.jobs import queue
from termbank.models import Job, Worker
from tests.support.handlers import HOLD


def test_a_jobs_page_follows_it_and_cancels_and_retries_it(visit, administrator):
    job = queue.enqueue(HOLD)
    page = visit(administrator, reverse("job", args=[job.pk]))
    page.get_by_text("No worker is running").wait_for()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Try again").click()
    page.get_by_text("waiting", exact=True).wait_for()
    Job.objects.update(status="running", stage="Holding", done=1, total=4, seconds_left=90, log="Device: cpu")
    page.get_by_text("Device: cpu").wait_for()
    expect(page.locator(".job")).to_contain_text("25% · 0:01:30 left")
    Worker.objects.create(name="gpu-machine:1", queues=["gpu"])
    page.goto(reverse("jobs"))
    expect(page.locator("main")).to_contain_text("gpu-machine:1 · gpu")
