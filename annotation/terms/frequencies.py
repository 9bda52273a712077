"""Suggested term pairs, counted over a corpus."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Aggregate, Avg, Count, F, Max, Min, QuerySet
from django.db.models.functions import Lower

from annotation.review import blind
from termbank.keys import term_key
from termbank.models import Candidate, Pair


@dataclass(frozen=True, slots=True)
class Suggested:
    zh: str
    en: str
    category: str
    count: int
    confidence: float | None  # the mean


def candidates(corpus_id: int, count: int, *, offset: int, order: str, category: str, text: str) -> list[Suggested]:
    """Open suggested term pairs, by "frequency", "confidence" or "doubt"."""
    rows = Candidate.objects.filter(pair__corpus=corpus_id).exclude(zh_key="").exclude(en_key="")
    if blind.is_in_use(policy := blind.policy_of(corpus_id)):
        rows = rows.exclude(pair__in=Pair.stored.filter(blind.awaiting(policy), corpus=corpus_id))
    if category:
        rows = rows.filter(category=category)
    if text.strip():
        rows = rows.filter(zh_key__contains=term_key("zh", text)) | rows.filter(en_key__contains=term_key("en", text))
    grouped: QuerySet[Candidate, Any] = rows.values("zh_key", "en_key").annotate(
        zh=Min("zh_text"), code=Max("category"), count=Count("pk"), mean=Avg("confidence"), **_spellings("en_text")
    )
    frequent, sure = F("count").desc(), F("mean").desc(nulls_last=True)
    ranks = {"confidence": [sure, frequent], "doubt": [F("mean").asc(nulls_last=True), frequent]}
    ranked = grouped.order_by(*ranks.get(order, [frequent, sure]), "zh_key", "en_key")
    return [
        Suggested(row["zh"], _plainest(row["lower"], row["last"]), row["code"], row["count"], row["mean"])
        for row in ranked[offset : offset + count]
    ]


def _spellings(column: str) -> dict[str, Aggregate]:
    return {"lower": Min(Lower(column)), "last": Max(column)}


def _plainest(lower: str, last: str) -> str:
    """Of "Verb", "verb" and "verbs" the second, but "NP" as it stands."""
    return lower if last.islower() else last
