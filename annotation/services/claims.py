"""Claims keep two reviewers off one pair. They never block a save: the base revision does that."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.models import Claim
from termbank.models import User

DURATION = timedelta(minutes=10)


def take(user: User, pair_ids: Collection[int]) -> set[int]:
    """Claim or renew those that nobody else holds, and return them."""
    if not pair_ids:
        return set()
    now = timezone.now()
    until = now + DURATION
    claims = Claim.objects.filter(pair__in=pair_ids)
    with transaction.atomic():
        # Inserting in a fixed order keeps two reviewers from waiting for each other on PostgreSQL.
        rows = [Claim(pair_id=pair_id, user=user, expires=until) for pair_id in sorted(pair_ids)]
        Claim.objects.bulk_create(rows, ignore_conflicts=True)
        free = claims.filter(Q(user=user) | Q(expires__lt=now)).select_for_update(skip_locked=True)
        held = dict(free.values_list("pk", "expires"))
        if older := [pk for pk in held if held[pk] != until]:
            Claim.objects.filter(pk__in=older).update(user=user, expires=until)
    return set(held)


def release(user: User, pair_ids: Collection[int]) -> None:
    if pair_ids:
        Claim.objects.filter(user=user, pair__in=pair_ids).delete()


def held_by_others(user: User) -> Q:
    """A condition on claims."""
    return Q(expires__gte=timezone.now()) & ~Q(user=user)
