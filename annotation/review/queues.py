"""Choosing and claiming the pairs that a reviewer gets next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db import IntegrityError, models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from annotation.models import Flag, Opinion
from annotation.review import blind, claims, workbench
from mcgnn.core.pairs import State
from termbank import suggestions
from termbank.db import search
from termbank.models import Candidate, Pair, Span, User
from termbank.models.corpus import WAITING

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
    aside: bool = False  # also the examples, formulas, code and references that wait

    @property
    def stage(self) -> str:
        """Who asks for flagged pairs, or for somebody's, means the reviewed ones too."""
        return Stage.ALL if self.state == Stage.WAITING and (self.flagged or self.reviewer) else self.state

    @property
    def waits(self) -> bool:
        return self.stage in (Stage.WAITING, Stage.UNREVIEWED, Stage.PARTLY_REVIEWED)

    def pairs(self, user: User, corpus_id: int) -> QuerySet[Pair]:
        pairs = Pair.objects.filter(self.still_open(user), corpus_id=corpus_id)
        if self.waits and not (self.aside or self.flagged):
            pairs = pairs.filter(aside=False)
        if self.stage in list(State):
            pairs = pairs.filter(state=self.stage)
        elif self.stage == Stage.DISPUTED:
            pairs = blind.disputed(pairs)
        if self.document:
            pairs = pairs.filter(document=self.document)
        if self.reviewer:
            agreeing = Opinion.objects.filter(pair=OuterRef("pk"), author=self.reviewer)
            settled_itself = Q(Exists(agreeing), state=State.REVIEWED, revision__author=None)
            pairs = pairs.filter(Q(revision__author=self.reviewer) | settled_itself)
        if self.flagged:
            pairs = pairs.filter(pk__in=Flag.objects.filter(resolved=False).values("pair"))
        if self.category:
            decided = Span.stored.filter(pair=OuterRef("pk"), category=self.category)
            suggested = Candidate.stored.filter(pair=OuterRef("pk"), category=self.category)
            pairs = pairs.filter(Q(Exists(decided)) | Q(Exists(suggested)) & ~blind.awaiting())
        return search.pairs_containing(pairs, self.text) if self.text.strip() else pairs

    def still_open(self, user: User) -> Q:
        """The part of the selection that another reviewer's save can end."""
        done = Opinion.objects.filter(Q(author=user) | Q(complete=True), pair=OuterRef("pk"))
        return WAITING & ~Q(Exists(done)) if self.waits else Q(superseded=False)


@dataclass(frozen=True)
class Wish:
    count: int
    tab: str = ""
    current: int | None = None  # the pair on screen, which is sent again and claimed if it has room
    after: int | None = None  # in document order the pairs follow this one; a ranked queue starts at its head
    exclude: Collection[int] = ()


# The stretches of each order that an index serves without sorting: a condition and a rank.
_PARTS: dict[str, list[tuple[Q, tuple[str, ...]]]] = {
    Order.DOCUMENT: [(Q(), ())],
    Order.UNCERTAIN: [(Q(certainty__isnull=False), ("certainty",)), (Q(certainty__isnull=True), ())],
    Order.NEW: [(Q(), ("-novelty",))],
}


def hand_out(user: User, corpus_id: int, selection: Selection, wish: Wish) -> tuple[Pair | None, list[Pair]]:
    """Claim the next pairs. They come after the current one, if it still exists, as `workbench.items` takes them."""
    found = _waiting(user, corpus_id, selection, wish)
    handed: list[Pair] = []
    while True:
        wanted = wish.count - len(handed)
        pair_ids = list(islice(found, wanted))
        try:
            current, won = _claim(user, corpus_id, selection, wish, pair_ids)
        except IntegrityError:  # on PostgreSQL, a pair can be deleted between the look and the claim
            current, won = _claim(user, corpus_id, selection, wish, pair_ids)
        handed += won
        if len(won) == wanted or len(pair_ids) < wanted:
            return current, handed


def _waiting(user: User, corpus_id: int, selection: Selection, wish: Wish) -> Iterator[int]:
    """The queue's ids in order, read as they are needed, and with no lock held since a filter may be slow."""
    order = selection.order if selection.waits else Order.DOCUMENT
    pairs = selection.pairs(user, corpus_id)
    if order == Order.NEW:
        _recount(pairs.order_by("-novelty", "position"))
    if order == Order.DOCUMENT and wish.after:
        position = Subquery(Pair.stored.filter(pk=wish.after).values("position"))
        pairs = pairs.filter(position__gt=Coalesce(position, -1, output_field=models.BigIntegerField()))
    pairs = pairs.filter(~Exists(claims.of_others(user).filter(pair=OuterRef("pk"), shared=False)))
    tried = {pk for pk in (*wish.exclude, wish.current) if pk}
    for condition, rank in _PARTS[order]:
        ranked = pairs.filter(condition).order_by(*rank, "position").values_list("pk", flat=True)
        while True:
            pair_ids = list(ranked.exclude(pk__in=tried)[: wish.count])
            tried.update(pair_ids)
            yield from pair_ids
            if len(pair_ids) < wish.count:
                break


def _claim(
    user: User, corpus_id: int, selection: Selection, wish: Wish, pair_ids: list[int]
) -> tuple[Pair | None, list[Pair]]:
    """Look again under the lock: since the search, someone may have claimed or finished a pair."""
    if not (asked := [*pair_ids, wish.current] if wish.current else pair_ids):
        return None, []
    pairs = workbench.pairs_for(user).filter(Q(pk=wish.current) | selection.still_open(user), pk__in=asked)
    with transaction.atomic():
        claims.wait_for_turn(corpus_id)
        found = {pair.pk: pair for pair in pairs if pair.corpus_id == corpus_id}
        full = workbench.holders(user, list(found.values()))
        won = [found[pk] for pk in pair_ids if pk in found and pk not in full]
        if workbench.marked(won, "held"):  # its holder may have finished it since the pairs were read
            still = set(pairs.values_list("pk", flat=True))
            won = [pair for pair in won if pair.pk in still]
        current = found.get(wish.current or 0)
        held = [*won, current] if current and current.pk not in full else won
        claims.take(user, wish.tab, (pair for pair in held if pair.state != State.REVIEWED))
    return current, won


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
