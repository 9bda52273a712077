"""A concept's confirmed links, in the corpora that a person may see. A `user` of None sees all."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from django.db.models import Count, Min, OuterRef, Q, QuerySet

from mcgnn.core.pairs import Side
from mcgnn.text.folding import citation_form
from termbank.formats.terms.records import ConceptRecord
from termbank.keys import term_key
from termbank.models import Link, Term, User
from termbank.people import access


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


def counts(records: Mapping[int, ConceptRecord], user: User | None) -> dict[int, int]:
    """The number of links for each of up to a few hundred concepts."""
    keys = {key for record in records.values() for key in _statuses(record, "zh")}
    rows = visible_links(user).filter(zh_key__in=keys).values_list("zh_key", "en_key").annotate(count=Count("pk"))
    found = {(zh, en): count for zh, en, count in rows}
    return {
        pk: sum(found.get(couple, 0) for couple in product(_statuses(record, "zh"), _statuses(record, "en")))
        for pk, record in records.items()
    }


def left_behind(old: ConceptRecord, new: ConceptRecord, user: User | None) -> list[str]:
    """The confirmed couples of terms that were evidence for a concept, and are not for its new version."""
    lost = links(old, user).exclude(zh_key__in=_statuses(new, "zh"), en_key__in=_statuses(new, "en"))
    rows = lost.values("zh_key", "en_key").annotate(zh=Min("zh_text"), en=Min("en_text")).order_by("zh_key", "en_key")
    return [f"{row['zh']} / {citation_form([row['en']])}" for row in rows[:5]]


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
