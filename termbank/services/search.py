"""Substring search over folded text."""

from django.db.models import QuerySet

from termbank.folding import search_key
from termbank.models import Pair


def pairs_containing(pairs: QuerySet[Pair], text: str) -> QuerySet[Pair]:
    """Those with `text` on either side, whatever its width, case or script."""
    return pairs.filter(search_text__contains=search_key(text.replace("\0", "")))
