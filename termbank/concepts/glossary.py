"""A corpus's own glossary: the concepts accepted for it, and the approved ones that occur in it."""

from django.db.models import Q, QuerySet

from termbank.concepts import places, storage, text_index
from termbank.db.bulk import chunks
from termbank.models import Concept
from termbank.models.termbase import Acceptance


def of(corpus_id: int) -> QuerySet[Concept]:
    """In pinyin order. A reviewer's acceptance leaves a concept proposed, so not all are approved."""
    return narrowed(Concept.objects.order_by("sort_key", "pk"), corpus_id)


def narrowed(concepts: QuerySet[Concept], corpus_id: int) -> QuerySet[Concept]:
    accepted = Acceptance.objects.filter(corpus=corpus_id).values("concept")
    return concepts.exclude(state=Concept.State.OBSOLETE).filter(
        Q(pk__in=accepted) | Q(pk__in=_occurring(corpus_id, Concept.objects.exclude(pk__in=accepted)))
    )


def _occurring(corpus_id: int, concepts: QuerySet[Concept]) -> list[int]:
    rows = concepts.filter(state=Concept.State.APPROVED).values_list("pk", "uid", "version")
    approved = {pk: (uid, version) for pk, uid, version in rows}
    if not approved:
        return []
    index = text_index.of_corpus(corpus_id)
    for chunk in chunks([pk for pk, version in approved.items() if version not in index.occurs], 20_000):
        records = storage.load_terms(chunk)
        index.look_for(word for record in records.values() for word in places.words_of(record))
        for pk, record in records.items():
            index.occurs[approved[pk]] = bool(places.counted_rows(index, record))
    return [pk for pk, version in approved.items() if index.occurs.get(version)]
