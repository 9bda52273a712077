"""A concept's sentences as they are shown and quoted, from the corpora that a person may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from mcgnn.core import pairs as core
from mcgnn.core.pairs import SIDES, Side
from termbank import taxonomy
from termbank.annotations import annotation_of, term_columns
from termbank.concepts import citations, evidence, places, rules
from termbank.formats.terms.records import ConceptRecord, Passage
from termbank.keys import term_key
from termbank.models import Pair, User
from termbank.people import access


class Piece(NamedTuple):
    """A stretch of a sentence. One that is `marked` is a term, and has the category that it is drawn in."""

    text: str
    marked: bool = False
    category: str = ""


@dataclass(frozen=True)
class Occurrence:
    pair: Pair
    zh: list[Piece]
    en: list[Piece]
    cited: bool

    @property
    def shows_a_term(self) -> bool:
        return any(piece.marked for piece in self.zh + self.en)

    @property
    def where(self) -> str:
        """The corpus, and the section and page where the book had them, or else the document."""
        section, page = (str(self.pair.extra.get(name) or "") for name in ("section", "page"))
        parts = [self.pair.corpus.name, f"§{section}" if section[:1].isdigit() else section or self.pair.document.name]
        return ", ".join(parts + [f"p. {page}"] * bool(page))


def visible_pairs(user: User | None) -> QuerySet[Pair]:
    """A `user` of None sees all."""
    if user is None or user.is_superuser:
        return Pair.objects.all()
    return Pair.objects.filter(corpus__in=access.corpora_of(user))


def pair_ids(record: ConceptRecord, user: User | None) -> list[int]:
    """Its places in the text, and then any other pair in which a reviewer linked its terms."""
    linked = evidence.links(record, user).order_by("pair").values_list("pair", flat=True)
    return list(dict.fromkeys([*places.among(record, visible_pairs(user)), *linked]))


def occurrences(
    record: ConceptRecord, pairs: Iterable[Pair], categories: taxonomy.Taxonomy | None = None
) -> list[Occurrence]:
    """These pairs, with the concept's terms marked."""
    finder, couples = places.Finder({0: record}), rules.couples_of(record)
    categories = categories or taxonomy.load()
    own = next(iter(record.categories), "")
    found = []
    for pair in pairs:
        marks: dict[Side, list[tuple[int, int, str]]] = {"zh": [], "en": []}
        for link in core.links_of(annotation_of(pair.revision, categories).spans):
            columns = term_columns(link.spans)
            for span in link.spans if (columns["zh_key"], columns["en_key"]) in couples else ():
                marks[span.side].append((span.start, span.end, span.category))
        for side, hits in zip(SIDES, finder.hits_in(pair).get(0, ((), ())), strict=True):
            marks[side] += ((hit.start, hit.end, own) for hit in hits)
        is_cited = (pair.corpus_id, pair.key) in record.cited
        found.append(Occurrence(pair, _pieces(pair.zh, marks["zh"]), _pieces(pair.en, marks["en"]), is_cited))
    return found


def cited(record: ConceptRecord, user: User | None) -> list[Occurrence]:
    """Of a cited pair that was split, only the part that has the term shows."""
    if not record.cited:
        return []
    return [one for one in occurrences(record, citations.pairs(record.cited, visible_pairs(user))) if one.shows_a_term]


def quoted(record: ConceptRecord, occurrence: Occurrence) -> list[Passage]:
    """Its sentences as contexts for a file, each under the term that it shows."""
    passages = []
    for side, pieces in zip(SIDES, (occurrence.zh, occurrence.en), strict=True):
        keys = [term_key(side, piece.text) for piece in pieces if piece.marked]
        term = next((term.text for term in record.terms_in(side) if term_key(side, term.text) in keys), "")
        if text := getattr(occurrence.pair, side).strip():
            passages.append(Passage(side, text, occurrence.where, term))
    return passages


def _pieces(text: str, marks: Sequence[tuple[int, int, str]]) -> list[Piece]:
    pieces, at = [], 0
    for start, end, category in sorted(marks, key=lambda mark: mark[0]):
        if start >= at:
            pieces += [Piece(text[at:start]), Piece(text[start:end], True, category)]
            at = end
    return [*pieces, Piece(text[at:])]
