"""Concepts and their terms. A concept's evidence is not stored: it is the links that join two of its terms."""

import uuid

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.keys import KEY_LENGTH
from termbank.models.corpus import Corpus, Visible
from termbank.models.people import User
from termbank.models.taxonomy import Category

LANGUAGES = [("zh", _("Chinese")), ("en", _("English"))]
PARTS_OF_SPEECH = [
    ("noun", _("noun")),
    ("verb", _("verb")),
    ("adjective", _("adjective")),
    ("adverb", _("adverb")),
    ("other", _("other")),
]


def new_uid() -> str:
    return f"c{uuid.uuid4().hex[:16]}"


class Termbase(models.Model):
    """One row: the termbase's settings, and the lock that its writers take in turn."""

    use_starter = models.BooleanField(default=True)

    def __str__(self) -> str:
        return "termbase"


class Concept(models.Model):
    class State(models.TextChoices):
        PROPOSED = "proposed", _("proposed")
        APPROVED = "approved", _("approved")
        OBSOLETE = "obsolete", _("obsolete")

    uid = models.CharField(max_length=KEY_LENGTH, unique=True, default=new_uid, help_text="The id in files.")
    state = models.CharField(max_length=16, choices=State, default=State.PROPOSED)
    automatic = models.BooleanField(
        default=False, help_text="Proposed by a link and untouched by editors, so it follows its evidence."
    )
    from_review = models.BooleanField(
        default=False, help_text="It began as a confirmed link or on the Terms page. Never cleared."
    )
    categories = models.ManyToManyField(Category, through="Classification", related_name="+")
    definitions = models.JSONField(default=list, help_text="Each has a language, a text and a source.")
    contexts = models.JSONField(default=list, help_text="Sentences that came in a file, shaped as definitions are.")
    cited = models.JSONField(default=list, help_text="[corpus id, pair key] of each occurrence cited as context.")
    no_context = models.BooleanField(default=False, help_text="Exports quote no sentence that an editor did not cite.")
    note = models.TextField(blank=True)
    source = models.TextField(blank=True)
    everyday = models.BooleanField(default=False, help_text="Its terms also have an ordinary sense.")
    sort_key = models.CharField(max_length=KEY_LENGTH, help_text="From the pinyin of its first Chinese term.")
    search_text = models.TextField(default="")
    version = models.PositiveIntegerField(default=1, help_text="Counts edits, so that a stale form is noticed.")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)

    stored = models.Manager()
    objects = Visible(merged_into=None)

    class Meta:
        indexes = [models.Index(fields=["sort_key"]), models.Index(fields=["state", "sort_key"])]

    def __str__(self) -> str:
        return self.uid


class Classification(models.Model):
    """A concept's first row holds its main category."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="classifications", db_index=False)
    category = models.ForeignKey(Category, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "category"], name="one_row_per_category")]

    def __str__(self) -> str:
        return self.category_id


class Term(models.Model):
    """Rows stand in the order in which terms are shown. A concept that was merged away has none."""

    class Status(models.TextChoices):
        PREFERRED = "preferred", _("preferred")
        ADMITTED = "admitted", _("admitted")
        DEPRECATED = "deprecated", _("deprecated")

    class Kind(models.TextChoices):
        ABBREVIATION = "abbreviation", _("abbreviation")

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="terms", db_index=False)
    language = models.CharField(max_length=2, choices=LANGUAGES)
    text = models.TextField()
    status = models.CharField(max_length=16, choices=Status)
    kind = models.CharField(max_length=16, choices=Kind, blank=True, default="", help_text="Empty for a full form.")
    part_of_speech = models.CharField(max_length=KEY_LENGTH, blank=True)
    pinyin = models.TextField(blank=True)
    traditional = models.TextField(blank=True)
    source = models.TextField(blank=True)
    note = models.TextField(blank=True)
    uid = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="The id that a file gave it.")
    key = models.CharField(max_length=KEY_LENGTH, db_index=True)
    lead = models.CharField(max_length=KEY_LENGTH, help_text="How its key begins.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "language", "text"], name="one_row_per_term")]
        indexes = [models.Index(fields=["lead"])]

    def __str__(self) -> str:
        return self.text


class Relation(models.Model):
    """`target` is broader than `concept`, or related to it. Each relation is stored once and read from both ends."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+", db_index=False)
    target = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    broader = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["concept", "target"], name="one_relation_per_couple"),
            models.CheckConstraint(condition=~Q(concept=F("target")), name="relation_joins_two_concepts"),
        ]

    def __str__(self) -> str:
        return f"{self.concept_id} to {self.target_id}"


class ConceptChange(models.Model):
    """A concept as it stood after one act. Rows are only ever added."""

    class Action(models.TextChoices):
        ORIGIN = "origin", _("first version")
        CREATE = "create", _("created")
        EDIT = "edit", _("edited")
        STATE = "state", _("state changed")
        CITE = "cite", _("contexts changed")
        IMPORT = "import", _("import")
        MERGE = "merge", _("merge")
        SPLIT = "split", _("split")
        RESTORE = "restore", _("restored")
        ACCEPT = "accept", _("accepted for a corpus")
        TAKE_BACK = "take back", _("acceptance taken back")
        RELATE = "relate", _("relations changed from other entries")
        DEFINE = "define", _("definition changed")

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="changes")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=16, choices=Action)
    record = models.JSONField()
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_action_display()


class ConceptComment(models.Model):
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="comments")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class Acceptance(models.Model):
    """Someone accepted a concept for a corpus's glossary. A split leaves a row of the same act with each part."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="acceptances")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    act = models.UUIDField(default=uuid.uuid4, db_index=True)
    terms = models.JSONField(default=list, help_text="[language, key] of each term that was accepted.")
    brought = models.JSONField(default=dict, help_text="What it changed in the concept, so that it can be taken back.")

    def __str__(self) -> str:
        return str(self.act)


class DeletedCouple(models.Model):
    """Two terms of a concept that an editor deleted. Their links do not propose it again."""

    zh_key = models.CharField(max_length=KEY_LENGTH)
    en_key = models.CharField(max_length=KEY_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["zh_key", "en_key"], name="one_row_per_deleted_couple")]

    def __str__(self) -> str:
        return f"{self.zh_key} / {self.en_key}"


class ChangedTerm(models.Model):
    """A term whose stored suggestions have yet to follow a change. An empty text stands for every term."""

    language = models.CharField(max_length=2, choices=LANGUAGES)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text
