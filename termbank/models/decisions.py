"""People's decisions about term pairs. They name terms and no sentences, so they hold for text that comes later."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.keys import KEY_LENGTH
from termbank.models.corpus import Corpus, Work
from termbank.models.people import User


class Decision(models.Model):
    """The acceptance of a group of terms, or the rejection of one term pair. One of `zh` and `en` may be empty."""

    class Action(models.TextChoices):
        ACCEPT = "accept", _("accepted")
        REJECT = "reject", _("rejected")

    change_set = models.UUIDField(unique=True, help_text="The client chooses it, so that sending it twice is safe.")
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+", help_text="Where it was made.")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=8, choices=Action)
    zh = models.TextField(blank=True)
    en = models.TextField(blank=True)
    others = models.JSONField(default=list, help_text="The side, text and kind of each further term.")
    category = models.CharField(max_length=32, blank=True)
    act = models.UUIDField(null=True, help_text="Of the `Acceptance` that it made.")
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.action} {self.zh} / {self.en}"


class Verdict(Work):
    """What a decision that stands says about one term pair. In its corpus, an acceptance outranks the others."""

    class Kind(models.TextChoices):
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        LEFT_OUT = "left_out"  # it was unticked or respelt in a row that was accepted

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="verdicts")
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="+", help_text="None for every corpus.")
    kind = models.CharField(max_length=8, choices=Kind)
    zh_key = models.CharField(max_length=KEY_LENGTH)
    en_key = models.CharField(max_length=KEY_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["zh_key", "en_key", "corpus", "kind"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.zh_key} / {self.en_key}"
