"""Finding concepts, in the termbase and in the starter glossary."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, Length

from mcgnn.core.glossary import Entry
from termbank import chinese, starter, taxonomy
from termbank.concepts import evidence, glossary, places, storage
from termbank.db import search
from termbank.formats.terms.records import OBSOLETE, PROPOSED, ConceptRecord, TermRecord
from termbank.keys import has_han, search_key, term_key
from termbank.models import Classification, Concept, ConceptChange, Term, Termbase, User
from termbank.people import access

PAGE = 50
NO_CATEGORY = "-"
STARTER_SOURCE = "Termbank's starter glossary (model-written, unreviewed)"


@dataclass(frozen=True)
class Row:
    pk: int
    record: ConceptRecord
    count: int  # of its places in one corpus, or else of the confirmed links that the person may see


def find(
    user: User | None,
    text: str = "",
    *,
    state: str = "",
    category: str = "",
    corpus: int | None = None,
    duplicates: bool = False,
    by_evidence: bool = False,
) -> QuerySet[Concept]:
    """In pinyin order; a search puts exact matches and short terms first.

    A category includes those below it. `corpus` narrows to a glossary, which only members of that corpus may ask for.
    """
    concepts = Concept.objects.all()
    order: list[Any] = []
    if text := text.replace("\0", "").strip():
        concepts = search.concepts_matching(concepts, text)
        order.append(Case(When(pk__in=having_term(text), then=0), default=1))
    if corpus is not None:
        if user:
            access.get_corpus(user, corpus)
        concepts = glossary.narrowed(concepts, corpus)
    if state:
        concepts = concepts.filter(state=state)
    if category == NO_CATEGORY:
        concepts = concepts.filter(classifications=None)
    elif category:
        concepts = concepts.filter(
            pk__in=Classification.objects.filter(category__in=_branch(category)).values("concept")
        )
    if duplicates:
        twins = Term.objects.filter(key=OuterRef("key"), language=OuterRef("language"))
        twins = twins.exclude(concept=OuterRef("concept")).exclude(concept__state=OBSOLETE)
        concepts = concepts.exclude(state=OBSOLETE).filter(pk__in=Term.objects.filter(Exists(twins)).values("concept"))
    if by_evidence:
        links = evidence.of_outer_concept(evidence.visible_links(user))
        count = links.annotate(all=Value(1)).values("all").annotate(count=Count("pk")).values("count")
        order.append(Coalesce(Subquery(count), 0).desc())
    if text:
        order += [Case(When(search.has_whole_words(text), then=0), default=1), Length("sort_key")]
    return concepts.order_by(*order, "sort_key", "pk")


def having_term(text: str) -> QuerySet[Term, int]:
    """The ids of the concepts that have this term, in any spelling."""
    keys = [term_key("zh", text), term_key("en", text)]
    return Term.objects.filter(key__in=keys).values_list("concept", flat=True).distinct()


def absorbed_by(concept_id: int) -> list[tuple[int, str]]:
    """The id and the last title of each concept that was merged into this one."""
    merged = ConceptChange.objects.filter(concept__merged_into=concept_id).order_by("pk")
    records = ((pk, ConceptRecord.from_json(record)) for pk, record in merged.values_list("concept", "record"))
    return list({pk: record.title for pk, record in records if record.terms}.items())


def page(concepts: QuerySet[Concept], number: str | int | None, most_frequent_in: int | None = None) -> Page[int]:
    """A page of the concepts' ids, in their own order or by their places in a corpus."""
    if most_frequent_in is None:
        return Paginator(concepts.values_list("pk", flat=True), PAGE).get_page(number)
    counts = glossary.frequencies(concepts, most_frequent_in)
    return Paginator(sorted(counts, key=lambda pk: -counts[pk]), PAGE).get_page(number)


def rows(concept_ids: Iterable[int], user: User | None, corpus_id: int | None = None) -> list[Row]:
    """One page of results. The caller has checked that the person may see the corpus."""
    records = storage.load(concept_ids)
    if corpus_id is None:
        counts = evidence.counts(records, user)
    else:
        counts = {pk: len(ids) for pk, ids in places.pair_ids(corpus_id, records).items()}
    return [Row(pk, record, counts[pk]) for pk, record in records.items()]


def starter_enabled() -> bool:
    return all(Termbase.objects.values_list("use_starter", flat=True))


def find_in_starter(text: str = "", category: str = "") -> list[tuple[int, ConceptRecord]]:
    """Each with its place in `starter.entries()`. The starter is small enough to read through."""
    current = taxonomy.load().current
    codes = _branch(category) if category else None
    found = [
        (at, entry) for at, entry in enumerate(starter.entries()) if codes is None or current[entry.category] in codes
    ]
    if text := text.strip():
        spelt = {search_key(text), term_key("en", text)}
        wanted = spelt if has_han(text) else {*spelt, "".join(one for one, _tone in chinese.syllables_of(text)) or text}
        texts = _starter_texts()

        def rank(one: tuple[int, Entry]) -> tuple[bool, bool, int]:
            forms = texts[one[0]]
            is_exact = any(f"\n{part}\n" in forms for part in spelt) or any(forms.endswith(f"\n{p}\n") for p in wanted)
            return not is_exact, not any(part in forms for part in spelt), len(one[1].zh[0])

        found = sorted(((at, entry) for at, entry in found if any(part in texts[at] for part in wanted)), key=rank)
    return [(at, _starter_record(entry, current[entry.category])) for at, entry in found]


def _starter_record(entry: Entry, category: str) -> ConceptRecord:
    terms = (*(TermRecord("zh", text) for text in entry.zh), *(TermRecord("en", text) for text in entry.en))
    return ConceptRecord(terms, state=PROPOSED, categories=(category,), source=STARTER_SOURCE, everyday=entry.everyday)


@cache
def _starter_texts() -> list[str]:
    def forms(entry: Entry) -> Iterable[str]:
        yield from map(search_key, entry.zh + entry.en)
        yield from (term_key("en", text) for text in entry.en)
        yield "".join(letters for letters, _tone in chinese.syllables_of(chinese.pinyin_of(entry.zh[0])))

    return ["\n".join(["", *forms(entry), ""]) for entry in starter.entries()]


def _branch(category: str) -> list[str]:
    categories = taxonomy.load()
    code = categories.code_for(category)
    return categories.branch(code) if code else []
