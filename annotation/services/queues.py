"""Choosing and claiming the pairs that a reviewer gets next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Claim, Flag, Opinion
from annotation.services import blind, claims
from mcgnn.core.pairs import State
from termbank.models import Candidate, Pair, Span, User
from termbank.services import search, suggestions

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


def hand_out(
    user: User, corpus_id: int, selection: Selection, count: int, *, after: int | None, exclude: Collection[int]
) -> list[Pair]:
    """Claim the next pairs. In document order they follow the pair `after`; a ranked queue starts at its head."""
    pairs = selected(user, corpus_id, selection)
    taken = Claim.objects.filter(claims.held_by_others(user), pair=OuterRef("pk"))
    handed: list[Pair] = []
    tried = set(exclude)
    for part in _in_order(pairs.filter(~Exists(taken)), selection, after):
        while wanted := count - len(handed):
            found = list(part.exclude(pk__in=tried).values_list("pk", flat=True)[:wanted])
            tried.update(found)
            # Read again after claiming: someone may have finished a pair, and dropped their claim, in between.
            won = pairs.select_related("revision", "document").defer("search_text").in_bulk(claims.take(user, found))
            handed += [won[pk] for pk in found if pk in won]
            if len(found) < wanted:
                break
        if len(handed) == count:
            break
    return handed


def keep(user: User, corpus_id: int, pair_id: int) -> list[Pair]:
    """The pair that the reviewer has open, if it still exists, claimed for them unless someone else holds it."""
    pairs = Pair.stored.filter(pk=pair_id, corpus_id=corpus_id, batch__complete=True)
    found = list(pairs.select_related("revision", "document").defer("search_text"))
    claims.take(user, [pair.pk for pair in found if pair.state != State.REVIEWED])
    return found


def selected(user: User, corpus_id: int, selection: Selection) -> QuerySet[Pair]:
    pairs = Pair.objects.filter(corpus_id=corpus_id)
    if selection.waits:
        done = Opinion.objects.filter(Q(author=user) | Q(complete=True), pair=OuterRef("pk"))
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
        decided = Span.stored.filter(pair=OuterRef("pk"), category=selection.category)
        suggested = Candidate.stored.filter(pair=OuterRef("pk"), category=selection.category)
        pairs = pairs.filter(Q(Exists(decided)) | Q(Exists(suggested)) & ~blind.awaiting(blind.policy_of(corpus_id)))
    return search.pairs_containing(pairs, selection.text) if selection.text.strip() else pairs


def _in_order(pairs: QuerySet[Pair], selection: Selection, after: int | None) -> Iterator[QuerySet[Pair]]:
    """The queue in parts, each of which an index serves without sorting."""
    if selection.waits and selection.order == Order.UNCERTAIN:
        yield pairs.filter(certainty__isnull=False).order_by("certainty", "position")
        yield pairs.filter(certainty__isnull=True).order_by("position")
    elif selection.waits and selection.order == Order.NEW:
        ranked = pairs.order_by("-novelty", "position")
        _recount(ranked)
        yield ranked
    else:
        position = Pair.stored.filter(pk=after).values_list("position", flat=True).first() if after else None
        yield (pairs if position is None else pairs.filter(position__gt=position)).order_by("position")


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
