"""What the workbench keeps beside revisions: who holds a pair, blind work, flags and statistics."""

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.terms import Batch
from termbank.models import Corpus, Pair, Revision, User
from termbank.models.corpus import Work


class BlindPolicy(models.Model):
    """Which of a corpus's pairs are labelled without suggestions. With no row, none is."""

    class Scope(models.TextChoices):
        NONE = "none", _("No pairs")
        EVALUATION = "evaluation", _("Evaluation pairs (dev and test, a fifth of the corpus)")
        ALL = "all", _("All pairs")

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="+")
    scope = models.CharField(_("Review without suggestions"), max_length=16, choices=Scope, default=Scope.NONE)
    double_share = models.PositiveSmallIntegerField(
        _("Percentage of pairs that two people label independently"), default=0, validators=[MaxValueValidator(100)]
    )

    def __str__(self) -> str:
        return f"{self.scope}, {self.double_share}% twice"


class Opinion(models.Model):
    """Query table: each person's latest independent revision of a doubly annotated pair."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="opinions", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    complete = models.BooleanField(default=False, help_text="The pair has a second opinion.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "author"], name="one_opinion_per_author")]

    def __str__(self) -> str:
        return f"{self.author} on {self.pair}"


class Claim(models.Model):
    """Until this expires, the queue hands the pair to no more people than it needs."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="claims", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    tab = models.CharField(max_length=36, blank=True, help_text="Each of a person's pages has its own claims.")
    shared = models.BooleanField(default=False, help_text="The pair is labelled twice.")
    expires = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "user", "tab"], name="one_claim_per_tab")]

    def __str__(self) -> str:
        return f"{self.user} holds {self.pair}"


class Flag(Work):
    """A question about a pair. The client chooses the id, so that sending it twice stores it once."""

    id = models.UUIDField(primary_key=True)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="flags")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    comment = models.TextField(blank=True)
    resolved = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.comment


class Tally(models.Model):
    """What became of the term pairs that one suggester had proposed for a pair. With no pair, only counts are known."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="+")
    pair = models.ForeignKey(Pair, models.CASCADE, null=True, related_name="+")
    terms = models.JSONField(default=list, help_text="The suggested spans, to count them again after the next save.")
    source = models.CharField(max_length=32)
    version = models.CharField(max_length=64, blank=True)
    accepted = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.source} {self.version}"
