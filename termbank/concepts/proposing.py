"""Confirmed links propose concepts, and a proposal that no editor has touched follows its evidence.

Each couple of a Chinese and an English term that no concept holds yet becomes a concept of its own. Only an editor
joins concepts, so a loose translation cannot.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Min, OuterRef, QuerySet, prefetch_related_objects

from mcgnn.core import pairs as core
from mcgnn.text.folding import citation_form
from termbank.annotations import term_columns
from termbank.concepts import evidence, storage
from termbank.concepts.rules import MAX_TERM
from termbank.db.bulk import chunks
from termbank.db.transactions import in_turns
from termbank.formats.terms.records import PREFERRED, PROPOSED, ConceptRecord, TermRecord
from termbank.keys import term_key
from termbank.models import Classification, Concept, Link, Pair, Revision, Span, Term
from termbank.models.termbase import DeletedCouple

Couple = tuple[str, str]  # the keys of a Chinese and an English term


class _Holder(NamedTuple):
    pk: int
    automatic: bool
    category: str | None


def follow_revisions(revisions: Sequence[Revision]) -> None:
    """Call inside the transaction in which they became their pairs' agreed ones."""
    prefetch_related_objects(revisions, "base")  # no query where the caller had them at hand
    before = _links(revision.base.terms for revision in revisions if revision.base)
    after = _links(revision.terms for revision in revisions)
    if before or after:
        storage.hold()
        _follow(after, doubted={couple for couple in before if before[couple] != after.get(couple)})


def follow_pairs(pairs: QuerySet[Pair]) -> None:
    """Propose concepts for the links of pairs that have become visible. It is safe to repeat."""
    tally = _tally(Link.stored.filter(pair__in=pairs))

    def drafted() -> Iterator[tuple[Couple, ConceptRecord | None]]:
        """Counting spellings and guessing pinyin are slow, so they are done between the turns."""
        for couples in chunks(tally):
            records = _drafts([couple for couple, found in _holders(couples).items() if not found])
            yield from ((couple, records.get(couple)) for couple in couples)

    for step in in_turns(drafted()):
        with storage.writing():
            # An undo or a deletion may have come in between.
            standing = set(_proposing([couple for couple, _record in step]).values_list("zh_key", "en_key").distinct())
            ready = {couple: record for couple, record in step if record and couple in standing}
            _follow({couple: tally[couple] for couple, _record in step}, doubted=(), drafts=ready)


def follow_couples(couples: Collection[Couple]) -> None:
    """Propose concepts for the links of couples that a concept has let go. The caller holds `writing()`."""
    if couples:
        _propose([couple for couple, found in _holders(couples).items() if not found], {})


def give_way(couples: Collection[Couple]) -> None:
    """Withdraw the untouched proposals of couples that an editor's concept now holds."""
    storage.remove([holder.pk for found in _holders(couples).values() for holder in found if holder.automatic])
    barred = DeletedCouple.objects.filter(zh_key__in={zh for zh, _en in couples})
    if lifted := [row.pk for row in barred if (row.zh_key, row.en_key) in couples]:
        DeletedCouple.objects.filter(pk__in=lifted).delete()


def bar(couples: Collection[Couple]) -> None:
    """Keep the links of a deleted concept from proposing it again, until someone makes or accepts it."""
    linked = set(_evidence(couples).values_list("zh_key", "en_key").distinct()).intersection(couples)
    rows = (DeletedCouple(zh_key=zh, en_key=en) for zh, en in linked)
    DeletedCouple.objects.bulk_create(rows, ignore_conflicts=True)


def withdraw_unfounded() -> None:
    """Withdraw the proposals that have lost all their evidence."""
    unfounded = Concept.objects.filter(~Exists(evidence.of_outer_concept(Link.objects.all())), automatic=True)
    for chunk in in_turns(list(unfounded.values_list("pk", flat=True))):
        with storage.writing():
            storage.remove(list(unfounded.filter(pk__in=chunk).values_list("pk", flat=True)))


def _links(annotations: Iterable[list[dict[str, Any]]]) -> dict[Couple, Counter[str]]:
    """How often each couple is linked under each category."""
    found: dict[Couple, Counter[str]] = defaultdict(Counter)
    for terms in annotations:
        for link in core.links_of(core.Span(**term) for term in terms):
            columns = term_columns(link.spans)
            found[columns["zh_key"], columns["en_key"]][link.zh[0].category] += 1
    return found


def _tally(links: QuerySet[Link]) -> dict[Couple, Counter[str]]:
    found: dict[Couple, Counter[str]] = defaultdict(Counter)
    rows = links.values_list("zh_key", "en_key", "category").annotate(count=Count("pk"), first=Min("pk"))
    for zh, en, category, count, _first in rows.order_by("first"):
        found[zh, en][category] = count
    return found


def _evidence(couples: Collection[Couple]) -> QuerySet[Link]:
    """The links of these couples, and perhaps of others made of the same terms."""
    return Link.objects.filter(zh_key__in={zh for zh, _en in couples}, en_key__in={en for _zh, en in couples})


def _follow(
    confirmed: Mapping[Couple, Counter[str]],
    doubted: Collection[Couple],
    drafts: Mapping[Couple, ConceptRecord] | None = None,
) -> None:
    holders = _holders({*confirmed, *doubted})
    _propose([couple for couple in confirmed if not holders[couple]], drafts or {})
    # Counting a frequent term's links is slow, so it is done only where the outcome can change.
    unsettled = [
        (couple, holder)
        for couple, found in holders.items()
        for holder in found
        if (holder.automatic and (couple in doubted or set(confirmed[couple]) != {holder.category}))
        or (holder.category is None and couple in confirmed)
    ]
    if not unsettled:
        return
    tally = _tally(_evidence([couple for couple, _holder in unsettled]))
    storage.remove([holder.pk for couple, holder in unsettled if holder.automatic and not tally[couple]])
    usual = {couple: counts.most_common(1)[0][0] for couple, counts in tally.items() if counts}
    if moved := [
        (couple, holder.pk) for couple, holder in unsettled if usual.get(couple) not in (None, holder.category)
    ]:
        Classification.objects.filter(concept__in=[pk for _couple, pk in moved]).delete()
        storage.classify({pk: [usual[couple]] for couple, pk in moved})
        storage.note_changed(term for couple, _pk in moved for term in zip(core.SIDES, couple, strict=True))


def _holders(couples: Collection[Couple]) -> dict[Couple, list[_Holder]]:
    """The concepts, in any state, that have both terms of each couple."""
    having: dict[tuple[str, str], dict[int, _Holder]] = defaultdict(dict)
    for language, key, pk, automatic, category in _terms_with({key for couple in couples for key in couple}):
        having[language, key][pk] = _Holder(pk, automatic, category)
    return {
        (zh, en): [holder for pk, holder in having["zh", zh].items() if pk in having["en", en]] for zh, en in couples
    }


def _terms_with(keys: Collection[str]) -> QuerySet[Term, tuple[Any, ...]]:
    return Term.objects.filter(key__in=keys).values_list(
        "language", "key", "concept", "concept__automatic", "concept__classifications__category"
    )


def _proposing(couples: Collection[Couple]) -> QuerySet[Link]:
    deleted = DeletedCouple.objects.filter(zh_key=OuterRef("zh_key"), en_key=OuterRef("en_key"))
    return _evidence(couples).exclude(Exists(deleted))


def _propose(couples: list[Couple], drafts: Mapping[Couple, ConceptRecord]) -> None:
    drafts = {**drafts, **_drafts([couple for couple in couples if couple not in drafts])}
    if records := [drafts[couple] for couple in couples if couple in drafts]:
        storage.insert(records, automatic=True)
        storage.note_changed((term.language, term.text) for record in records for term in record.terms)


def _drafts(couples: list[Couple]) -> dict[Couple, ConceptRecord]:
    """Each in the spelling and the category that its links have most often."""
    if not couples:
        return {}
    seen: dict[Couple, tuple[Counter[str], Counter[str], Counter[str]]] = {
        couple: (Counter(), Counter(), Counter()) for couple in couples
    }
    rows = _proposing(couples).values_list("zh_key", "en_key", "zh_text", "en_text", "category")
    for zh_key, en_key, *values, count in rows.annotate(count=Count("pk")):
        for counter, value in zip(seen.get((zh_key, en_key), ()), values, strict=False):
            counter[value] += count
    capitalised = [text for _zh, en, _codes in seen.values() for text in en if text[0].isupper()]
    inside = Span.stored.filter(
        key__in={term_key("en", text) for text in capitalised}, text__in=capitalised, start__gt=0
    )
    names = set(inside.values_list("key", flat=True).distinct())  # no start of a sentence explains their capital
    records = {
        couple: ConceptRecord(
            terms=(
                TermRecord("zh", " ".join(zh.most_common(1)[0][0].split()), PREFERRED),
                TermRecord("en", citation_form(en, is_name=couple[1] in names), PREFERRED),
            ),
            state=PROPOSED,
            categories=(categories.most_common(1)[0][0],),
        )
        for couple, (zh, en, categories) in seen.items()
        if categories and max(map(len, [*zh, *en])) <= MAX_TERM
    }
    return {couple: storage.completed(record) for couple, record in records.items()}
