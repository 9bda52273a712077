"""Django's sessions and logins, with the two queries that begin every request prepared."""

from datetime import datetime
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from termbank.models import User
from termbank.services import prepared


class SessionStore(db.SessionStore):
    def load(self) -> Any:
        found = _session(self.session_key, timezone.now())
        return self.decode(found[0]) if found else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _user(user_id)), None)


@prepared.query
def _session(key: str | None, now: datetime) -> QuerySet[Session, str]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).values_list("session_data", flat=True)


@prepared.query
def _user(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)
