"""Claims keep two reviewers off one pair. They never block a save: the base revision does that."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Claim
from termbank.db.transactions import unsynced
from termbank.models import User

DURATION = timedelta(minutes=10)


def take(user: User, pair_ids: Collection[int]) -> set[int]:
    """Claim or renew those that nobody else holds, and return them."""
    if not pair_ids:
        return set()
    now = timezone.now()
    until = now + DURATION
    with unsynced():
        # Inserting in a fixed order keeps two reviewers from waiting for each other on PostgreSQL.
        rows = [Claim(pair_id=pair_id, user=user, expires=until) for pair_id in sorted(pair_ids)]
        Claim.objects.bulk_create(rows, ignore_conflicts=True)
        held = dict(_free(user.pk, pair_ids, now))
        if older := [pk for pk in held if held[pk] != until]:
            Claim.objects.filter(pk__in=older).update(user=user, expires=until)
    return set(held)


def _free(user_id: int, pair_ids: Collection[int], now: datetime) -> QuerySet[Claim, tuple[int, datetime]]:
    free = Claim.objects.filter(~held_by_others(user_id, now), pair__in=pair_ids)
    return free.select_for_update(skip_locked=True).values_list("pk", "expires")


def release(user_id: int, pair_ids: Collection[int]) -> None:
    Claim.objects.filter(user=user_id, pair__in=pair_ids).delete()


def held_by_others(user_id: int, now: datetime) -> Q:
    """A condition on claims."""
    return Q(expires__gte=now) & ~Q(user=user_id)
