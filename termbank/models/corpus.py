"""Corpora, their documents and their sentence pairs.

An import is written in many short transactions, so that reviewers' saves get in between, and becomes visible in
one. Each `objects` manager hides what an unfinished import wrote, and superseded pairs; `stored` hides nothing.
"""

import uuid
from functools import cached_property
from typing import TypeVar

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from mcgnn.core.pairs import State

_M = TypeVar("_M", bound=models.Model, covariant=True)

NAME_LENGTH = 255
STATES = [
    (State.UNREVIEWED.value, _("unreviewed")),
    (State.PARTLY_REVIEWED.value, _("partly reviewed")),
    (State.REVIEWED.value, _("reviewed")),
]
WAITING = ~Q(state=State.REVIEWED.value)


class Visible(models.Manager[_M]):
    def __init__(self, **conditions: object) -> None:
        super().__init__()
        self.conditions = conditions

    def get_queryset(self) -> models.QuerySet[_M]:
        return self._visible.all()

    @cached_property
    def _visible(self) -> models.QuerySet[_M]:
        """Copying a query is several times quicker than resolving its joins again."""
        return super().get_queryset().filter(**self.conditions)


class Work(models.Model):
    """Inherit from it where people write about a pair or a corpus. Undoing an import keeps what its rows refer to."""

    class Meta:
        abstract = True


class Split(models.TextChoices):
    TRAIN = "train", _("train")
    DEV = "dev", _("dev")
    TEST = "test", _("test")


class Corpus(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    is_demo = models.BooleanField(default=False, help_text="Made from the model-written starter pairs.")
    ready = models.BooleanField(default=True, help_text="False until the import that made it is complete.")
    deleted = models.BooleanField(default=False, db_default=False, help_text="Hidden, while its rows are removed.")
    created = models.DateTimeField(default=timezone.now)

    stored = models.Manager()
    objects = Visible(ready=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    """One import into a corpus."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="imports")
    source = models.TextField(help_text="The names of the files.")
    user = models.ForeignKey("termbank.User", models.PROTECT, null=True, related_name="+")
    change_set = models.UUIDField(default=uuid.uuid4, unique=True)
    complete = models.BooleanField(default=False)
    report = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.source

    @property
    def is_undone(self) -> bool:
        """It is then only the origin of the pairs that were kept for people's work."""
        return "undone" in self.report


class Document(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    origin = models.ForeignKey(Import, models.RESTRICT, related_name="+", help_text="The import that made it.")
    name = models.CharField(max_length=NAME_LENGTH)

    stored = models.Manager()
    objects = Visible(origin__complete=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_document_per_name")]

    def __str__(self) -> str:
        return self.name


class Pair(models.Model):
    """Its text never changes: a correction is a successor pair, and this one is marked superseded."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.RESTRICT, related_name="+")
    origin = models.ForeignKey(Import, models.RESTRICT, related_name="+")
    key = models.CharField(max_length=NAME_LENGTH, help_text="The id that files know it by.")
    position = models.BigIntegerField(help_text="Order in the corpus, with gaps for successors.")
    zh = models.TextField()
    en = models.TextField()
    digest = models.CharField(max_length=32, help_text="Of both texts, to find duplicates.")
    search_text = models.TextField()
    extra = models.JSONField(default=dict, help_text="Other keys of the imported record, for the export.")
    split = models.CharField(max_length=5, choices=Split)
    aside = models.BooleanField(
        default=False, db_default=False, help_text="Not prose: a glossed example, a formula, code or a reference."
    )
    superseded = models.BooleanField(default=False)
    predecessors = models.ManyToManyField("self", symmetrical=False, related_name="successors")
    alignment_score = models.FloatField(null=True, help_text="From 0 to 1, if the aligner made it and nobody checked.")
    state = models.CharField(max_length=16, choices=STATES, default=State.UNREVIEWED.value)
    revision = models.ForeignKey(
        "termbank.Revision", models.SET_NULL, null=True, related_name="+", help_text="The agreed annotation."
    )
    certainty = models.FloatField(null=True, help_text="The lowest confidence among the open suggestions.")
    novelty = models.PositiveIntegerField(
        default=0, db_default=0, help_text="At most this many suggested term pairs are confirmed nowhere yet."
    )

    stored = models.Manager()
    objects = Visible(superseded=False, origin__complete=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "key"], condition=Q(superseded=False), name="one_pair_per_key")
        ]
        indexes = [
            models.Index(fields=["corpus", "position"]),
            models.Index(fields=["corpus", "state", "position"]),
            models.Index(fields=["corpus", "position"], condition=WAITING, name="queue_in_order"),
            models.Index(fields=["corpus", "certainty", "position"], condition=WAITING, name="queue_by_certainty"),
            models.Index(fields=["corpus", "-novelty", "position"], condition=WAITING, name="queue_by_novelty"),
            models.Index(fields=["key"]),
            models.Index(fields=["digest"]),
        ]

    def __str__(self) -> str:
        return self.key


class PairSupply(models.Model):
    """What one import said about a pair. A pair that only its origin has supplied needs no row."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="supplies")
    origin = models.ForeignKey(Import, models.CASCADE, related_name="+")
    document = models.CharField(max_length=NAME_LENGTH, help_text="The name that the file gave it.")
    position = models.BigIntegerField()
    extra = models.JSONField(default=dict)
    labels = models.JSONField(null=True, help_text="The state, and decided and proposed spans. Null if it had none.")

    def __str__(self) -> str:
        return f"pair {self.pair_id} from import {self.origin_id}"
