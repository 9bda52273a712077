"""Tables for review and for trained models."""

from importlib import import_module
from pkgutil import iter_modules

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
    "Schedule",
    "SuggestionChunk",
    "Tally",
]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
