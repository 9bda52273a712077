"""The suggestions that are open in a corpus's sentences, counted by term pair."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Avg, Count, F, QuerySet

from annotation.review import blind
from mcgnn.text.folding import citation_form
from termbank import taxonomy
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
    if blind.is_in_use(blind.policy_of(corpus_id)):
        rows = rows.exclude(pair__in=Pair.stored.filter(blind.awaiting(), corpus=corpus_id))
    if category:
        rows = rows.filter(category=taxonomy.load().current.get(category, category))
    if text.strip():
        rows = rows.filter(zh_key__contains=term_key("zh", text)) | rows.filter(en_key__contains=term_key("en", text))
    grouped: QuerySet[Candidate, Any] = rows.values("zh_key", "en_key").annotate(
        count=Count("pk"), mean=Avg("confidence")
    )
    frequent, sure = F("count").desc(), F("mean").desc(nulls_last=True)
    ranks = {"confidence": [sure, frequent], "doubt": [F("mean").asc(nulls_last=True), frequent]}
    page = list(grouped.order_by(*ranks.get(order, [frequent, sure]), "zh_key", "en_key")[offset : offset + count])
    usual = _commonest(rows.filter(zh_key__in=[row["zh_key"] for row in page]))
    return [
        Suggested(*usual[keys], row["count"], row["mean"])
        for row in page
        if (keys := (row["zh_key"], row["en_key"])) in usual
    ]


def _commonest(rows: QuerySet[Candidate]) -> dict[tuple[str, str], tuple[str, str, str]]:
    """By keys, the two spellings and the category."""
    seen: dict[tuple[str, str], list[Counter[str]]] = defaultdict(lambda: [Counter(), Counter(), Counter()])
    columns = ("zh_key", "en_key", "zh_text", "en_text", "category")
    for zh_key, en_key, *values, count in rows.values_list(*columns).annotate(count=Count("pk")).order_by(*columns):
        for counter, value in zip(seen[zh_key, en_key], values, strict=True):
            counter[value] += count
    return {keys: (_first(zh), _headword(en), _first(codes)) for keys, (zh, en, codes) in seen.items()}


def _first(counted: Counter[str]) -> str:
    return counted.most_common(1)[0][0]


def _headword(spellings: Counter[str]) -> str:
    """Capitals and plurals are no spellings of their own."""
    plain: Counter[str] = Counter()
    for text, count in spellings.items():
        plain[citation_form([text]).lower()] += count
    return citation_form(text for text in spellings if citation_form([text]).lower() == _first(plain))
