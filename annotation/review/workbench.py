"""A pair as one person may see it in the editor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import JSONObject

from annotation.models import Flag, Opinion
from annotation.review import blind, claims
from annotation.suggesters import termbase
from mcgnn.core.pairs import State
from termbank import taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.models import Pair, Revision, Role, User
from termbank.people import access
from termbank.suggestions import storing

Succession = Pair.predecessors.through


@dataclass
class Item:
    pair: Pair
    annotation: Annotation  # the agreed one, or this person's own opinion
    blind: bool  # no suggestion or other help may be shown
    editable: bool
    before: dict[str, Any] | None  # the id and texts of its neighbour in the document
    after: dict[str, Any] | None
    offer: storing.Offer = field(default_factory=storing.Offer)
    opinions: list[Revision] = field(default_factory=list)  # for a curator to settle
    flags: list[Flag] = field(default_factory=list)
    claimed_by: str = ""
    predecessors: list[int] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)


def pairs_for(user: User) -> QuerySet[Pair]:
    """Pairs as `items` takes them. Each says which rarer rows it has, so that those are seldom asked for."""
    return _pairs().annotate(held=Exists(claims.of_others(user).filter(pair=OuterRef("pk"))))


@cache
def _pairs() -> QuerySet[Pair]:
    """Never evaluated: copying a query is quicker than resolving it again."""
    this = OuterRef("pk")
    shown = JSONObject(id="pk", zh="zh", en="en", document="document")
    others = Pair.objects.filter(corpus=OuterRef("corpus")).values(shown=shown)
    return (
        blind.pairs_with_mode()
        .select_related("revision", "document")
        .defer("search_text", "extra")
        .annotate(
            before=Subquery(others.filter(position__lt=OuterRef("position")).order_by("-position")[:1]),
            after=Subquery(others.filter(position__gt=OuterRef("position")).order_by("position")[:1]),
            flagged=Exists(Flag.objects.filter(pair=this, resolved=False)),
            repaired=Exists(Succession.objects.filter(Q(from_pair=this) | Q(to_pair=this))),
        )
    )


def item(user: User, pair_id: int) -> Item:
    pair = access.get_pair(user, pair_id, among=pairs_for(user))
    return items(user, access.require_on(pair, Role.VIEWER), [pair])[0]


def holders(user: User, pairs: Sequence[Pair]) -> dict[int, str]:
    held = marked(pairs, "held")
    return claims.in_the_way(user, held) if held else {}


def items(user: User, role: Role, pairs: Sequence[Pair]) -> list[Item]:
    """The pairs come from `pairs_for`, and `role` is the person's in their corpus."""
    if not pairs:
        return []
    categories, names = taxonomy.load(), holders(user, pairs)
    found = {
        pair.pk: Item(
            pair,
            annotation_of(pair.revision, categories),
            blind=blind.hides_help(pair),
            editable=role >= Role.REVIEWER and not pair.superseded,
            before=_neighbour(pair, "before"),
            after=_neighbour(pair, "after"),
            claimed_by=names.get(pair.pk, ""),
        )
        for pair in pairs
    }
    for pair_id, offer in offers(pairs, categories).items():
        found[pair_id].offer = offer

    twice = [pair for pair in pairs if blind.mode_of(pair).double]
    for opinion in Opinion.objects.filter(pair__in=twice).select_related("revision__author").order_by("pk"):
        if opinion.author_id == user.pk:
            found[opinion.pair_id].annotation = annotation_of(opinion.revision, categories)
        if opinion.complete and role >= Role.CURATOR:
            found[opinion.pair_id].opinions.append(opinion.revision)

    flags = Flag.objects.filter(pair__in=marked(pairs, "flagged"), resolved=False)
    for flag in flags.select_related("author").order_by("created"):
        owner = found[flag.pair_id]
        if flag.author_id == user.pk or not blind.mode_of(owner.pair).blind or owner.opinions:
            owner.flags.append(flag)

    if repaired := marked(pairs, "repaired"):
        rows = Succession.objects.filter(Q(from_pair__in=repaired) | Q(to_pair__in=repaired))
        for new, old in rows.order_by("pk").values_list("from_pair", "to_pair"):
            if new in found:
                found[new].predecessors.append(old)
            if old in found:
                found[old].successors.append(new)
    return list(found.values())


def offers(pairs: Sequence[Pair], categories: taxonomy.Taxonomy) -> dict[int, storing.Offer]:
    """What a reviewer is shown now, for those of the pairs that get any help. The pairs have their mode."""
    helped = [pair for pair in pairs if not (pair.state == State.REVIEWED or pair.superseded or blind.hides_help(pair))]
    return storing.offers(helped, categories, termbase.propose(helped)) if helped else {}


def marked(pairs: Sequence[Pair], annotation: str) -> list[Pair]:
    return [pair for pair in pairs if getattr(pair, annotation)]


def _neighbour(pair: Pair, annotation: str) -> dict[str, Any] | None:
    other: dict[str, Any] | None = getattr(pair, annotation)
    return other if other and other["document"] == pair.document_id else None
