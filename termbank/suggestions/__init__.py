"""What suggesters propose: storing it, and ranking it into each pair's open suggestions."""

from termbank.suggestions.storing import Proposal, differing, novelty, open_for, reindex, store
from termbank.suggestions.updating import is_behind, request_update

__all__ = ["Proposal", "differing", "is_behind", "novelty", "open_for", "reindex", "request_update", "store"]
