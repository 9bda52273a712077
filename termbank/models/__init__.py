"""Tables. They hold constraints and no behaviour; the subjects' folders write them."""

from importlib import import_module
from pkgutil import iter_modules

from termbank.models.corpus import Corpus, Document, Import, Pair, Split
from termbank.models.files import Repair, Upload
from termbank.models.jobs import Job, Tick, Worker
from termbank.models.people import AuditEntry, Invitation, Membership, Role, User
from termbank.models.revisions import Link, Revision, Span
from termbank.models.suggestions import Candidate, Suggestion
from termbank.models.taxonomy import Category
from termbank.models.termbase import (
    ChangedTerm,
    Classification,
    Concept,
    ConceptChange,
    ConceptComment,
    Relation,
    Term,
    Termbase,
)
from termbank.models.tokens import Token

__all__ = [
    "AuditEntry",
    "Candidate",
    "Category",
    "ChangedTerm",
    "Classification",
    "Concept",
    "ConceptChange",
    "ConceptComment",
    "Corpus",
    "Document",
    "Import",
    "Invitation",
    "Job",
    "Link",
    "Membership",
    "Pair",
    "Relation",
    "Repair",
    "Revision",
    "Role",
    "Span",
    "Split",
    "Suggestion",
    "Term",
    "Termbase",
    "Tick",
    "Token",
    "Upload",
    "User",
    "Worker",
]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
