"""Storing suggestions and reading the open ones. Nothing here writes a revision."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery, prefetch_related_objects
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_noop

from mcgnn.core.alignment import Alignment
from mcgnn.core.jsonl import term_of
from mcgnn.core.pairs import Place, Span, State, groups_of
from mcgnn.core.progress import Progress
from termbank import taxonomy
from termbank.annotations import annotation_of, stored_spans, term_columns
from termbank.db.bulk import insert
from termbank.db.transactions import in_turns
from termbank.models import Candidate, Link, Pair, Suggestion
from termbank.suggestions import ranking, rejections, table

_TERM_COLUMNS = ("zh_text", "en_text", "zh_key", "en_key")

Weighed = dict[int, set[Place]]  # by pair id


@dataclass(frozen=True, slots=True)
class Proposal:
    """`weighed` are the places of the glossary's links that the suggester knew of, whether or not it took them."""

    spans: tuple[Span, ...]
    alignment: tuple[Alignment, ...] = ()
    weighed: tuple[Place, ...] = ()


@dataclass(frozen=True, slots=True)
class Offer:
    """A pair's open suggestions, and what the model stored beside its own."""

    spans: tuple[Span, ...] = ()
    model_version: str = ""
    alignment: Sequence[Sequence[float]] = ()


def store(suggester: str, version: str, proposals: Mapping[int, Proposal]) -> None:
    """Replace this suggester's proposals for the pairs with these ids. Reviewed pairs keep what they were shown."""
    table.named(suggester)
    for pair_ids in in_turns(proposals):
        with transaction.atomic():
            pairs = _waiting(pair_ids)
            Suggestion.objects.filter(pair__in=pairs, suggester=suggester).delete()
            insert(
                Suggestion,
                ["pair", "suggester", "version", "terms", "alignment", "weighed"],
                ((pair.pk, suggester, version, *_columns(proposals[pair.pk])) for pair in pairs),
            )
            reindex(pairs)


def differing(suggester: str, proposals: Mapping[int, Proposal]) -> dict[int, Proposal]:
    """Those of up to a few hundred proposals whose spans are not the stored ones."""
    stored = dict(Suggestion.objects.filter(pair__in=list(proposals), suggester=suggester).values_list("pair", "terms"))
    return {
        pair_id: proposal
        for pair_id, proposal in proposals.items()
        if (stored[pair_id] != list(map(term_of, proposal.spans)) if pair_id in stored else proposal.spans)
    }


def open_for(pairs: Sequence[Pair], categories: taxonomy.Taxonomy) -> dict[int, tuple[Span, ...]]:
    """The merged open suggestions of up to a few hundred pairs, by id. Fetch the pairs with their `revision`."""
    proposals: dict[int, dict[str, Sequence[Span]]] = defaultdict(dict)
    weighed: Weighed = defaultdict(set)
    for pair_id, suggester, terms, places in _stored(pairs).values_list("pair", "suggester", "terms", "weighed"):
        proposals[pair_id][suggester] = stored_spans(terms, categories)
        weighed[pair_id].update(map(tuple, places))
    return _merged(pairs, proposals, weighed, categories)


def offers(
    pairs: Sequence[Pair], categories: taxonomy.Taxonomy, glossary: Mapping[int, Sequence[Span]]
) -> dict[int, Offer]:
    """The same for a reviewer, who gets `glossary` in place of that suggester's stored proposals, which may lag."""
    proposals: dict[int, dict[str, Sequence[Span]]] = defaultdict(dict)
    for pair_id, spans in glossary.items():
        proposals[pair_id][table.GLOSSARY] = categories.update(spans)
    of_model = {}
    weighed: Weighed = defaultdict(set)
    for row in _stored(pairs).exclude(suggester=table.GLOSSARY):
        proposals[row.pair_id][row.suggester] = stored_spans(row.terms, categories)
        weighed[row.pair_id].update(map(tuple, row.weighed))
        if row.suggester == table.MODEL:
            of_model[row.pair_id] = row.version, row.alignment
    merged = _merged(pairs, proposals, weighed, categories)
    return {pk: Offer(spans, *of_model.get(pk, ())) for pk, spans in merged.items()}


def _stored(pairs: Sequence[Pair]) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(pair__in=[pair.pk for pair in pairs if pair.state != State.REVIEWED])


def _merged(
    pairs: Sequence[Pair],
    proposals: dict[int, dict[str, Sequence[Span]]],
    weighed: Weighed,
    categories: taxonomy.Taxonomy,
) -> dict[int, tuple[Span, ...]]:
    offered = {"", *categories.codes}
    for own in proposals.values():
        for suggester, spans in own.items():
            if not table.named(suggester).given and any(span.category not in offered for span in spans):
                own[suggester] = _in_offered_categories(spans, categories)
    rejections.remove(pairs, proposals)
    return {
        pair.pk: ranking.open_suggestions(
            annotation_of(pair.revision, categories), proposals[pair.pk], weighed[pair.pk]
        )
        if pair.pk in proposals
        else ()
        for pair in pairs
    }


def reindex(pairs: Sequence[Pair]) -> None:
    """Bring `Candidate` and the queues' ranks in line with the open suggestions, inside the caller's transaction."""
    Candidate.stored.filter(pair__in=pairs).delete()
    waiting = [pair for pair in pairs if pair.state != State.REVIEWED]
    suggested = open_for(waiting, taxonomy.load()) if waiting else {}
    insert(
        Candidate,
        ["pair", "category", "source", "confidence", *_TERM_COLUMNS],
        (
            (pair_id, group[0].category, group[0].source, _confidence(group), *map(columns.get, _TERM_COLUMNS))
            for pair_id, spans in suggested.items()
            for group in groups_of(spans)
            if (columns := term_columns(group))
        ),
    )
    if waiting:  # no queue ranks reviewed pairs
        lowest = Candidate.stored.filter(pair=OuterRef("pk"), confidence__isnull=False).order_by("confidence")
        Pair.stored.filter(pk__in=list(suggested)).update(
            certainty=Subquery(lowest.values("confidence")[:1]), novelty=novelty()
        )


def novelty() -> Coalesce:
    """For a query on pairs: how many different term pairs are suggested that no reviewer has confirmed anywhere."""
    confirmed = Link.stored.filter(zh_key=OuterRef("zh_key"), en_key=OuterRef("en_key"))
    new = Candidate.stored.filter(~Exists(confirmed), pair=OuterRef("pk")).exclude(zh_key="").exclude(en_key="")
    return Coalesce(Subquery(new.values("pair").annotate(count=Count("zh_key", distinct=True)).values("count")), 0)


def merge_again(progress: Progress) -> None:
    """For a change that touches every suggester, such as a retired category."""
    pair_ids = list(Pair.objects.exclude(state=State.REVIEWED).values_list("pk", flat=True))
    for step in in_turns(pair_ids, progress, gettext_noop("Merging suggestions")):
        with transaction.atomic():
            reindex(_waiting(step))


def _waiting(pair_ids: Collection[int]) -> list[Pair]:
    waiting = Pair.stored.filter(pk__in=pair_ids).exclude(state=State.REVIEWED).order_by("pk")
    pairs = list(waiting.only("state", "revision", "corpus").select_for_update())
    prefetch_related_objects([pair for pair in pairs if pair.revision_id], "revision")
    return pairs


def _in_offered_categories(spans: Iterable[Span], categories: taxonomy.Taxonomy) -> tuple[Span, ...]:
    """A retired category gives way to the nearest one above it. With none, its terms are no longer suggested."""
    kept: list[Span] = []
    for group in groups_of(spans):
        moved = [replace(span, category=categories.offered_for(span.category)) for span in group]
        if all(new.category or not old.category for old, new in zip(group, moved, strict=True)):
            kept += moved
    return tuple(kept)


def _confidence(spans: Iterable[Span]) -> float | None:
    values = (value for span in spans for value in (span.confidence, span.link_confidence) if value is not None)
    return min(values, default=None)


def _columns(proposal: Proposal) -> tuple[object, object, object]:
    alignment = [[*row[:4], round(row.score, 2)] for row in proposal.alignment]
    return list(map(term_of, proposal.spans)), alignment, list(map(list, proposal.weighed))
