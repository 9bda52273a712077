"""A document's pairs with their labels, cut up for display."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.models import Opinion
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
    blind: bool


def lines(corpus_id: int, pairs: Sequence[Pair]) -> list[Line]:
    """A span with a `source` is only suggested. Pairs that wait for blind review show none."""
    categories = taxonomy.load()
    with_opinions = set(Opinion.objects.filter(pair__in=pairs).values_list("pair_id", flat=True))
    modes = blind.modes(blind.policy_of(corpus_id), pairs, with_opinions)
    suggested = suggestions.open_for([pair for pair in pairs if not modes[pair.pk].blind], categories)
    found = []
    for pair in pairs:
        groups = core.groups_of(annotation_of(pair.revision, categories).spans + suggested.get(pair.pk, ()))
        spans = core.from_groups(groups)
        found.append(Line(pair, _pieces(pair.zh, spans, "zh"), _pieces(pair.en, spans, "en"), modes[pair.pk].blind))
    return found


def _pieces(text: str, spans: Sequence[core.Span], side: core.Side) -> list[Piece]:
    pieces, at = [], 0
    for span in spans:
        if span.side == side:
            pieces += [Piece(text[at : span.start]), Piece(span.text, span)]
            at = span.end
    return [*pieces, Piece(text[at:])]
