"""A pair belongs to every import that supplied it.

The earliest of those gives it its document and place, and the latest that has labels gives it those. `settle` makes
both true again after a supply has come or gone, so imports can be undone in any order.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import F, prefetch_related_objects

from mcgnn.core import pairs as core
from mcgnn.core.jsonl import term_of
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, annotation_of, stored_spans
from termbank.concepts import citations
from termbank.corpus import lineage, revisions
from termbank.corpus.kinds import AFTER_REOPENING
from termbank.corpus.pairs import is_aside
from termbank.models import Document, Pair, Revision, Suggestion, User
from termbank.models.corpus import PairSupply
from termbank.suggestions import ranking

_FIRMNESS = [core.State.UNREVIEWED, core.State.PARTLY_REVIEWED, core.State.REVIEWED]


@dataclass(frozen=True, slots=True)
class Labels:
    """What a file says about one pair: which labels are stored as decisions, and which as suggestions."""

    decided: Annotation = Annotation()  # noqa: RUF009 - it is frozen
    proposed: tuple[core.Span, ...] = ()

    @classmethod
    def of(cls, record: core.Pair, *, reviewed: bool) -> "Labels":
        if reviewed and record.labelled and record.state in (None, core.State.REVIEWED):
            return cls(Annotation(record.spans, core.State.REVIEWED))
        decided: list[core.Span] = []
        proposed: list[core.Span] = []
        for group in core.groups_of(record.spans):
            is_decided = reviewed and all(span.source == ranking.REVIEWED for span in group)
            (decided if is_decided else proposed).extend(group)
        state = core.State.PARTLY_REVIEWED if decided else core.State.UNREVIEWED
        return cls(Annotation(core.in_order(decided), state), _as_imported(proposed))

    @classmethod
    def from_json(cls, value: dict[str, Any], categories: taxonomy.Taxonomy) -> "Labels":
        decided = Annotation(stored_spans(value["decided"], categories), core.State(value["state"]))
        return cls(decided, stored_spans(value["proposed"], categories))

    @property
    def decides(self) -> bool:
        return self.decided.state is not core.State.UNREVIEWED

    def to_json(self) -> dict[str, Any]:
        terms = {"decided": list(map(term_of, self.decided.spans)), "proposed": list(map(term_of, self.proposed))}
        return {"state": self.decided.state.value, **terms}

    def in_(self, categories: taxonomy.Taxonomy) -> "Labels":
        decided = replace(self.decided, spans=categories.update(self.decided.spans))
        return Labels(decided, categories.update(self.proposed))


@dataclass(frozen=True, slots=True)
class Plan:
    """What must change for a pair to agree with its supplies. None stands for no change."""

    pair: Pair
    home: PairSupply | None
    decided: Annotation | None
    proposed: tuple[core.Span, ...] | None
    version: str  # of the suggestions: the id of the import that they come from
    is_overruled: bool  # it is reviewed, and not as its latest file says

    @property
    def relabels(self) -> bool:
        return self.decided is not None or self.proposed is not None


def firsts(pair_ids: Collection[int]) -> list[PairSupply]:
    """Unsaved rows for those pairs that have had one import so far, to go before the row of their second."""
    alone = Pair.stored.filter(pk__in=pair_ids, supplies=None).select_related("document", "origin")
    pairs = [pair for pair in alone.defer("zh", "en", "search_text") if not pair.origin.is_undone]
    own = Revision.objects.filter(pair__in=pairs, change_set=F("pair__origin__change_set"))
    decided = {pk: (state, terms) for pk, state, terms in own.values_list("pair", "state", "terms")}
    proposed = _imported_terms(pairs)
    rows = []
    for pair in pairs:
        state, terms = decided.get(pair.pk, (core.State.UNREVIEWED.value, []))
        labels = {"state": state, "decided": terms, "proposed": proposed.get(pair.pk, [])}
        place = {"document": pair.document.name, "position": pair.position, "extra": pair.extra}
        has_labels = pair.pk in decided or pair.pk in proposed
        rows.append(PairSupply(pair=pair, origin=pair.origin, labels=labels if has_labels else None, **place))
    return rows


def plans(pairs: Sequence[Pair], pending: int | None = None) -> list[Plan]:
    """For up to a few hundred pairs of one corpus. Supplies count once their import is complete, or is `pending`."""
    stacks: dict[int, list[PairSupply]] = defaultdict(list)
    for supply in PairSupply.objects.filter(pair__in=pairs).annotate(complete=F("origin__complete")).order_by("pk"):
        if supply.complete or supply.origin_id == pending:
            stacks[supply.pair_id].append(supply)
    if not (pairs := [pair for pair in pairs if pair.pk in stacks]):
        return []
    prefetch_related_objects(pairs, "revision", "document")
    categories, imported, cited = taxonomy.load(), _imported_terms(pairs), citations.keys_in(pairs[0].corpus_id)
    opinions = Revision.objects.filter(pair__in=pairs, standing=Revision.Standing.OPINION)
    with_opinions = set(opinions.values_list("pair", flat=True))
    found = []
    for pair in pairs:
        stack = stacks[pair.pk]
        at_home = any((each.origin_id, each.document) == (pair.origin_id, pair.document.name) for each in stack)
        given = [(each.origin_id, Labels.from_json(each.labels, categories)) for each in stack if each.labels]
        version, latest = given[-1] if given else (pair.origin_id, Labels())
        decisions = [Annotation(), *(labels.decided for _origin, labels in given)]
        wanted = max(reversed(decisions), key=lambda decided: _FIRMNESS.index(decided.state))
        now = annotation_of(pair.revision, categories)
        if not _is_open_to_imports(pair) or pair.pk in with_opinions or (pair.key in cited and not wanted.spans):
            wanted = now
        proposed = latest.proposed if wanted is latest.decided else _as_imported(latest.decided.spans + latest.proposed)
        is_final = wanted.state is core.State.REVIEWED
        differs = _content(proposed) != _content(stored_spans(imported.get(pair.pk, ()), categories))
        plan = Plan(
            pair,
            home=None if at_home else stack[0],
            decided=None if (wanted.state, _content(wanted.spans)) == (now.state, _content(now.spans)) else wanted,
            proposed=proposed if differs and not (is_final or pair.superseded) else None,
            version=str(version),
            is_overruled=is_final and bool(proposed) and _content(proposed) != _content(wanted.spans),
        )
        found.append(plan)
    return found


def settle(pairs: Sequence[Pair], user: User | None, owe: Callable[..., None]) -> None:
    """Call it inside the transaction that locked the pairs. It never changes what a person decided."""
    changes = plans(pairs)
    _move([(plan.pair, plan.home) for plan in changes if plan.home])
    decisions = [(plan.pair, plan.decided) for plan in changes if plan.decided]
    were_reviewed = [pair for pair, _decided in decisions if pair.state == core.State.REVIEWED]
    for kind, is_empty in ((Revision.Kind.IMPORT, False), (Revision.Kind.UNDO, True)):
        if edits := [edit for edit in decisions if (edit[1] == Annotation()) == is_empty]:
            revisions.agree(edits, revisions.new_change(user, kind))
    proposals: dict[str, dict[int, suggestions.Proposal]] = defaultdict(dict)
    for plan in changes:
        if plan.proposed is not None:
            proposals[plan.version][plan.pair.pk] = suggestions.Proposal(plan.proposed)
    for version, of_version in proposals.items():
        suggestions.store(ranking.IMPORTED, version, of_version)
    if reopened := [pair.pk for pair in were_reviewed if pair.state != core.State.REVIEWED]:
        owe(AFTER_REOPENING, corpus_id=pairs[0].corpus_id, pair_ids=reopened)


def _is_open_to_imports(pair: Pair) -> bool:
    """Whether its annotation is empty or a file's."""
    agreed = pair.revision
    is_free = agreed is None or agreed.kind == Revision.Kind.IMPORT or agreed.state == core.State.UNREVIEWED
    return is_free and not pair.superseded


def _move(moves: Sequence[tuple[Pair, PairSupply]]) -> None:
    """Repaired pairs take their successors along, so that those stay between their neighbours."""
    heirs = lineage.heirs_of([pair.pk for pair, _home in moves if pair.superseded])
    documents: dict[str, Document] = {}
    for pair, home in moves:
        if home.document not in documents:
            documents[home.document], _created = Document.stored.get_or_create(
                corpus_id=pair.corpus_id, name=home.document, defaults={"origin_id": home.origin_id}
            )
        place = {"origin": home.origin_id, "document": documents[home.document]}
        if pair.pk in heirs:
            along = Pair.stored.filter(pk__in=[heir.pk for heir in heirs[pair.pk]], supplies=None)
            along = along.filter(origin=pair.origin_id, document=pair.document_id)
            along.update(position=F("position") + home.position - pair.position, **place)
        Pair.stored.filter(pk=pair.pk).update(
            position=home.position, extra=home.extra, aside=is_aside(home.extra), **place
        )


def _imported_terms(pairs: Sequence[Pair]) -> dict[int, list[dict[str, Any]]]:
    return dict(Suggestion.objects.filter(pair__in=pairs, suggester=ranking.IMPORTED).values_list("pair", "terms"))


def _as_imported(spans: Iterable[core.Span]) -> tuple[core.Span, ...]:
    return core.in_order(replace(span, source=ranking.IMPORTED) for span in spans)


def _content(spans: Iterable[core.Span]) -> set[frozenset[object]]:
    """What labels say, however their links are numbered."""
    return {frozenset((s.place, s.category, s.no_equivalent) for s in group) for group in core.groups_of(spans)}
