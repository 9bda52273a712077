"""What suggesters propose. None of it is an annotation until a person saves it."""

from django.db import models

from termbank.keys import KEY_LENGTH
from termbank.models.corpus import Pair, Visible
from termbank.models.revisions import OF_VISIBLE_PAIRS


class Suggestion(models.Model):
    """All that one suggester proposes for one pair."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="suggestions", db_index=False)
    suggester = models.CharField(max_length=32)
    version = models.CharField(max_length=64, blank=True, help_text="Of the model or glossary that made it.")
    terms = models.JSONField(default=list, help_text="Spans, as in jsonl.")
    alignment = models.JSONField(default=list, help_text="Rows of `mcgnn.core.alignment.Alignment`.")
    weighed = models.JSONField(default=list, help_text="The side, start and end of each known term that it judged.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "suggester"], name="one_suggestion_per_suggester")]

    def __str__(self) -> str:
        return f"{self.suggester} {self.version}"


class Candidate(models.Model):
    """Query table: one open suggested link, or one unlinked span with the other side's text empty."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="candidates")
    zh_text = models.TextField()
    en_text = models.TextField()
    zh_key = models.CharField(max_length=KEY_LENGTH)
    en_key = models.CharField(max_length=KEY_LENGTH)
    category = models.CharField(max_length=32, blank=True)
    source = models.CharField(max_length=32)
    confidence = models.FloatField(null=True)

    stored = models.Manager()
    objects = Visible(**OF_VISIBLE_PAIRS)

    class Meta:
        indexes = [models.Index(fields=["zh_key", "en_key"])]

    def __str__(self) -> str:
        return f"{self.zh_text} / {self.en_text}"
