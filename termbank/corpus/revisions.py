"""Saving annotations: the one place that writes revisions and their query tables."""

import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import OuterRef, QuerySet, Subquery, prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError, UserError
from mcgnn.core.jsonl import term_of
from mcgnn.core.validation import validate
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, term_columns
from termbank.concepts import proposing
from termbank.db.bulk import Rows
from termbank.keys import term_key
from termbank.models import Link, Pair, Revision, Span, User


class Conflict(UserError):
    """The pair changed after the page was loaded. `kept` holds the refused version, `agreed` the one that stands."""

    def __init__(self, kept: Revision, agreed: Revision | None) -> None:
        super().__init__(_("This pair was changed while you worked on it. Both versions are kept."))
        self.kept = kept
        self.agreed = agreed


class Gone(UserError):
    def __init__(self) -> None:
        super().__init__(_("This pair is no longer here. Its import was undone, or its text was deleted."))


@dataclass(frozen=True)
class Change:
    """One action by one author. Sending it twice saves it once, so a client may repeat a save that got no answer."""

    author: User | None
    kind: Revision.Kind
    id: uuid.UUID
    blind: bool = False
    seconds: float | None = None


def new_change(author: User | None, kind: Revision.Kind = Revision.Kind.REVIEW) -> Change:
    return Change(author, kind, uuid.uuid4())


def save(pair_id: int, annotation: Annotation, *, base: int | None, change: Change, opinion: bool = False) -> Revision:
    """Make `annotation` the pair's agreed one, or with `opinion` only record it.

    `base` is the id of the agreed revision that the author saw. If another has replaced it, or the pair has been
    superseded, the annotation is stored beside it and `Conflict` is raised; so call this outside a transaction.
    """

    def store(pair: Pair) -> Revision:
        return add(pair, checked(pair, annotation, taxonomy.load()), base=base, change=change, opinion=opinion)

    return once(pair_id, change.id, change.author, store)


def once(
    pair_id: int,
    change_id: uuid.UUID,
    author: User | None,
    store: Callable[[Pair], Revision],
    among: QuerySet[Pair] | None = None,
) -> Revision:
    """Call `store` with the pair locked. If this change is stored already, that stands. May raise `Conflict`."""
    try:
        with transaction.atomic():
            revision = store(locked_one(pair_id, among))
    except (IntegrityError, InputError):
        # Repeats are rare, so the constraint is left to notice them.
        if (earlier := Revision.objects.filter(pair=pair_id, change_set=change_id).first()) is None:
            raise
        if earlier.author != author:
            raise InputError(_("This save id has been used by someone else.")) from None
        revision = earlier
    if revision.standing == Revision.Standing.CONFLICT:  # raised here, so that the refused version is kept
        raise Conflict(revision, revision.pair.revision)
    return revision


def add(pair: Pair, annotation: Annotation, *, base: int | None, change: Change, opinion: bool) -> Revision:
    """Store a checked annotation of a locked pair: as agreed, as an opinion, or beside a newer one."""
    if base not in (None, pair.revision_id) and not Revision.objects.filter(pair=pair, pk=base).exists():
        raise InputError(_("The base revision does not belong to this pair."))
    if not (opinion or pair.superseded or base != pair.revision_id):
        return agree([(pair, annotation)], change)[0]
    standing = Revision.Standing.OPINION if opinion else Revision.Standing.CONFLICT
    revision = _revision(pair, annotation, base, change, standing)
    revision.save()
    return revision


def locked(pair_ids: Collection[int], among: QuerySet[Pair] | None = None) -> list[Pair]:
    """Lock pairs until the caller's transaction ends, in a fixed order so that two writers never deadlock."""
    pairs = (Pair.stored if among is None else among).filter(pk__in=pair_ids).defer("search_text").order_by("pk")
    # A joined revision would be the one from before the wait for the lock.
    found = list(pairs.select_for_update(of=["self"]))
    prefetch_related_objects([pair for pair in found if pair.revision_id], "revision")
    return found


def locked_one(pair_id: int, among: QuerySet[Pair] | None = None) -> Pair:
    for pair in locked([pair_id], among):
        return pair
    raise Gone


def checked(pair: Pair, annotation: Annotation, categories: taxonomy.Taxonomy) -> Annotation:
    """The annotation in stored form, or an `InputError`."""
    spans = core.in_order(categories.update(annotation.spans))
    validate(core.Pair(pair.zh, pair.en, spans), categories.current)
    for side, start, end in annotation.rejected:
        if not 0 <= start < end <= len(pair.zh if side == "zh" else pair.en):
            raise InputError(f"the rejected {side} span {start}-{end} is out of range")
    if annotation.state is core.State.UNREVIEWED and (spans or annotation.rejected):
        raise InputError("a pair with decisions is partly reviewed or reviewed, not unreviewed")
    return replace(annotation, spans=spans, rejected=annotation.rejected - {span.place for span in spans})


def agree(edits: Sequence[tuple[Pair, Annotation]], change: Change) -> list[Revision]:
    """Make checked annotations the agreed ones. The caller holds a transaction in which it locked or made the pairs."""
    pairs = [pair for pair, _annotation in edits]
    revisions = Revision.objects.bulk_create(
        _revision(pair, annotation, pair.revision_id, change, Revision.Standing.AGREED) for pair, annotation in edits
    )
    if revised := [pair for pair in pairs if pair.revision_id]:
        Span.stored.filter(pair__in=revised).delete()
        Link.stored.filter(pair__in=revised).delete()
    for rows in _query_rows([(pair.pk, annotation) for pair, annotation in edits]):
        rows.insert()
    added = Revision.objects.filter(pair=OuterRef("pk"), change_set=change.id)
    Pair.stored.filter(pk__in=[pair.pk for pair in pairs]).update(
        revision=Subquery(added.values("pk")), state=Subquery(added.values("state"))
    )
    for pair, revision in zip(pairs, revisions, strict=True):
        pair.revision, pair.state = revision, revision.state
    suggestions.reindex(pairs)
    proposing.follow_revisions(revisions)
    return revisions


def first_rows(firsts: Sequence[tuple[int, int, Annotation]], change: Change) -> list[Rows]:
    """What `agree` would store, for pairs that an import is adding and that nobody can see or has suggested for.

    Each is a reserved revision id, a pair's id and its checked annotation.
    """
    revisions = Rows(
        Revision,
        ["id", "pair", "state", "terms", "rejected"],
        ((pk, pair_id, *_content(annotation)) for pk, pair_id, annotation in firsts),
        author=change.author and change.author.pk,
        kind=change.kind,
        standing=Revision.Standing.AGREED,
        blind=change.blind,
        change_set=change.id,
        created=timezone.now(),
    )
    return [revisions, *_query_rows([(pair_id, annotation) for _pk, pair_id, annotation in firsts])]


def _revision(pair: Pair, annotation: Annotation, base: int | None, change: Change, standing: str) -> Revision:
    state, terms, rejected = _content(annotation)
    revision = Revision(
        pair=pair,
        base_id=base,
        author=change.author,
        kind=change.kind,
        standing=standing,
        blind=change.blind,
        state=state,
        terms=terms,
        rejected=rejected,
        change_set=change.id,
        seconds=change.seconds,
    )
    if base and base == pair.revision_id:
        revision.base = pair.revision  # already loaded, and compared with the new one
    return revision


def _content(annotation: Annotation) -> tuple[str, list[dict[str, Any]], list[list[Any]]]:
    """A decision keeps nothing of the suggestion that it may have been."""
    terms = [term_of(span) for span in annotation.spans]
    for term in terms:
        for key in term.keys() & {"source", "confidence", "link_confidence"}:
            del term[key]
    return annotation.state.value, terms, sorted(map(list, annotation.rejected))


def _query_rows(annotations: Sequence[tuple[int, Annotation]]) -> list[Rows]:
    spans = (
        (pair_id, s.side, s.start, s.end, s.text, term_key(s.side, s.text), s.category, s.align_id, s.no_equivalent)
        for pair_id, annotation in annotations
        for s in annotation.spans
    )
    links = (
        (pair_id, link.align_id, link.zh[0].category, *term_columns(link.spans).values())
        for pair_id, annotation in annotations
        for link in core.links_of(annotation.spans)
    )
    return [
        Rows(Span, ["pair", "side", "start", "end", "text", "key", "category", "align_id", "no_equivalent"], spans),
        Rows(Link, ["pair", "align_id", "category", *term_columns(())], links),
    ]
