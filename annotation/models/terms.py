"""People's decisions on the terms that a corpus offers."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.models import Corpus, User


class Batch(models.Model):
    """One verdict on many occurrences of a term pair. Its id is the change set of its revisions."""

    class Action(models.TextChoices):
        ACCEPT = "accept", _("accepted")
        REJECT = "reject", _("rejected")

    id = models.UUIDField(primary_key=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=8, choices=Action)
    zh = models.TextField(blank=True)
    en = models.TextField(blank=True)
    category = models.CharField(max_length=32, blank=True)
    pairs = models.PositiveIntegerField(default=0, help_text="How many pairs it changed.")
    unticked = models.JSONField(default=list, help_text="[pair, side, start, end] of each place that was left out.")
    undone = models.BooleanField(default=False)
    left = models.PositiveIntegerField(default=0, help_text="In how many pairs it still stands, once it is undone.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.action} {self.zh} / {self.en}"
