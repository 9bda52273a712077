"""The rules that every pair obeys, wherever it comes from."""

import re
from collections.abc import Collection
from itertools import pairwise

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Pair, Span, in_order

MAX_ALIGN_ID = 1_000_000

# PostgreSQL cannot store NUL, and UTF-8 cannot encode half a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def validate(pair: Pair, categories: Collection[str] | None = None) -> None:
    """Raise `InputError`, naming the cause, if the text or a label is impossible."""
    try:
        for name, text in (("zh", pair.zh), ("en", pair.en), ("id", pair.id), ("document", pair.document)):
            check_storable(name, text)
        for span in pair.spans:
            _check_span(span, pair.text(span.side), categories)
        for first, second in pairwise(in_order(pair.spans)):
            if first.overlaps(second):
                raise InputError(f"{_name(first)} overlaps {_name(second)}; spans on one side cannot overlap")
        for link in pair.links:
            for side, members in zip(SIDES, (link.zh, link.en), strict=True):
                if not members:
                    raise InputError(f"the link with align_id {link.align_id} has no span on the {side} side")
    except InputError as error:
        raise error.at(line=pair.line) from None


def check_storable(name: str, text: str) -> None:
    if found := _UNSTORABLE.search(text):
        raise InputError(f"{name} contains U+{ord(found[0]):04X}, which is not a character of text; remove it")


def _check_span(span: Span, text: str, categories: Collection[str] | None) -> None:
    if span.start > span.end:
        raise InputError(f"{_name(span)} is reversed: its start is after its end")
    if span.start < 0 or span.end > len(text):
        raise InputError(f"{_name(span)} is out of range: the text has {len(text)} characters")
    found = text[span.start : span.end]
    if not found.strip():
        raise InputError(f"{_name(span)} is empty")
    if span.text != found:
        raise InputError(
            f"{_name(span)} has the text {span.text!r}, which differs from {found!r} at its offsets"
            " (offsets count code points from 0, end exclusive)"
        )
    if categories is not None and span.category not in categories:
        raise InputError(f"{_name(span)} has the unknown category {span.category!r}; use {', '.join(categories)}")
    if span.align_id is not None and not 1 <= span.align_id <= MAX_ALIGN_ID:
        raise InputError(f"{_name(span)} has align_id {span.align_id}; links count from 1 to {MAX_ALIGN_ID:,}")
    if span.align_id is not None and span.no_equivalent:
        raise InputError(f'{_name(span)} is both linked and marked "no equivalent"')


def _name(span: Span) -> str:
    return f"the {span.side} span {span.start}-{span.end}"
