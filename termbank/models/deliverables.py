"""The check of a corpus against its glossary: what it found, and what people decided."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.keys import KEY_LENGTH
from termbank.models.corpus import Corpus, Work
from termbank.models.people import User
from termbank.models.termbase import LANGUAGES, Concept


class Check(models.Model):
    class Original(models.TextChoices):
        ENGLISH = "en", _("English into Chinese")
        CHINESE = "zh", _("Chinese into English")
        BOTH = "both", _("Both ways")

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="+")
    stated = models.CharField(max_length=4, choices=Original, blank=True, help_text="Empty until someone says.")
    original = models.CharField(max_length=4, choices=Original, blank=True, help_text="What the last run went by.")
    basis = models.BigIntegerField(null=True, help_text="A sum over the pairs and terms that the renderings are of.")

    def __str__(self) -> str:
        return f"check of corpus {self.corpus_id}"


class Rendering(models.Model):
    """One way in which a corpus translates a term. A new run keeps the row, so that its id and its ruling hold."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    language = models.CharField(max_length=2, choices=LANGUAGES, help_text="The translation's.")
    term = models.TextField(help_text="In the original.")
    text = models.TextField(blank=True, help_text="Empty for the places where no rendering was found.")
    key = models.CharField(max_length=KEY_LENGTH, blank=True)
    places = models.JSONField(help_text="Each is a pair's id, and the start and end of the term and of the rendering.")
    count = models.PositiveIntegerField()
    worth = models.FloatField(null=True, help_text="Below 0 it is doubtful. Null if the glossary allows it.")

    class Meta:
        indexes = [models.Index(fields=["corpus", "-worth"])]

    def __str__(self) -> str:
        return f"{self.term} / {self.text}"


class Ruling(Work):
    """An editor's decision about a rendering, or only a comment on it."""

    class Action(models.TextChoices):
        REPLACE = "replace"  # the glossary's rendering is to be used
        ADOPT = "adopt"  # this one is to be used instead
        ALLOW = "allow"
        DISMISS = "dismiss"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    rendering = models.OneToOneField(Rendering, models.CASCADE, related_name="ruling")
    action = models.CharField(max_length=8, choices=Action, blank=True)
    comment = models.TextField(blank=True)
    changes = models.JSONField(default=list, help_text="The text, old status and new status of each term it changed.")
    displaced = models.ForeignKey(
        Rendering, models.SET_NULL, null=True, related_name="+", help_text="The one that it was adopted instead of."
    )
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    changed = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.action} {self.rendering_id}"
