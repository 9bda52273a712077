"""Making a pair's row from its text."""

import hashlib
from collections.abc import Mapping
from typing import Any

from mcgnn.core.paragraphs import ASIDES
from termbank.db.search import pair_text
from termbank.models import Document, Import, Pair, Split

POSITION_STEP = 1 << 20


def digest_of(zh: str, en: str) -> str:
    return hashlib.blake2b(f"{zh}\0{en}".encode(), digest_size=16).hexdigest()


def split_of(zh: str) -> Split:
    """80/10/10 by the Chinese text, so that a repeated sentence is never on both sides of an evaluation."""
    tenth = int.from_bytes(hashlib.sha256(zh.strip().encode()).digest()[:8]) % 10
    return {8: Split.DEV, 9: Split.TEST}.get(tenth, Split.TRAIN)


def is_aside(extra: Mapping[str, Any]) -> bool:
    return extra.get("kind") in ASIDES


def text_columns(zh: str, en: str) -> dict[str, str]:
    """The text, and every column that derives from it."""
    return {"zh": zh, "en": en, "digest": digest_of(zh, en), "search_text": pair_text(zh, en)}


def new_pair(zh: str, en: str, *, key: str, origin: Import, document: Document, position: int, split: str) -> Pair:
    """An unsaved row."""
    place = {"corpus_id": origin.corpus_id, "origin": origin, "document": document, "position": position}
    return Pair(key=key, split=split, **place, **text_columns(zh, en))
