"""Storing suggestions and reading the open ones. Nothing here writes a revision."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery, prefetch_related_objects
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.alignment import Alignment
from mcgnn.core.jsonl import term_of
from mcgnn.core.pairs import Span, State, groups_of
from mcgnn.core.progress import Progress, silent
from termbank import signals
from termbank.jobs import queue
from termbank.jobs.kinds import Kind, Outcome
from termbank.jobs.running import Run
from termbank.models import Candidate, Job, Link, Pair, Suggestion, User
from termbank.services import merging, prepared, taxonomy
from termbank.services.annotations import annotation_of, stored_spans, term_columns
from termbank.services.database import chunks, insert

UPDATE = Kind(gettext_noop("Update the suggestions"), "termbank.services.suggestions.run_update")

_TERM_COLUMNS = ("zh_text", "en_text", "zh_key", "en_key")


@dataclass(frozen=True, slots=True)
class Proposal:
    spans: tuple[Span, ...]
    alignment: tuple[Alignment, ...] = ()


def store(suggester: str, version: str, proposals: Mapping[int, Proposal]) -> None:
    """Replace this suggester's proposals for the pairs with these ids. Reviewed pairs keep what they were shown."""
    for pair_ids in chunks(proposals):
        with transaction.atomic():
            pairs = _waiting(pair_ids)
            _forget([pair.pk for pair in pairs], suggester)
            insert(
                Suggestion,
                ["pair", "suggester", "version", "terms", "alignment"],
                ((pair.pk, suggester, version, *_columns(proposals[pair.pk])) for pair in pairs),
            )
            reindex(pairs)


def differing(suggester: str, proposals: Mapping[int, Proposal]) -> dict[int, Proposal]:
    """Those of up to a few hundred proposals whose spans are not the stored ones."""
    stored = {pair_id: terms for pair_id, _suggester, terms in _stored(proposals.keys(), suggester)}
    return {
        pair_id: proposal
        for pair_id, proposal in proposals.items()
        if (stored[pair_id] != list(map(term_of, proposal.spans)) if pair_id in stored else proposal.spans)
    }


def bring_up_to_date(progress: Progress = silent) -> None:
    """Let stored suggestions follow the latest changes to the termbase. Call it outside any transaction."""
    signals.suggestions_needed.send(Suggestion, progress=progress)


def request_update(user: User | None, *, merge_again: bool = False) -> Job:
    """The same as a job. `merge_again` is for a change that touches every suggester, such as a retired category."""
    return queue.enqueue(UPDATE, {"merge_again": merge_again}, user=user, lock="suggestions")


def run_update(run: Run, merge_again: bool) -> Outcome:
    bring_up_to_date(run.progress)
    if merge_again:
        pair_ids = list(Pair.objects.exclude(state=State.REVIEWED).values_list("pk", flat=True))
        done = 0
        for chunk in chunks(pair_ids):
            run.progress(gettext_noop("Merging suggestions"), done, len(pair_ids))
            with transaction.atomic():
                reindex(_waiting(chunk))
            done += len(chunk)
    return Outcome(_("The suggestions are up to date."))


def open_for(pairs: Sequence[Pair], categories: taxonomy.Taxonomy) -> dict[int, tuple[Span, ...]]:
    """The merged open suggestions of up to a few hundred pairs, by id. Fetch the pairs with their `revision`."""
    offered = {"", *categories.codes}
    proposals: dict[int, dict[str, Sequence[Span]]] = defaultdict(dict)
    for pair_id, suggester, terms in _stored([pair.pk for pair in pairs if pair.state != State.REVIEWED], None):
        spans = stored_spans(terms, categories)
        if suggester != merging.IMPORTED and any(span.category not in offered for span in spans):
            spans = _in_offered_categories(spans, categories)
        proposals[pair_id][suggester] = spans
    return {
        pair.pk: merging.open_suggestions(annotation_of(pair.revision, categories), proposals[pair.pk])
        if pair.pk in proposals
        else ()
        for pair in pairs
    }


def reindex(pairs: Sequence[Pair]) -> None:
    """Bring `Candidate` and the queues' ranks in line with the open suggestions, inside the caller's transaction."""
    _drop_candidates([pair.pk for pair in pairs])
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
    _rank([pair.pk for pair in pairs if pair.pk in suggested or pair.certainty is not None])
    for pair in pairs:
        pair.certainty = _confidence(suggested.get(pair.pk, ()))


def novelty() -> Coalesce:
    """For a query on pairs: how many different term pairs are suggested that no reviewer has confirmed anywhere."""
    confirmed = Link.stored.filter(zh_key=OuterRef("zh_key"), en_key=OuterRef("en_key"))
    new = Candidate.stored.filter(~Exists(confirmed), pair=OuterRef("pk")).exclude(zh_key="").exclude(en_key="")
    return Coalesce(Subquery(new.values("pair").annotate(count=Count("zh_key", distinct=True)).values("count")), 0)


@prepared.query
def _stored(pair_ids: Collection[int], suggester: str | None) -> QuerySet[Suggestion, tuple[int, str, Any]]:
    rows = Suggestion.objects.filter(pair__in=pair_ids)
    return (rows if suggester is None else rows.filter(suggester=suggester)).values_list("pair", "suggester", "terms")


@prepared.statement
def _forget(pair_ids: Collection[int], suggester: str) -> prepared.Statement:
    return prepared.delete(Suggestion.objects.filter(pair__in=pair_ids, suggester=suggester))


@prepared.statement
def _drop_candidates(pair_ids: Collection[int]) -> prepared.Statement:
    return prepared.delete(Candidate.stored.filter(pair__in=pair_ids))


@prepared.statement
def _rank(pair_ids: Collection[int]) -> prepared.Statement:
    lowest = Candidate.stored.filter(pair=OuterRef("pk"), confidence__isnull=False).order_by("confidence")
    certainty = Subquery(lowest.values("confidence")[:1])
    return prepared.update(Pair.stored.filter(pk__in=pair_ids), certainty=certainty, novelty=novelty())


@prepared.query
def _lock_waiting(pair_ids: Collection[int]) -> QuerySet[Pair]:
    waiting = Pair.stored.filter(pk__in=pair_ids).exclude(state=State.REVIEWED).order_by("pk")
    return waiting.only("state", "revision", "certainty").select_for_update()


def _waiting(pair_ids: Collection[int]) -> list[Pair]:
    pairs = _lock_waiting(pair_ids)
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


def _columns(proposal: Proposal) -> tuple[object, object]:
    return list(map(term_of, proposal.spans)), [[*row[:4], round(row.score, 2)] for row in proposal.alignment]
