"""The record of administrative acts. Edits to pairs have their own record, the revisions."""

from termbank.models import AuditEntry, User


def record(user: User | None, action: str, subject: object, **details: object) -> None:
    """`action` is a stable id such as "corpus.import"; `user` is None for the command line and for schedules."""
    AuditEntry.objects.create(user=user, action=action, subject=str(subject), details=details)
