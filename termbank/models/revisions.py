"""People's decisions. Revisions are the record; spans and links are query tables for the agreed revisions."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.keys import KEY_LENGTH
from termbank.models.corpus import STATES, Pair, Visible
from termbank.models.people import User
from termbank.models.taxonomy import Category

OF_VISIBLE_PAIRS = {"pair__superseded": False, "pair__origin__complete": True}


class Revision(models.Model):
    """One whole annotation of a pair. Rows are only ever added."""

    class Kind(models.TextChoices):
        REVIEW = "review", _("review")
        IMPORT = "import", _("import")
        BULK = "bulk", _("bulk decision")
        UNDO = "undo", _("undo")
        REPAIR = "repair", _("text repair")
        SETTLEMENT = "settlement", _("settlement")

    class Standing(models.TextChoices):
        AGREED = "agreed", _("agreed")  # it became the pair's annotation when it was saved
        OPINION = "opinion", _("independent opinion")  # hidden from others until a curator settles the pair
        CONFLICT = "conflict", _("conflict")  # saved from a stale page, and kept so that nothing is lost

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="revisions")
    base = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="revisions")
    kind = models.CharField(max_length=16, choices=Kind)
    standing = models.CharField(max_length=16, choices=Standing)
    blind = models.BooleanField(default=False, help_text="Made without sight of suggestions.")
    state = models.CharField(max_length=16, choices=STATES)
    terms = models.JSONField(default=list, help_text="Spans, as in jsonl.")
    rejected = models.JSONField(default=list, help_text="[side, start, end] of each suggestion turned down.")
    change_set = models.UUIDField(help_text="Shared by the revisions of one action.")
    seconds = models.FloatField(null=True, help_text="How long its author had the pair open, if they finished it.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["change_set", "pair"], name="one_revision_per_change")]

    def __str__(self) -> str:
        return f"revision {self.pk}"


class Link(models.Model):
    """Its texts are those of the first span on each side."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="links")
    align_id = models.PositiveIntegerField()
    category = models.ForeignKey(Category, models.PROTECT, related_name="+", db_index=False)
    zh_text = models.TextField()
    en_text = models.TextField()
    zh_key = models.CharField(max_length=KEY_LENGTH)
    en_key = models.CharField(max_length=KEY_LENGTH)

    stored = models.Manager()
    objects = Visible(**OF_VISIBLE_PAIRS)

    class Meta:
        indexes = [models.Index(fields=["zh_key", "en_key"]), models.Index(fields=["en_key"])]

    def __str__(self) -> str:
        return f"{self.zh_text} / {self.en_text}"


class Span(models.Model):
    """It belongs to the link of its pair that has the same align_id."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="spans")
    side = models.CharField(max_length=2, choices=[("zh", "zh"), ("en", "en")])
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    key = models.CharField(max_length=KEY_LENGTH)
    category = models.ForeignKey(Category, models.PROTECT, related_name="+", db_index=False)
    align_id = models.PositiveIntegerField(null=True)
    no_equivalent = models.BooleanField(default=False)

    stored = models.Manager()
    objects = Visible(**OF_VISIBLE_PAIRS)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lt=F("end")), name="span_is_not_empty")]
        indexes = [models.Index(fields=["key"])]

    def __str__(self) -> str:
        return self.text
