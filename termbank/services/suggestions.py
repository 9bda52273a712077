"""Storing suggestions and reading the open ones. Nothing here writes a revision."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce

from mcgnn.core.alignment import Alignment
from mcgnn.core.jsonl import term_of
from mcgnn.core.pairs import Span, State, groups_of
from mcgnn.core.progress import Progress, silent
from termbank import signals
from termbank.models import Candidate, Link, Pair, Suggestion
from termbank.services import merging, taxonomy
from termbank.services.annotations import annotation_of, stored_spans, term_columns
from termbank.services.database import chunks


@dataclass(frozen=True, slots=True)
class Proposal:
    spans: tuple[Span, ...]
    alignment: tuple[Alignment, ...] = ()


def store(suggester: str, version: str, proposals: Mapping[int, Proposal]) -> None:
    """Replace this suggester's proposals for the pairs with these ids. Reviewed pairs keep what they were shown."""
    for pair_ids in chunks(proposals):
        with transaction.atomic():
            waiting = Pair.stored.filter(pk__in=pair_ids).exclude(state=State.REVIEWED).order_by("pk")
            pairs = list(waiting.select_for_update().prefetch_related("revision"))
            Suggestion.objects.bulk_create(
                [_row(pair, suggester, version, proposals[pair.pk]) for pair in pairs],
                update_conflicts=True,
                unique_fields=["pair", "suggester"],
                update_fields=["version", "terms", "alignment"],
            )
            reindex(pairs)


def differing(suggester: str, proposals: Mapping[int, Proposal]) -> dict[int, Proposal]:
    """Those of up to a few hundred proposals whose spans are not the stored ones."""
    rows = Suggestion.objects.filter(pair__in=list(proposals), suggester=suggester)
    stored = dict(rows.values_list("pair_id", "terms"))
    return {
        pair_id: proposal
        for pair_id, proposal in proposals.items()
        if stored.get(pair_id, []) != [term_of(span) for span in proposal.spans]
    }


def bring_up_to_date(progress: Progress = silent) -> None:
    """Let stored suggestions follow the latest changes to the termbase. Call it outside any transaction."""
    signals.suggestions_needed.send(Suggestion, progress=progress)


def open_for(pairs: Sequence[Pair], categories: taxonomy.Taxonomy) -> dict[int, tuple[Span, ...]]:
    """The merged open suggestions of up to a few hundred pairs, by id. Fetch the pairs with their `revision`."""
    offered = {"", *categories.codes}
    proposals: dict[int, dict[str, list[Span]]] = defaultdict(dict)
    rows = Suggestion.objects.filter(pair__in=[pair.pk for pair in pairs if pair.state != State.REVIEWED])
    for pair_id, suggester, terms in rows.values_list("pair_id", "suggester", "terms"):
        proposals[pair_id][suggester] = [
            span
            for group in groups_of(stored_spans(terms, categories))
            if suggester == merging.IMPORTED or all(span.category in offered for span in group)
            for span in group
        ]
    return {
        pair.pk: merging.open_suggestions(annotation_of(pair.revision, categories), proposals[pair.pk])
        if pair.pk in proposals
        else ()
        for pair in pairs
    }


def reindex(pairs: Sequence[Pair]) -> None:
    """Bring `Candidate` and the queues' ranks in line with the open suggestions, inside the caller's transaction."""
    Candidate.stored.filter(pair__in=pairs).delete()
    suggested = open_for(pairs, taxonomy.load())
    Candidate.stored.bulk_create(
        Candidate(
            pair_id=pair_id,
            category=group[0].category,
            source=group[0].source,
            confidence=_confidence(group),
            **term_columns(group),
        )
        for pair_id, spans in suggested.items()
        for group in groups_of(spans)
    )
    changed = [pair for pair in pairs if pair.certainty != _confidence(suggested[pair.pk])]
    for pair in changed:
        pair.certainty = _confidence(suggested[pair.pk])
    Pair.stored.bulk_update(changed, ["certainty"])
    if waiting := [pair.pk for pair in pairs if pair.state != State.REVIEWED]:
        Pair.stored.filter(pk__in=waiting).update(novelty=novelty())


def novelty() -> Coalesce:
    """For a query on pairs: how many different term pairs are suggested that no reviewer has confirmed anywhere."""
    confirmed = Link.stored.filter(zh_key=OuterRef("zh_key"), en_key=OuterRef("en_key"))
    new = Candidate.stored.filter(~Exists(confirmed), pair=OuterRef("pk")).exclude(zh_key="").exclude(en_key="")
    return Coalesce(Subquery(new.values("pair").annotate(count=Count("zh_key", distinct=True)).values("count")), 0)


def _confidence(spans: Iterable[Span]) -> float | None:
    values = (value for span in spans for value in (span.confidence, span.link_confidence) if value is not None)
    return min(values, default=None)


def _row(pair: Pair, suggester: str, version: str, proposal: Proposal) -> Suggestion:
    return Suggestion(
        pair=pair,
        suggester=suggester,
        version=version,
        terms=[term_of(span) for span in proposal.spans],
        alignment=[[*row[:4], round(row.score, 2)] for row in proposal.alignment],
    )
