"""How a term was decided in a corpus's other pairs."""

from dataclasses import dataclass

from django.db.models import Aggregate, Count, Max, Min
from django.db.models.functions import Lower

from mcgnn.core.pairs import Side
from termbank.keys import term_key
from termbank.models import Link, Pair, Span

PRECEDENTS = 6


@dataclass(frozen=True, slots=True)
class Precedent:
    """How often people gave a term this counterpart and category; with no counterpart, left it unlinked."""

    text: str
    category: str
    count: int


def precedents(pair: Pair, side: Side, text: str) -> list[Precedent]:
    """How this term was decided in the corpus's other pairs, most frequent first."""
    other, key = "en" if side == "zh" else "zh", term_key(side, text)
    links = Link.objects.filter(pair__corpus=pair.corpus_id, **{f"{side}_key": key}).exclude(pair=pair)
    lone = Span.objects.filter(pair__corpus=pair.corpus_id, side=side, key=key, align_id=None).exclude(pair=pair)
    linked = links.values(f"{other}_key", "category").annotate(count=Count("pk"), **_spellings(f"{other}_text"))
    found = [Precedent(_plainest(row["lower"], row["last"]), row["category"], row["count"]) for row in linked]
    found += [Precedent("", code, count) for code, count in lone.values_list("category").annotate(Count("pk"))]
    return sorted(found, key=lambda precedent: -precedent.count)[:PRECEDENTS]


def _spellings(column: str) -> dict[str, Aggregate]:
    return {"lower": Min(Lower(column)), "last": Max(column)}


def _plainest(lower: str, last: str) -> str:
    """Of "Verb", "verb" and "verbs" the second, but "NP" as it stands."""
    return lower if last.islower() else last
