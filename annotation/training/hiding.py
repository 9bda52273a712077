"""The concepts that would give a model the answers, and so stay out of its glossary."""

from collections.abc import Collection

from django.db.models import Exists, Q, QuerySet

from mcgnn.core.pairs import State
from termbank.concepts import evidence
from termbank.models import Concept, Link, Split


def from_exam(held_back: Collection[int]) -> QuerySet[Concept]:
    """Those known only through the review of the pairs with these ids. Approving one makes it no less so."""
    return Concept.objects.filter(_known_only_from(held_back))


def from_training(held_back: Collection[int]) -> QuerySet[Concept]:
    """Those, and every proposal that the pairs bear out: as a feature it would give their labels away."""
    proposed = Q(Exists(_evidence()), state=Concept.State.PROPOSED)
    return Concept.objects.filter(_known_only_from(held_back) | proposed)


def _known_only_from(held_back: Collection[int]) -> Q:
    """A test pair that is only partly reviewed counts among them, as it will be held back once it is finished."""
    unseen = Q(pair__in=held_back) | Q(pair__split=Split.TEST, pair__state=State.PARTLY_REVIEWED)
    return Q(Exists(_evidence()), ~Exists(_evidence().filter(~unseen)), from_review=True)


def _evidence() -> QuerySet[Link]:
    return evidence.of_outer_concept(Link.objects.all())
