"""A document's pairs with their labels, cut up for display."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.review import blind
from mcgnn.core import pairs as core
from termbank import suggestions, taxonomy
from termbank.annotations import annotation_of
from termbank.models import Pair


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    span: core.Span | None = None


@dataclass(frozen=True, slots=True)
class Line:
    pair: Pair
    zh: list[Piece]
    en: list[Piece]


def lines(pairs: Sequence[Pair]) -> list[Line]:
    """A span with a `source` is only suggested. The pairs have their mode, and blind ones show none."""
    categories = taxonomy.load()
    suggested = suggestions.open_for([pair for pair in pairs if not blind.mode_of(pair).blind], categories)
    found = []
    for pair in pairs:
        groups = core.groups_of(annotation_of(pair.revision, categories).spans + suggested.get(pair.pk, ()))
        spans = core.from_groups(groups)
        found.append(Line(pair, _pieces(pair.zh, spans, "zh"), _pieces(pair.en, spans, "en")))
    return found


def _pieces(text: str, spans: Sequence[core.Span], side: core.Side) -> list[Piece]:
    pieces, at = [], 0
    for span in spans:
        if span.side == side:
            pieces += [Piece(text[at : span.start]), Piece(span.text, span)]
            at = span.end
    return [*pieces, Piece(text[at:])]
