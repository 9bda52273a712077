"""Tables for review and for trained models."""

from annotation.models.review import BlindPolicy, Claim, Decision, Effort, Flag, Opinion, Tally
from annotation.models.versions import ModelVersion, Schedule, SuggestionChunk

__all__ = [
    "BlindPolicy",
    "Claim",
    "Decision",
    "Effort",
    "Flag",
    "ModelVersion",
    "Opinion",
    "Schedule",
    "SuggestionChunk",
    "Tally",
]
