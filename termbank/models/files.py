"""Files on their way in, and repairs of what came in."""

import uuid

from django.db import models
from django.utils import timezone


class Upload(models.Model):
    """Files in the default storage that wait for their import or, with no user, for their download."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey("termbank.User", models.PROTECT, null=True, related_name="+")
    files = models.JSONField(default=list, help_text="The name and the storage path of each.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return ", ".join(name for name, _path in self.files)


class Repair(models.Model):
    """One change of text or alignment: some pairs were superseded by others, or by none."""

    corpus = models.ForeignKey("termbank.Corpus", models.CASCADE, related_name="+")
    user = models.ForeignKey("termbank.User", models.PROTECT, related_name="+")
    action = models.CharField(max_length=16)
    before = models.JSONField(help_text="Ids of pairs.")
    after = models.JSONField(help_text="Ids of pairs.")
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.action
