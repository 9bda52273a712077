"""Keys that let a program act as a person."""

from django.db import models
from django.utils import timezone


class Token(models.Model):
    """Only a hash is kept, so a database or backup gives no access."""

    user = models.ForeignKey("termbank.User", models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name
