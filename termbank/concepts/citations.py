"""The sentences that editors chose as contexts. A citation names a corpus and a pair's key."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet

from termbank.concepts import places, storage
from termbank.formats.terms.records import ConceptRecord
from termbank.models import Concept, Pair

Citation = tuple[int, str]


def keys_in(corpus_id: int) -> set[str]:
    return {key for _pk, cited in _citing() for corpus, key in cited if corpus == corpus_id}


def follow(corpus_id: int, heirs: Mapping[str, Sequence[str]]) -> None:
    """Cite the pairs that took over a cited pair's text. The old key stays, so undoing the repair needs nothing."""
    with storage.writing():
        for pk, cited in _citing():
            inherited = [[corpus, heir] for corpus, key in cited if corpus == corpus_id for heir in heirs.get(key, ())]
            if new := [one for one in inherited if one not in cited]:
                Concept.stored.filter(pk=pk).update(cited=list(dict.fromkeys(map(tuple, cited + new))))


def pairs(cited: Sequence[Citation], among: QuerySet[Pair]) -> list[Pair]:
    """Those that are still there, in the order of their corpora."""
    found = among.filter(key__in={key for _corpus, key in cited}).select_related("document", "corpus", "revision")
    return [pair for pair in found.order_by("corpus_id", "position") if (pair.corpus_id, pair.key) in cited]


def divided(cited: Sequence[Citation], first: ConceptRecord, second: ConceptRecord) -> list[tuple[Citation, ...]]:
    """Each citation goes to the part of a split concept that its sentences show best, and to both if they tie."""
    finder = places.Finder({0: first, 1: second})
    lost_by: dict[Citation, int] = {}
    for pair in pairs(cited, Pair.objects.all()):
        hits = finder.hits_in(pair)
        sides = [sum(map(bool, hits.get(part, ()))) for part in (0, 1)]
        if sides[0] != sides[1]:
            lost_by[pair.corpus_id, pair.key] = sides.index(min(sides))
    return [tuple(one for one in cited if lost_by.get(one) != part) for part in (0, 1)]


def _citing() -> list[tuple[int, list[Any]]]:
    return list(Concept.stored.exclude(cited=[]).values_list("pk", "cited"))
