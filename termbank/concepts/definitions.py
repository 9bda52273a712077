"""Defining concepts: which still lack a definition, what to offer for each, and what exports add."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.http import Http404

from termbank import taxonomy
from termbank.concepts import (
    browsing,
    concordance,
    defining_sentences,
    drafts,
    glossary,
    history,
    places,
    rules,
    storage,
)
from termbank.concepts.concordance import Occurrence
from termbank.concepts.defining_sentences import Ranked
from termbank.db.bulk import chunks
from termbank.formats.terms.records import ConceptRecord, Passage
from termbank.models import Concept, ConceptChange, Corpus, User
from termbank.people import access

OFFERED = 3


@dataclass(frozen=True)
class Offer:
    """A pair that may define a concept, and why, in the reader's language."""

    occurrence: Occurrence
    reasons: tuple[str, ...]
    seems_to_define: bool


@dataclass(frozen=True)
class Additions:
    """What an export writes beside a concept's own definitions and contexts."""

    definitions: tuple[Passage, ...] = ()
    contexts: tuple[Passage, ...] = ()


def undefined(corpus_id: int) -> QuerySet[Concept]:
    """The entries of a corpus's glossary that have no definition, or only a model-written draft."""
    return glossary.of(corpus_id).filter(definitions=[])


def count_undefined(corpus_id: int) -> int:
    return undefined(corpus_id).count()


def drafts_for(records: Mapping[int, ConceptRecord]) -> dict[int, tuple[Passage, ...]]:
    enabled = browsing.starter_enabled()
    return {pk: drafts.of(record) if enabled and not record.definitions else () for pk, record in records.items()}


def offers(
    records: Mapping[int, ConceptRecord], user: User | None, corpus_id: int | None = None, most: int = OFFERED
) -> dict[int, list[Offer]]:
    """Each concept's best sentences, from one corpus or from all that the person may see."""
    candidates: dict[int, list[Ranked]] = defaultdict(list)
    for corpus in _corpora(records, user, corpus_id):
        index, rows = places.rows_in(corpus, records)
        for pk, record in records.items():
            candidates[pk] += defining_sentences.ranked(index, record, rows[pk], 2 * most)
    best = {pk: sorted(candidates[pk], key=lambda one: -one.score)[: 2 * most] for pk in records}
    ids = {one.pair_id for own in best.values() for one in own}
    pairs = {pair.pk: pair for some in chunks(ids, 2000) for pair in places.load_pairs(some)}
    categories = taxonomy.load()
    found = {}
    for pk, record in records.items():
        # A book may repeat a sentence, which is why more were ranked than are needed.
        distinct = {pairs[one.pair_id].digest: one for one in reversed(best[pk]) if one.pair_id in pairs}
        chosen = [one for one in best[pk] if one in distinct.values()][:most]
        shown = concordance.occurrences(record, [pairs[one.pair_id] for one in chosen], categories)
        found[pk] = [
            Offer(occurrence, defining_sentences.in_words(one), one.seems_to_define)
            for occurrence, one in zip(shown, chosen, strict=True)
        ]
    return found


def for_export(
    records: Mapping[int, ConceptRecord], user: User | None, corpus_id: int | None = None, *, contexts: bool = True
) -> dict[int, Additions]:
    """For up to a few hundred concepts. With `corpus_id`, no sentence comes from another corpus.

    A concept gets its best sentence only if no editor has given it a context, or asked for none.
    """
    quoted: dict[int, list[Occurrence]] = defaultdict(list)
    if contexts:
        for pk, record in records.items():
            quoted[pk] = [one for one in concordance.cited(record, user) if corpus_id in (None, one.pair.corpus_id)]
        bare = {
            pk: record for pk, record in records.items() if not (quoted[pk] or record.contexts or record.no_context)
        }
        for pk, best in offers(bare, user, corpus_id, most=1).items():
            quoted[pk] = [offer.occurrence for offer in best]
    return {
        pk: Additions(draft, tuple(passage for one in quoted[pk] for passage in concordance.quoted(records[pk], one)))
        for pk, draft in drafts_for(records).items()
    }


def change(concept_id: int, user: User, *, add: Sequence[Passage], remove: Sequence[Passage] = ()) -> ConceptRecord:
    """Add and remove definitions. Sent twice it acts once, and it leaves alone what someone else wrote meanwhile."""
    access.require_editor(user)
    with storage.writing():
        for pk, merged_into in Concept.stored.filter(pk=concept_id).values_list("pk", "merged_into"):
            with history.recorded([merged_into or pk], user, ConceptChange.Action.DEFINE) as before:
                [(current_id, record)] = before.items()
                unwanted = rules.passages(remove)
                kept = [one for one in record.definitions if one not in unwanted]
                record = replace(record, definitions=rules.passages([*kept, *add]))
                if record != before[current_id]:
                    storage.overwrite({current_id: record})
            return record
    raise Http404


def _corpora(records: Mapping[int, ConceptRecord], user: User | None, corpus_id: int | None) -> Iterable[int]:
    if len(records) == 1 and corpus_id is None:  # an edit page should not read corpora that lack its terms
        return places.corpora_offering(next(iter(records.values())), concordance.visible_pairs(user))
    visible = access.corpora_of(user) if user else Corpus.objects.all()
    wanted = visible if corpus_id is None else visible.filter(pk=corpus_id)
    return wanted.order_by("pk").values_list("pk", flat=True) if records else ()
