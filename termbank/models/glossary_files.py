"""What each import of a glossary did, so that it can be undone."""

from django.db import models
from django.utils import timezone

from termbank.models.people import User
from termbank.models.termbase import Concept


class TermImport(models.Model):
    name = models.CharField(max_length=200)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    upload = models.UUIDField(null=True, help_text="Lets a job that runs again go on with the same import.")
    report = models.TextField(blank=True, help_text="Empty until the import has finished.")
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Supply(models.Model):
    """An entry of a file, and the concept that it turned out to be. The records have no relations."""

    term_import = models.ForeignKey(TermImport, models.CASCADE, related_name="supplies")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    given = models.JSONField()
    before = models.JSONField(null=True, help_text="Null if the entry made the concept.")
    after = models.JSONField(null=True, help_text="Null if the entry made the concept or left it as it was.")
    replaced = models.JSONField(default=list, help_text="The fields in which the file overruled the concept.")
    was_automatic = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.term_import_id} supplied {self.concept_id}"


class SuppliedRelation(models.Model):
    """A relation that imports made and this one states, or one that this import removed."""

    term_import = models.ForeignKey(TermImport, models.CASCADE, related_name="relations")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    other = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, help_text="What `other` is to `concept`.")
    removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.concept_id} to {self.other_id}"
