"""The numbers behind a corpus's dashboard."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Avg, Count, Max, QuerySet, Sum
from django.utils import timezone

from annotation.models import Opinion, Tally
from mcgnn.core.pairs import State
from termbank.models import Category, Revision, Span

DAYS = 28
FEWEST_TIMED = 10


@dataclass(frozen=True, slots=True)
class Reviewer:
    name: str
    pairs: int
    opinions: int
    seconds: float | None  # per pair


@dataclass(frozen=True, slots=True)
class Verdicts:
    source: str
    version: str
    accepted: int
    changed: int
    rejected: int

    @property
    def total(self) -> int:
        return self.accepted + self.changed + self.rejected


def pace(corpus_id: int) -> list[tuple[date, int]]:
    """Pairs finished on each of the last days, today last."""
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    recent = _finishing(corpus_id).filter(created__gte=timezone.now() - timedelta(days=DAYS + 1))
    counts = dict(recent.values_list("created__date").annotate(Count("pair", distinct=True)))
    return [(day, counts.get(day, 0)) for day in days]


def reviewers(corpus_id: int) -> list[Reviewer]:
    finishing = _finishing(corpus_id).exclude(author=None)
    pairs = dict(finishing.values_list("author__username").annotate(Count("pair", distinct=True)))
    given = Opinion.objects.filter(pair__corpus=corpus_id).exclude(revision__kind=Revision.Kind.REPAIR)
    opinions = dict(given.values_list("author__username").annotate(Count("pk")))
    seconds = dict(_timed(corpus_id).values_list("author__username").annotate(Avg("seconds")))
    found = (Reviewer(name, pairs.get(name, 0), opinions.get(name, 0), seconds.get(name)) for name in pairs | opinions)
    return sorted(found, key=lambda reviewer: (-reviewer.pairs, -reviewer.opinions, reviewer.name))


def _finishing(corpus_id: int) -> QuerySet[Revision]:
    """The saves and settlements by which pairs became reviewed. An opinion finishes nothing."""
    return Revision.objects.filter(
        pair__corpus=corpus_id,
        pair__state=State.REVIEWED,
        state=State.REVIEWED,
        standing=Revision.Standing.AGREED,
        kind__in=[Revision.Kind.REVIEW, Revision.Kind.SETTLEMENT],
    ).exclude(base__state=State.REVIEWED)


def _timed(corpus_id: int) -> QuerySet[Revision]:
    return Revision.objects.filter(pair__corpus=corpus_id, seconds__isnull=False)


def hours_for(corpus_id: int, pairs: int) -> float | None:
    """At the pace so far, once there is one to speak of."""
    timed = _timed(corpus_id).aggregate(count=Count("seconds"), mean=Avg("seconds"))
    return pairs * timed["mean"] / 3600 if timed["count"] >= FEWEST_TIMED else None


def mentions(corpus_id: int) -> list[tuple[Category, int]]:
    """Confirmed spans by category; a retired category only if it has any."""
    counts = dict(Span.objects.filter(pair__corpus=corpus_id).values_list("category").annotate(Count("pk")))
    listed = (c for c in Category.objects.all() if c.code in counts or not (c.retired or c.merged_into_id))
    return [(category, counts.get(category.code, 0)) for category in listed]


def verdicts(corpus_id: int) -> list[Verdicts]:
    """The most recently used suggester first."""
    rows = Tally.objects.filter(corpus_id=corpus_id).values_list("source", "version")
    totals = rows.annotate(Sum("accepted"), Sum("changed"), Sum("rejected")).annotate(last=Max("pk"))
    return [Verdicts(*row[:-1]) for row in totals.order_by("-last")]
