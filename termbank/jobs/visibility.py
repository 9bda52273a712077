"""Which jobs a person may see and control."""

from django.db.models import Q, QuerySet

from termbank.models import Job, Role, User
from termbank.people import access


def visible_to(user: User) -> QuerySet[Job]:
    """A job's message can quote a file, so only the curators of its corpus, or else its owner, see and control it."""
    jobs = Job.objects.select_related("corpus", "user").order_by("-pk")
    if user.is_superuser:
        return jobs
    return jobs.filter(Q(user=user, corpus=None) | Q(corpus__in=access.corpora_of(user, Role.CURATOR)))
