"""Reading a check: its findings, what has been decided about them, and their sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q, QuerySet
from django.utils.module_loading import import_string

from mcgnn.core.pairs import SIDES, Side
from termbank.concepts import browsing, storage
from termbank.concepts.concordance import Piece
from termbank.corpus.exporting import BLIND_RULE
from termbank.db.bulk import chunks
from termbank.formats.printing.ordering import OTHER, headword
from termbank.formats.terms.records import DEPRECATED, PREFERRED, ConceptRecord
from termbank.keys import term_key
from termbank.models import Pair, User
from termbank.models.deliverables import Rendering, Ruling

DECIDED = Q(ruling__action__in=Ruling.Action.values)
SHOWN = {"open": ~DECIDED & Q(worth__gte=0), "doubtful": ~DECIDED & Q(worth__lt=0), "decided": DECIDED}


class Counts(NamedTuple):
    open: int
    doubtful: int
    decided: int


@dataclass(frozen=True)
class Place:
    pair: Pair
    zh: Sequence[Piece]
    en: Sequence[Piece]


@dataclass(frozen=True)
class Finding:
    """A rendering beside its concept as that is now."""

    row: Rendering
    record: ConceptRecord

    @property
    def side(self) -> Side:
        return "zh" if self.row.language == "zh" else "en"

    @property
    def original(self) -> Side:
        return OTHER[self.side]

    @cached_property
    def ruling(self) -> Ruling:
        return getattr(self.row, "ruling", None) or Ruling()

    @cached_property
    def status(self) -> str:
        same = (term for term in self.record.terms_in(self.side) if term_key(self.side, term.text) == self.row.key)
        return next((term.status for term in same), "")

    @property
    def replacement(self) -> str:
        return headword(self.record, self.side)

    @property
    def rival(self) -> str:
        """The glossary's rendering, or the one that this was adopted instead of."""
        return next((text for text, old, _new in self.ruling.changes if old == PREFERRED), self.replacement)

    @property
    def is_kept(self) -> bool:
        """Whether the translator is to hear of it. What nobody has decided is kept."""
        if self.ruling.action in (Ruling.Action.ALLOW, Ruling.Action.DISMISS) or self.status == PREFERRED:
            return False
        return self.status == DEPRECATED or self.row.worth is not None

    @property
    def is_doubtful(self) -> bool:
        return (self.row.worth or 0) < 0 and not self.ruling.action and self.status != DEPRECATED


def listed(corpus_id: int, category: str = "") -> QuerySet[Rendering]:
    """What matters most comes first."""
    displaced = Ruling.objects.filter(corpus=corpus_id, displaced__isnull=False).values("displaced")
    rows = Rendering.objects.filter(Q(worth__isnull=False) | DECIDED, corpus=corpus_id, count__gt=0)
    if category:
        rows = rows.filter(concept__in=browsing.find(None, category=category).order_by().values("pk"))
    return rows.filter(DECIDED | ~Q(pk__in=displaced)).order_by(F("worth").desc(nulls_first=True), "pk")


def page(corpus_id: int, show: str, category: str, after: int | None, size: int) -> tuple[list[Finding], bool]:
    """And whether more follow. Deciding takes findings off a list, so a page is named by the one that it follows."""
    rows = listed(corpus_id, category).annotate(is_shown=ExpressionWrapper(SHOWN[show], BooleanField()))
    shown = dict(rows.values_list("pk", "is_shown"))
    ids = list(shown)
    ids = [pk for pk in ids[ids.index(after) + 1 if after in shown else 0 :] if shown[pk]]
    return load(listed(corpus_id).filter(pk__in=ids[:size])), len(ids) > size


def counts(corpus_id: int, category: str = "") -> Counts:
    return Counts(**listed(corpus_id, category).aggregate(**{name: Count("pk", filter=q) for name, q in SHOWN.items()}))


def load(rows: QuerySet[Rendering]) -> list[Finding]:
    loaded = list(rows.select_related("ruling").annotate(successor=F("concept__merged_into")))
    records = storage.load({row.successor or row.concept_id for row in loaded})
    return [Finding(row, records[pk]) for row in loaded if (pk := row.successor or row.concept_id) in records]


def rivals_of(found: Sequence[Finding]) -> dict[int, Rendering]:
    """By each finding's id, the places of its `rival`, if the corpus has any."""
    rows = Rendering.objects.filter(
        corpus__in={one.row.corpus_id for one in found}, concept__in={one.row.concept_id for one in found}
    )
    keys = {one.row.pk: (one.row.concept_id, one.side, term_key(one.side, one.rival)) for one in found}
    known = {
        (row.concept_id, row.language, row.key): row
        for row in rows.filter(key__in={key for _concept, _side, key in keys.values()})
    }
    return {pk: known[key] for pk, key in keys.items() if key in known}


def visible_pairs(corpus_id: int, user: User | None, ids: Iterable[int]) -> dict[int, Pair]:
    """Without those that have gone since the run, and those that wait for this person's blind review."""
    pairs = Pair.objects.filter(corpus=corpus_id).select_related("document")
    pairs = pairs.only(*SIDES, "extra", "position", "document__name")
    if user:
        pairs = pairs.exclude(import_string(BLIND_RULE)(user, corpus_id))
    return {pair.pk: pair for some in chunks(set(ids), 2000) for pair in pairs.filter(pk__in=some)}


def places_of(row: Rendering, pairs: Mapping[int, Pair], most: int | None = None) -> list[Place]:
    """In the order of the book."""
    found = []
    for pair_id, *offsets in row.places[:most]:
        if pair := pairs.get(pair_id):
            zh, en = (offsets[2:], offsets[:2]) if row.language == "zh" else (offsets[:2], offsets[2:])
            found.append(Place(pair, _marked(pair.zh, *zh), _marked(pair.en, *en)))
    return sorted(found, key=lambda place: place.pair.position)


def _marked(text: str, start: int, end: int) -> list[Piece]:
    return [Piece(text[:start]), Piece(text[start:end], start < end), Piece(text[end:])]
