"""Choosing and claiming the pairs that a reviewer gets next."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import BlindPolicy, Claim, Flag, Opinion
from annotation.review import blind, claims
from mcgnn.core.pairs import State
from termbank import suggestions
from termbank.db import search
from termbank.models import Candidate, Pair, Span, User
from termbank.people import access

RECOUNTED = 100  # pairs at the head of the "new terms" queue whose counts are checked in one go
RECOUNTS = 20


class Order(models.TextChoices):
    DOCUMENT = "document", _("Document order")
    UNCERTAIN = "uncertain", _("Least certain first")
    NEW = "new", _("Most new terms first")


class Stage(models.TextChoices):
    WAITING = "waiting", _("To review")
    UNREVIEWED = State.UNREVIEWED.value, _("Unreviewed")
    PARTLY_REVIEWED = State.PARTLY_REVIEWED.value, _("Partly reviewed")
    REVIEWED = State.REVIEWED.value, _("Reviewed")
    DISPUTED = "disputed", _("Disagreements")
    ALL = "all", _("All pairs")


@dataclass(frozen=True)
class Selection:
    """Suggestions rank only pairs that await review, so the other stages always come in document order."""

    order: str = Order.DOCUMENT
    state: str = Stage.WAITING
    document: int | None = None
    category: str = ""
    reviewer: int | None = None
    flagged: bool = False
    text: str = ""

    @property
    def waits(self) -> bool:
        return self.state in (Stage.WAITING, Stage.UNREVIEWED, Stage.PARTLY_REVIEWED)


class _Queue(NamedTuple):
    selection: Selection
    blind_scope: str
    double_share: int

    def pairs(self, user_id: int, corpus_id: int) -> QuerySet[Pair]:
        selection, pairs = self.selection, Pair.objects.filter(corpus_id=corpus_id)
        if selection.waits:
            done = Opinion.objects.filter(Q(author=user_id) | Q(complete=True), pair=OuterRef("pk"))
            pairs = pairs.exclude(state=State.REVIEWED).filter(~Exists(done))
        if selection.state in list(State):
            pairs = pairs.filter(state=selection.state)
        elif selection.state == Stage.DISPUTED:
            pairs = blind.disputed(pairs)
        if selection.document:
            pairs = pairs.filter(document=selection.document)
        if selection.reviewer:
            pairs = pairs.filter(revision__author=selection.reviewer)
        if selection.flagged:
            pairs = pairs.filter(pk__in=Flag.objects.filter(resolved=False).values("pair"))
        if selection.category:
            awaiting = blind.awaiting(BlindPolicy(scope=self.blind_scope, double_share=self.double_share))
            decided = Span.stored.filter(pair=OuterRef("pk"), category=selection.category)
            suggested = Candidate.stored.filter(pair=OuterRef("pk"), category=selection.category)
            pairs = pairs.filter(Q(Exists(decided)) | Q(Exists(suggested)) & ~awaiting)
        return search.pairs_containing(pairs, selection.text) if selection.text.strip() else pairs


class _Part(NamedTuple):
    """A stretch of a queue that an index serves without sorting."""

    rank: tuple[str, ...] = ()
    condition: Q = Q()

    def of(self, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        return pairs.filter(self.condition).order_by(*self.rank, "position")


_PARTS: dict[str, list[_Part]] = {
    Order.DOCUMENT: [_Part()],
    Order.UNCERTAIN: [_Part(("certainty",), Q(certainty__isnull=False)), _Part((), Q(certainty__isnull=True))],
    Order.NEW: [_Part(("-novelty",))],
}


def hand_out(
    user: User, corpus_id: int, selection: Selection, count: int, *, after: int | None, exclude: Collection[int]
) -> list[Pair]:
    """Claim the next pairs. In document order they follow the pair `after`; a ranked queue starts at its head."""
    policy = blind.policy_of(corpus_id) if selection.category else BlindPolicy()
    queue = _Queue(selection, policy.scope, policy.double_share)
    order = selection.order if selection.waits else Order.DOCUMENT
    position = next(iter(_position(after)), None) if after and order == Order.DOCUMENT else None
    if order == Order.NEW:
        _recount(_PARTS[order][0].of(queue.pairs(user.pk, corpus_id)))
    handed: list[Pair] = []
    tried = set(exclude)
    for part in _PARTS[order]:
        while wanted := count - len(handed):
            found = list(
                _next(user.pk, corpus_id, timezone.now(), tried, position, queue=queue, part=part, count=wanted)
            )
            tried.update(found)
            # Read again after claiming: someone may have finished a pair, and dropped their claim, in between.
            won = {pair.pk: pair for pair in _still_in(user.pk, corpus_id, claims.take(user, found), queue=queue)}
            handed += [won[pk] for pk in found if pk in won]
            if len(found) < wanted:
                break
    return handed


def _position(pair_id: int) -> QuerySet[Pair, int]:
    return Pair.stored.filter(pk=pair_id).values_list("position", flat=True)


def _next(
    user_id: int,
    corpus_id: int,
    now: datetime,
    tried: Collection[int],
    position: int | None,
    *,
    queue: _Queue,
    part: _Part,
    count: int,
) -> QuerySet[Pair, int]:
    taken = Claim.objects.filter(claims.held_by_others(user_id, now), pair=OuterRef("pk"))
    pairs = part.of(queue.pairs(user_id, corpus_id)).filter(~Exists(taken)).exclude(pk__in=tried)
    return (pairs if position is None else pairs.filter(position__gt=position)).values_list("pk", flat=True)[:count]


def _still_in(user_id: int, corpus_id: int, pair_ids: Collection[int], *, queue: _Queue) -> QuerySet[Pair]:
    pairs = queue.pairs(user_id, corpus_id).filter(pk__in=pair_ids)
    return pairs.select_related("revision", "document").defer("search_text")


def keep(user: User, corpus_id: int, pair_id: int) -> list[Pair]:
    """The pair that the reviewer has open, if it still exists, claimed for them unless someone else holds it."""
    found = [pair for pair in access.pair_if_imported(pair_id) if pair.corpus_id == corpus_id]
    claims.take(user, [pair.pk for pair in found if pair.state != State.REVIEWED])
    return found


def _recount(ranked: QuerySet[Pair]) -> None:
    """Confirming a term lowers the counts of other pairs. Only the head matters, so only it is brought up to date."""
    for _round in range(RECOUNTS):
        head = list(ranked.values_list("pk", "novelty")[:RECOUNTED])
        now = dict(
            Pair.stored.filter(pk__in=[pk for pk, _count in head]).values_list("pk", suggestions.novelty()),
        )
        stale = [pk for pk, count in head if now[pk] != count]
        if stale:
            Pair.stored.filter(pk__in=stale).update(novelty=suggestions.novelty())
        if not stale or sum(now[pk] >= head[-1][1] for pk, _count in head) >= RECOUNTED // 4:
            return
