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
    approved = Concept.objects.filter(state=Concept.State.APPROVED).exclude(pk__in=accepted)
    occurring = [pk for pk, count in frequencies(approved, corpus_id).items() if count]
    return concepts.exclude(state=Concept.State.OBSOLETE).filter(Q(pk__in=accepted) | Q(pk__in=occurring))


def frequencies(concepts: QuerySet[Concept], corpus_id: int) -> dict[int, int]:
    """In how many pairs each stands, in the order of the query. What reviewers turned down is not taken off."""
    versions = {pk: (uid, version) for pk, uid, version in concepts.values_list("pk", "uid", "version")}
    if not versions:
        return {}
    index = text_index.of_corpus(corpus_id)
    for chunk in chunks([pk for pk, version in versions.items() if version not in index.frequencies], 20_000):
        records = storage.load_terms(chunk)
        index.look_for(word for record in records.values() for word in places.words_of(record))
        for pk, record in records.items():
            index.frequencies[versions[pk]] = len(places.counted_rows(index, record))
    return {pk: index.frequencies.get(version, 0) for pk, version in versions.items()}
