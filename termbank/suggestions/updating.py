"""Stored suggestions follow the termbase and the taxonomy through a job. Reading them never brings them up to date."""

from termbank.jobs import queue
from termbank.models import ChangedTerm, Job, User
from termbank.suggestions.kinds import UPDATE


def is_behind() -> bool:
    """Whether a change has yet to reach some pair's stored suggestions."""
    return ChangedTerm.objects.exists() or queue.active(UPDATE).exists()


def request_update(user: User | None, *, merge_again: bool = False) -> Job:
    """`merge_again` is for a change that touches every suggester, such as a retired category."""
    return queue.enqueue(UPDATE, {"merge_again": merge_again}, user=user, lock="suggestions")
