"""Issuing, checking and revoking API tokens."""

import hashlib
import secrets

from django.utils import timezone

from termbank.models import Token, User
from termbank.people import audit


def issue(user: User, name: str) -> str:
    """Returns the secret, which cannot be shown again."""
    secret = f"tb_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    audit.record(user, "token.issue", name)
    return secret


def owner_of(secret: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    if token and token.used != (today := timezone.localdate()):  # by the day, so that reading rarely writes
        Token.objects.filter(pk=token.pk).update(used=today)
    return token.user if token else None


def revoke(token: Token) -> None:
    audit.record(token.user, "token.revoke", token.name)
    token.delete()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
