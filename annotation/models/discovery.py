"""The ranked list of each corpus's term pairs. It is made from the text and the suggestions, and holds no decision."""

from django.db import models
from django.utils import timezone

from termbank.keys import KEY_LENGTH
from termbank.models import Corpus, Pair


class Ranking(models.Model):
    """One making of the list. It is written in many short transactions, and replaces the one before in one."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    live = models.BooleanField(default=False)
    basis = models.CharField(max_length=64, help_text="A digest of what it was made from, to tell when it lags.")
    blind = models.CharField(max_length=32, help_text="The rule of blind review whose pairs it leaves out.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.corpus_id} {self.created}"


class RankedTerm(models.Model):
    """A term pair, in its commonest spelling. One side may be empty."""

    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="terms", db_index=False)
    rank = models.PositiveIntegerField(help_text="From 1, the best.")
    row = models.PositiveIntegerField(
        db_default=0, help_text="The rank of the first pair of its row on the Terms page."
    )
    score = models.FloatField(help_text="Orders the rows, and is no probability.")
    zh = models.TextField()
    en = models.TextField()
    zh_key = models.CharField(max_length=KEY_LENGTH)
    en_key = models.CharField(max_length=KEY_LENGTH)
    count = models.PositiveIntegerField(help_text="Uses of the pair; of the one term, if it is one-sided.")
    category = models.CharField(max_length=32, blank=True)
    source = models.CharField(max_length=32)
    probability = models.FloatField(null=True, help_text="The model's, averaged over the uses that it suggested.")
    one_sided = models.CharField(max_length=2, blank=True, help_text="The side it was seen on. The other is a guess.")
    abbreviation = models.TextField(blank=True, help_text="Such as LFG, if the text introduces one.")
    short = models.TextField(blank=True, help_text="A Chinese short form that the text introduces.")
    spellings = models.JSONField(default=dict, help_text="For each side, rows of a spelling and its count.")
    evidence = models.JSONField(default=list, help_text="Strongest first: kind, pair, and section or page if known.")

    class Meta:
        ordering = ["rank"]
        indexes = [
            models.Index(fields=["ranking", "rank"]),
            models.Index(fields=["ranking", "row"]),
            models.Index(fields=["zh_key", "en_key"]),
        ]

    def __str__(self) -> str:
        return f"{self.zh} / {self.en}"


class WordAlignment(models.Model):
    """What the encoder made of a pair, kept so that the list can be made again without it."""

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True, related_name="+")
    encoder = models.TextField()
    links = models.JSONField(help_text="Rows of `mcgnn.core.alignment.Alignment`.")

    def __str__(self) -> str:
        return f"{self.pair_id} {self.encoder}"
