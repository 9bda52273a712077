"""Tables. They hold constraints and no behaviour; the subjects' folders write them."""

from termbank.models.corpus import Corpus, Document, Import, Pair, PairSupply, Split
from termbank.models.decisions import Decision, Verdict
from termbank.models.deliverables import Check, Rendering, Ruling
from termbank.models.files import Repair, Upload
from termbank.models.glossary_files import SuppliedRelation, Supply, TermImport
from termbank.models.jobs import Debt, Job, Tick, Worker
from termbank.models.people import AuditEntry, Invitation, Membership, Role, User
from termbank.models.revisions import Link, Revision, Span
from termbank.models.suggestions import Candidate, Suggestion
from termbank.models.taxonomy import Category, Guideline
from termbank.models.termbase import (
    Acceptance,
    ChangedTerm,
    Classification,
    Concept,
    ConceptChange,
    ConceptComment,
    DeletedCouple,
    Relation,
    Term,
    Termbase,
)
from termbank.models.tokens import Token

__all__ = [
    "Acceptance",
    "AuditEntry",
    "Candidate",
    "Category",
    "ChangedTerm",
    "Check",
    "Classification",
    "Concept",
    "ConceptChange",
    "ConceptComment",
    "Corpus",
    "Debt",
    "Decision",
    "DeletedCouple",
    "Document",
    "Guideline",
    "Import",
    "Invitation",
    "Job",
    "Link",
    "Membership",
    "Pair",
    "PairSupply",
    "Relation",
    "Rendering",
    "Repair",
    "Revision",
    "Role",
    "Ruling",
    "Span",
    "Split",
    "Suggestion",
    "SuppliedRelation",
    "Supply",
    "Term",
    "TermImport",
    "Termbase",
    "Tick",
    "Token",
    "Upload",
    "User",
    "Verdict",
    "Worker",
]
