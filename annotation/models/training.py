"""Trained models, and when to train the next."""

import uuid
from datetime import time

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class ModelVersion(models.Model):
    """One training run or upload, with the evidence for its verdict. The row outlives its files."""

    class Verdict(models.TextChoices):
        FIRST = "first"
        BETTER = "better"
        NOT_WORSE = "not_worse"
        UNTESTED = "untested"
        NOT_BETTER = "not_better"
        WORSE = "worse"
        COLLAPSE = "collapse"

    PASSES = (Verdict.FIRST, Verdict.BETTER, Verdict.NOT_WORSE, Verdict.UNTESTED)

    folder = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Names its folder in the storage.")
    files = models.JSONField(default=dict, help_text="Size by relative path; empty once pruned.")
    live = models.BooleanField(default=False)
    has_been_live = models.BooleanField(default=False)
    uploaded = models.BooleanField(default=False)
    job = models.OneToOneField("termbank.Job", models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of its data and configuration.")
    last_revision = models.BigIntegerField(default=0, help_text="The newest revision when its data was taken.")
    last_decision = models.BigIntegerField(default=0, db_default=0, help_text="And the newest decision on a term.")
    data = models.JSONField(default=dict, help_text="How many pairs and glossary entries it had.")
    config = models.JSONField(default=dict)
    training = models.JSONField(default=dict, help_text="The training report: device and learning curve.")

    verdict = models.CharField(max_length=16, choices=Verdict)
    rival = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", help_text="Then live.")
    evaluation = models.JSONField(default=dict, help_text="The gate's `Evaluation`.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["live"], condition=Q(live=True), name="one_live_model")]

    def __str__(self) -> str:
        return str(_("Model %(number)d") % {"number": self.pk})

    @property
    def passed(self) -> bool:
        return self.verdict in self.PASSES

    @property
    def size(self) -> int:
        return sum(self.files.values())


class Schedule(models.Model):
    """There is at most one row."""

    class Frequency(models.TextChoices):
        NEVER = "never", _("Never")
        HOURLY = "hourly", _("Every hour")
        DAILY = "daily", _("Every day")
        WEEKLY = "weekly", _("Every week")

    frequency = models.CharField(_("Retrain"), max_length=8, choices=Frequency, default=Frequency.NEVER)
    weekday = models.PositiveSmallIntegerField(_("Day, if weekly"), default=5)
    at = models.TimeField(_("Time"), default=time(2))
    minimum = models.PositiveIntegerField(_("Only after this many new reviews and decisions"), default=100)
    next_run = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.get_frequency_display()


class SuggestionChunk(models.Model):
    """Pairs that a pre-annotation job has yet to do. Any worker may claim them; the row goes when they are done."""

    job = models.ForeignKey("termbank.Job", models.CASCADE, related_name="+")
    pair_ids = models.JSONField()
    claimed_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{len(self.pair_ids)} pairs"
