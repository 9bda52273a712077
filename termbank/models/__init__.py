"""Tables. They hold constraints and no behaviour; `termbank.services` writes them."""

from termbank.models.annotations import Link, Revision, Span
from termbank.models.corpus import Batch, Corpus, Document, Pair, Split
from termbank.models.jobs import Job, Tick, Worker
from termbank.models.people import AuditEntry, Invitation, Membership, Role, User
from termbank.models.suggestions import Candidate, Suggestion
from termbank.models.taxonomy import Category

__all__ = [
    "AuditEntry",
    "Batch",
    "Candidate",
    "Category",
    "Corpus",
    "Document",
    "Invitation",
    "Job",
    "Link",
    "Membership",
    "Pair",
    "Revision",
    "Role",
    "Span",
    "Split",
    "Suggestion",
    "Tick",
    "User",
    "Worker",
]
