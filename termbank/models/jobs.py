"""Background jobs and the workers that run them."""

from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from termbank.models.files import Upload


class Job(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued", _("waiting")
        RUNNING = "running", _("running")
        SUCCEEDED = "succeeded", _("finished")
        FAILED = "failed", _("failed")
        CANCELLED = "cancelled", _("cancelled")

    ACTIVE = (Status.QUEUED, Status.RUNNING)

    kind = models.CharField(max_length=200, help_text="The name of its `Kind`.")
    title = models.CharField(max_length=100, help_text="In English; translated when shown.")
    queue = models.CharField(max_length=16)
    arguments = models.JSONField(default=dict)
    lock = models.CharField(max_length=300, blank=True, help_text="Jobs with the same lock never run together.")
    corpus = models.ForeignKey("termbank.Corpus", models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey("termbank.User", models.PROTECT, null=True, related_name="+")
    language = models.CharField(max_length=16, default="en", help_text="Its messages are written in this one.")

    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED, db_index=True)
    lease = models.UUIDField(null=True, help_text="Names the run that may write this row.")
    lease_until = models.DateTimeField(null=True)
    crashes = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)

    stage = models.CharField(max_length=200, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    seconds_left = models.FloatField(null=True)
    log = models.TextField(blank=True)
    message = models.TextField(blank=True, help_text="The outcome, or the reason for failure.")
    result = models.JSONField(default=dict)
    outcome = models.JSONField(null=True, help_text="Set by the commit after which only follow-ups are left.")

    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["lock"], condition=Q(status="running") & ~Q(lock=""), name="one_job_per_lock"
            )
        ]

    def __str__(self) -> str:
        return gettext(self.title)

    @property
    def is_active(self) -> bool:
        return self.status in self.ACTIVE

    @property
    def lacks_its_files(self) -> bool:
        """Files that were refused are deleted, and others after a day. Trying again would be of no use."""
        upload = self.arguments.get("upload")
        return bool(upload) and not self.outcome and not Upload.objects.filter(pk=upload).exists()

    @property
    def url(self) -> str:
        if "url" not in self.result and (page := self.result.get("page")):
            return reverse(page[0], args=page[1:])
        return str(self.result.get("url", ""))

    @property
    def time_left(self) -> timedelta | None:
        return None if self.seconds_left is None else timedelta(seconds=round(self.seconds_left))


class Debt(models.Model):
    """A follow-up that a commit made necessary, and that has not finished."""

    name = models.CharField(max_length=200, help_text="The name of its `FollowUp`.")
    arguments = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Worker(models.Model):
    """A worker process, which renews `seen` for as long as it lives."""

    name = models.CharField(max_length=200, unique=True)
    queues = models.JSONField(default=list)
    seen = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Tick(models.Model):
    """One row: when the scheduler last ran."""

    last = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.last)
