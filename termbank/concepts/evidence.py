"""Where a concept occurs: agreed links in the corpora that a person may see. A `user` of None sees all."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from django.db.models import Count, Min, OuterRef, Q, QuerySet

from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.folding import citation_form
from termbank.formats.terms.records import ConceptRecord, Passage
from termbank.keys import term_key
from termbank.models import Link, Pair, Span, Term, User
from termbank.people import access


class Piece(NamedTuple):
    """A stretch of a sentence. It has a category if it is a mention to highlight."""

    text: str
    category: str = ""


@dataclass(frozen=True)
class Occurrence:
    pair: Pair
    zh: list[Piece]
    en: list[Piece]
    cited: bool


@dataclass(frozen=True)
class Rendering:
    """A couple of terms that reviewers linked. Each status is empty for a term that the concept does not have."""

    zh: str
    en: str
    zh_status: str
    en_status: str
    count: int
    documents: list[tuple[str, str, int]]  # corpus, document and count, most frequent first


def visible_links(user: User | None) -> QuerySet[Link]:
    if user is None or user.is_superuser:
        return Link.objects.all()
    return Link.objects.filter(pair__corpus__in=access.corpora_of(user))


def of_outer_concept(rows: QuerySet[Link]) -> QuerySet[Link]:
    """For a subquery in a query on concepts: those of the links that are the concept's evidence."""
    terms = Term.objects.filter(concept=OuterRef(OuterRef("pk")))
    return rows.filter(
        zh_key__in=terms.filter(language="zh").values("key"), en_key__in=terms.filter(language="en").values("key")
    )


def links(record: ConceptRecord, user: User | None) -> QuerySet[Link]:
    return visible_links(user).filter(zh_key__in=_statuses(record, "zh"), en_key__in=_statuses(record, "en"))


def pairs(record: ConceptRecord, user: User | None) -> QuerySet[Pair]:
    found = Pair.stored.filter(pk__in=links(record, user).values("pair"))
    return found.select_related("document", "corpus").order_by("corpus_id", "position")


def counts(records: Mapping[int, ConceptRecord], user: User | None) -> dict[int, int]:
    """The number of links for each of up to a few hundred concepts."""
    keys = {key for record in records.values() for key in _statuses(record, "zh")}
    rows = visible_links(user).filter(zh_key__in=keys).values_list("zh_key", "en_key").annotate(count=Count("pk"))
    found = {(zh, en): count for zh, en, count in rows}
    return {
        pk: sum(found.get(couple, 0) for couple in product(_statuses(record, "zh"), _statuses(record, "en")))
        for pk, record in records.items()
    }


def occurrences(record: ConceptRecord, shown: Iterable[Pair]) -> list[Occurrence]:
    """These pairs, with the concept's linked mentions marked."""
    shown = list(shown)
    wanted = set(links(record, None).filter(pair__in=shown).values_list("pair", "align_id"))
    spans: dict[tuple[int, str], list[Span]] = defaultdict(list)
    for span in Span.stored.filter(pair__in=shown).order_by("start"):
        if (span.pair_id, span.align_id) in wanted:
            spans[span.pair_id, span.side].append(span)
    return [
        Occurrence(
            pair,
            _pieces(pair.zh, spans[pair.pk, "zh"]),
            _pieces(pair.en, spans[pair.pk, "en"]),
            (pair.corpus_id, pair.key) in record.cited,
        )
        for pair in shown
    ]


def cited(record: ConceptRecord, user: User | None) -> list[Occurrence]:
    """A citation shows only while its pair still holds the link, and follows the pair through a repair."""
    if not record.cited:
        return []
    found = pairs(record, user).filter(key__in=[key for _corpus, key in record.cited])
    return [occurrence for occurrence in occurrences(record, found) if occurrence.cited]


def quotations(record: ConceptRecord, user: User | None) -> list[Passage]:
    """The cited occurrences as contexts for a file, each under the term that it shows."""
    passages = []
    for occurrence in cited(record, user):
        pair = occurrence.pair
        for side, pieces in zip(SIDES, (occurrence.zh, occurrence.en), strict=True):
            key = term_key(side, next(piece.text for piece in pieces if piece.category))
            term = next((term.text for term in record.terms_in(side) if term_key(side, term.text) == key), "")
            passages.append(Passage(side, getattr(pair, side), f"{pair.corpus.name}, {pair.document.name}", term))
    return passages


def renderings(record: ConceptRecord, user: User | None) -> list[Rendering]:
    """Every way in which one of the concept's terms was linked, to its own terms or to others, most frequent first."""
    zh, en = _statuses(record, "zh"), _statuses(record, "en")
    spelling = {(term.language, term_key(term.language, term.text)): term.text for term in reversed(record.terms)}
    rows = (
        visible_links(user)
        .filter(Q(zh_key__in=zh) | Q(en_key__in=en))
        .values_list("zh_key", "en_key", "pair__corpus__name", "pair__document__name")
        .annotate(count=Count("pk"), zh=Min("zh_text"), en=Min("en_text"))
    )
    documents: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for zh_key, en_key, corpus, document, count, zh_text, en_text in rows:
        documents[zh_key, en_key][corpus, document] = count
        spelling.setdefault(("zh", zh_key), zh_text)
        spelling.setdefault(("en", en_key), citation_form([en_text]))
    found = [
        Rendering(
            spelling["zh", zh_key],
            spelling["en", en_key],
            zh.get(zh_key, ""),
            en.get(en_key, ""),
            places.total(),
            [(*place, count) for place, count in places.most_common()],
        )
        for (zh_key, en_key), places in documents.items()
    ]
    return sorted(found, key=lambda rendering: (-rendering.count, rendering.zh, rendering.en))


def _statuses(record: ConceptRecord, side: Side) -> dict[str, str]:
    return {term_key(side, term.text): term.status for term in reversed(record.terms_in(side))}


def _pieces(text: str, spans: Sequence[Span]) -> list[Piece]:
    pieces, at = [], 0
    for span in spans:
        pieces += [Piece(text[at : span.start]), Piece(span.text, span.category_id)]
        at = span.end
    return [*pieces, Piece(text[at:])]
