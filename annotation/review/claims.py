"""Claims keep more people off a pair than it needs. They never block a save: the base revision does that."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Claim, Opinion
from annotation.review import blind
from termbank.models import Corpus, Pair, User

DURATION = timedelta(minutes=10)


def of_others(user: User) -> QuerySet[Claim]:
    return Claim.objects.filter(expires__gte=timezone.now()).exclude(user=user)


def in_the_way(user: User, pairs: Sequence[Pair]) -> dict[int, str]:
    """For each pair that has no room for this person, the name of one who holds it. The pairs have their mode."""
    holders: dict[int, set[str]] = defaultdict(set)
    for pair_id, name in of_others(user).filter(pair__in=pairs).values_list("pair", "user__username"):
        holders[pair_id].add(name)
    twice: dict[int, set[str]] = {pair.pk: set() for pair in pairs if blind.mode_of(pair).double}
    for pair_id, name in Opinion.objects.filter(pair__in=twice).values_list("pair", "author__username"):
        twice[pair_id].add(name)
    return {
        pair_id: min(names)
        for pair_id, names in holders.items()
        if pair_id not in twice or len((names | twice[pair_id]) - {user.username}) > 1
    }


def wait_for_turn(corpus_id: int) -> None:
    """One person at a time looks and claims, until their transaction ends. On SQLite every transaction is so."""
    if connection.features.has_select_for_update:
        Corpus.stored.filter(pk=corpus_id).select_for_update(no_key=True).exists()


def take(user: User, tab: str, pairs: Iterable[Pair]) -> None:
    """Claim or renew pairs that have room."""
    until = timezone.now() + DURATION
    Claim.objects.bulk_create(
        (Claim(pair=pair, user=user, tab=tab, expires=until, shared=blind.mode_of(pair).double) for pair in pairs),
        update_conflicts=True,
        unique_fields=["pair", "user", "tab"],
        update_fields=["expires", "shared"],
    )


def release(user: User, tab: str, pair_ids: Collection[int]) -> None:
    """What the person's other tabs hold stays theirs."""
    if pair_ids:
        Claim.objects.filter(user=user, tab=tab, pair__in=pair_ids).delete()


def finish(user: User, pair: Pair) -> None:
    Claim.objects.filter(Q(user=user) | Q(expires__lt=timezone.now()), pair=pair).delete()
