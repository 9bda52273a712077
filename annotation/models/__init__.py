"""Tables for review and for trained models."""

from annotation.models.review import BlindPolicy, Claim, Effort, Flag, Opinion, Tally
from annotation.models.terms import Batch
from annotation.models.training import ModelVersion, Schedule, SuggestionChunk

__all__ = [
    "Batch",
    "BlindPolicy",
    "Claim",
    "Effort",
    "Flag",
    "ModelVersion",
    "Opinion",
    "Schedule",
    "SuggestionChunk",
    "Tally",
]
