"""The way from an import in the browser to its best list of terms."""

from django.db import models

from termbank.models import Corpus, Job


class Preparation(models.Model):
    """Its steps are ordinary jobs, which other imports may share. A step that is not yet due has none."""

    class Way(models.TextChoices):
        """How the first list may be improved while no model is live."""

        TRAIN = "train"
        WORDS = "words"  # by the encoder's alignment of words

    STEPS = ("importing", "listing", "training", "reading", "relisting")

    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="+", help_text="None until it exists.")
    way = models.CharField(max_length=8, choices=Way, blank=True, help_text="What the person agreed to.")
    importing = models.OneToOneField(Job, models.CASCADE, related_name="+")
    listing = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    training = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    reading = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    relisting = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    cancelled = models.BooleanField(default=False)
    finished = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.importing)

    @property
    def jobs(self) -> list[Job]:
        return [job for step in self.STEPS if (job := getattr(self, step))]

    @property
    def is_active(self) -> bool:
        return self.status in Job.ACTIVE

    @property
    def status(self) -> Job.Status:
        if self.finished:
            return Job.Status.SUCCEEDED
        statuses = {job.status for job in self.jobs}
        if self.cancelled:  # a training that others wait for goes on without it
            stopping = self.importing.is_active or any(job.is_active and job.cancel_requested for job in self.jobs)
            return Job.Status.RUNNING if stopping else Job.Status.CANCELLED
        by_weight = (Job.Status.RUNNING, Job.Status.QUEUED, Job.Status.FAILED, Job.Status.CANCELLED)
        return next((status for status in by_weight if status in statuses), Job.Status.QUEUED)
