"""Tables for review and for trained models."""

from annotation.models.versions import ModelVersion, Schedule, SuggestionChunk

__all__ = [
    "ModelVersion",
    "Schedule",
    "SuggestionChunk",
]
