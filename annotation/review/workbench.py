"""A pair as one person may see it in the editor."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation.models import Claim, Flag, Opinion
from annotation.review import blind, claims
from annotation.suggesters import termbase
from mcgnn.core import pairs as core
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.models import Pair, Revision, Role, Suggestion, User
from termbank.people import access
from termbank.suggestions import ranking


@dataclass
class Item:
    pair: Pair
    annotation: Annotation  # the agreed one, or this person's own opinion
    blind: bool  # no suggestion or other help may be shown
    editable: bool
    suggestions: tuple[core.Span, ...] = ()
    model_version: str = ""
    alignment: list[list[float]] = field(default_factory=list)
    opinions: list[Revision] = field(default_factory=list)  # for a curator to settle
    flags: list[Flag] = field(default_factory=list)
    claimed_by: str = ""
    before: Pair | None = None
    after: Pair | None = None
    predecessors: list[int] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)


def items(user: User, pairs: Sequence[Pair]) -> list[Item]:
    """The pairs are of one corpus, and fetched with their `revision` and `document`."""
    if not pairs:
        return []
    role = access.role_in(user, pairs[0].corpus_id) or Role.VIEWER
    categories = taxonomy.load()
    opinions: dict[int, list[Opinion]] = defaultdict(list)
    for opinion in blind.opinions_on([pair.pk for pair in pairs]):
        opinions[opinion.pair_id].append(opinion)
    modes = blind.modes(blind.policy_of(pairs[0].corpus_id), pairs, opinions)

    by_id = {}
    for pair in pairs:
        mode, given = modes[pair.pk], opinions[pair.pk]
        own = next((opinion.revision for opinion in given if opinion.author_id == user.pk), None)
        by_id[pair.pk] = item = Item(
            pair,
            annotation_of(own if mode.double else pair.revision, categories),
            blind=mode.blind or bool(pair.revision and pair.revision.blind),
            editable=role >= Role.REVIEWER and not pair.superseded,
        )
        if mode.double and len(given) > 1 and role >= Role.CURATOR:
            item.opinions = [opinion.revision for opinion in given]

    _add_suggestions([item for item in by_id.values() if not item.blind and not item.pair.superseded], categories)
    _add_neighbours(by_id)
    _add_repairs(by_id)
    for flag in _open_flags(by_id.keys()):
        item = by_id[flag.pair_id]
        if flag.author_id == user.pk or not modes[flag.pair_id].blind or item.opinions:
            item.flags.append(flag)
    for pair_id, name in _holders(user.pk, by_id.keys(), timezone.now()):
        by_id[pair_id].claimed_by = name
    return list(by_id.values())


def _add_suggestions(shown: list[Item], categories: taxonomy.Taxonomy) -> None:
    pairs = [item.pair for item in shown]
    termbase.refresh([pair for pair in pairs if pair.state != core.State.REVIEWED])
    suggested = suggestions.open_for(pairs, categories)
    from_model = {row[0]: row[1:] for row in _model_rows([pair.pk for pair in pairs])}
    for item in shown:
        item.suggestions = suggested[item.pair.pk]
        item.model_version, item.alignment = from_model.get(item.pair.pk, ("", []))


def _add_neighbours(by_id: dict[int, Item]) -> None:
    rows = _neighbours(by_id.keys())
    texts = {pair.pk: pair for pair in _texts({pk for row in rows for pk in row[1:] if pk})}
    for pk, *beside in rows:
        item = by_id[pk]
        item.before, item.after = (
            texts[other] if other and texts[other].document_id == item.pair.document_id else None for other in beside
        )


def _add_repairs(by_id: dict[int, Item]) -> None:
    for new, old in _repairs(by_id.keys()):
        if new in by_id:
            by_id[new].predecessors.append(old)
        if old in by_id:
            by_id[old].successors.append(new)


def _model_rows(pair_ids: Collection[int]) -> QuerySet[Suggestion, tuple[int, str, Any]]:
    rows = Suggestion.objects.filter(pair__in=pair_ids, suggester=ranking.MODEL)
    return rows.values_list("pair_id", "version", "alignment")


def _neighbours(pair_ids: Collection[int]) -> QuerySet[Pair, tuple[int, Any, Any]]:
    others = Pair.objects.filter(corpus=OuterRef("corpus")).values("pk")
    return Pair.stored.filter(pk__in=pair_ids).values_list(
        "pk",
        Subquery(others.filter(position__lt=OuterRef("position")).order_by("-position")[:1]),
        Subquery(others.filter(position__gt=OuterRef("position")).order_by("position")[:1]),
    )


def _texts(pair_ids: Collection[int]) -> QuerySet[Pair]:
    return Pair.stored.filter(pk__in=pair_ids).only("zh", "en", "document_id")


def _repairs(pair_ids: Collection[int]) -> QuerySet[Any, tuple[int, int]]:
    repairs = Pair.predecessors.through.objects.filter(Q(from_pair__in=pair_ids) | Q(to_pair__in=pair_ids))
    return repairs.order_by("pk").values_list("from_pair", "to_pair")


def _open_flags(pair_ids: Collection[int]) -> QuerySet[Flag]:
    return Flag.objects.filter(pair__in=pair_ids, resolved=False).prefetch_related("author").order_by("created")


def _holders(user_id: int, pair_ids: Collection[int], now: datetime) -> QuerySet[Claim, tuple[int, str]]:
    held = Claim.objects.filter(claims.held_by_others(user_id, now), pair__in=pair_ids)
    return held.values_list("pair_id", "user__username")
