"""People, their roles, and the record of what they did."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """A superuser administers the whole installation. People are deactivated, never deleted: their work stays."""


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1, _("viewer")
    REVIEWER = 2, _("reviewer")
    CURATOR = 3, _("curator")
    ADMINISTRATOR = 4, _("administrator")


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    corpus = models.ForeignKey("termbank.Corpus", models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "corpus"], name="one_role_per_corpus")]

    def __str__(self) -> str:
        return f"{self.user}: {self.get_role_display()}"


class AuditEntry(models.Model):
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=64)
    subject = models.TextField()
    details = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"


class Invitation(models.Model):
    """A link that gives one person a role in a corpus, and an account if they have none."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of the link's secret, which is not stored.")
    corpus = models.ForeignKey("termbank.Corpus", models.CASCADE, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=100, blank=True, help_text="Who it is meant for.")
    inviter = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.note or self.get_role_display()
