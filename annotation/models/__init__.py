"""Tables for terms, review and trained models."""

from annotation.models.discovery import RankedTerm, Ranking, WordAlignment
from annotation.models.review import BlindPolicy, Claim, Flag, Opinion, Tally
from annotation.models.terms import Batch
from annotation.models.training import ModelVersion, Schedule, SuggestionChunk

__all__ = [
    "Batch",
    "BlindPolicy",
    "Claim",
    "Flag",
    "ModelVersion",
    "Opinion",
    "RankedTerm",
    "Ranking",
    "Schedule",
    "SuggestionChunk",
    "Tally",
    "WordAlignment",
]
