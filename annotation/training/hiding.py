"""The concepts that would give a model the answers, and so stay out of its glossary."""

from django.db.models import Exists, Q, QuerySet

from termbank.concepts import evidence
from termbank.models import Concept, Link, Split


def from_exam() -> QuerySet[Concept]:
    """Those known only through the review of dev and test pairs. Approving one makes it no less so."""
    return Concept.objects.filter(_known_only_from_evaluation())


def from_training() -> QuerySet[Concept]:
    """Those, and every proposal that the pairs bear out: as a feature it would give their labels away."""
    proposed = Q(Exists(_evidence()), state=Concept.State.PROPOSED)
    return Concept.objects.filter(_known_only_from_evaluation() | proposed)


def _known_only_from_evaluation() -> Q:
    return Q(Exists(_evidence()), ~Exists(_evidence().filter(pair__split=Split.TRAIN)), from_review=True)


def _evidence() -> QuerySet[Link]:
    return evidence.of_outer_concept(Link.objects.all())
