"""Deciding many occurrences at once, and taking that back. Neither ever changes what a person decided on a pair."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from annotation.models import Batch, Opinion, Tally
from annotation.review import blind
from annotation.review.tallies import Tallies
from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from mcgnn.core.validation import validate
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, Place, annotation_of
from termbank.corpus import revisions
from termbank.db.bulk import chunks
from termbank.models import Pair, Revision, Role, Suggestion, User
from termbank.people import access
from termbank.suggestions import ranking

STEP = 100  # pairs per transaction

Group = tuple[core.Span, ...]


def apply(batch: Batch, places: Mapping[int, Sequence[Sequence[Place]]]) -> Batch:
    """`places` holds, by pair id, the spans of each occurrence. Repeating an interrupted call completes it."""
    categories = taxonomy.load()
    if batch.action == Batch.Action.ACCEPT and batch.category not in categories.codes:
        raise InputError(_("Choose a category first."))
    for pair_ids in chunks(places, 500):
        _check(batch.corpus_id, {pk: places[pk] for pk in pair_ids})
    fields = ("corpus_id", "author_id", "action", "zh", "en", "category")
    wanted = {field: getattr(batch, field) for field in fields}
    stored, _created = Batch.objects.get_or_create(id=batch.id, defaults=wanted)
    if stored.undone or any(getattr(stored, field) != value for field, value in wanted.items()):
        raise InputError(_("This id belongs to another decision."))
    for pair_ids in chunks(sorted(places), STEP):
        with transaction.atomic():
            _apply_to(revisions.locked(pair_ids), places, stored, categories)
    stored.refresh_from_db()
    return stored


def _check(corpus_id: int, places: Mapping[int, Sequence[Sequence[Place]]]) -> None:
    pairs = Pair.stored.filter(corpus_id=corpus_id, origin__complete=True).only("zh", "en").in_bulk(places)
    for pair_id, occurrences in places.items():
        if (pair := pairs.get(pair_id)) is None:
            raise InputError(_("Pair %(id)d is not in this corpus.") % {"id": pair_id})
        for occurrence in occurrences:
            validate(core.Pair(pair.zh, pair.en, _spans(pair, occurrence, "")))


def _apply_to(
    pairs: list[Pair],
    places: Mapping[int, Sequence[Sequence[Place]]],
    batch: Batch,
    categories: taxonomy.Taxonomy,
) -> None:
    done = set(Revision.objects.filter(change_set=batch.id, pair__in=pairs).values_list("pair_id", flat=True))
    with_opinions = set(Opinion.objects.filter(pair__in=pairs).values_list("pair_id", flat=True))
    modes = blind.modes(blind.policy_of(batch.corpus_id), pairs, with_opinions)
    pairs = [
        pair
        for pair in pairs
        if not (pair.pk in done or pair.superseded or pair.state == core.State.REVIEWED or modes[pair.pk].blind)
    ]
    suggested = suggestions.open_for(pairs, categories)
    from_model = Suggestion.objects.filter(pair__in=pairs, suggester=ranking.MODEL)
    versions = dict(from_model.values_list("pair_id", "version"))
    tallies = Tallies(batch.corpus_id, batch)
    edits = []
    for pair in pairs:
        before = annotation = annotation_of(pair.revision, categories)
        touched: set[Place] = set()
        for occurrence in places[pair.pk]:
            group = _spans(pair, occurrence, batch.category)
            if not _is_decided(group, annotation):
                annotation = _with(annotation, group, batch)
                touched.update(occurrence)
        if annotation != before:
            edits.append((pair, revisions.checked(pair, annotation, categories)))
            met = [s for group in core.groups_of(suggested[pair.pk]) if touched & _places(group) for s in group]
            tallies.add(met, annotation.spans, versions.get(pair.pk, ""))
    if edits:
        revisions.agree(edits, revisions.Change(batch.author, Revision.Kind.BULK, batch.id))
        tallies.save()
        Batch.objects.filter(pk=batch.pk).update(pairs=F("pairs") + len(edits))


def _is_decided(group: Group, annotation: Annotation) -> bool:
    return any(span.place in annotation.rejected or any(map(span.overlaps, annotation.spans)) for span in group)


def _with(annotation: Annotation, group: Group, batch: Batch) -> Annotation:
    annotation = replace(annotation, state=core.State.PARTLY_REVIEWED)
    if batch.action == Batch.Action.REJECT:
        return replace(annotation, rejected=annotation.rejected | _places(group))
    return replace(annotation, spans=core.from_groups([*core.groups_of(annotation.spans), group]))


def undo(user: User, batch: Batch) -> int:
    """Take the batch out of each pair that nobody has edited since, and count those. Other batches stay."""
    access.require(user, batch.corpus_id, Role.REVIEWER if batch.author_id == user.pk else Role.CURATOR)
    change = revisions.Change(user, Revision.Kind.UNDO, uuid.uuid5(batch.id, "undo"))
    categories = taxonomy.load()
    made = Revision.objects.filter(change_set=batch.id, kind=Revision.Kind.BULK)
    for pair_ids in chunks(list(made.values_list("pair_id", flat=True)), STEP):
        with transaction.atomic():
            pairs = {pair.pk: pair for pair in revisions.locked(pair_ids) if not pair.superseded}
            history = Revision.objects.filter(pair__in=pairs, standing=Revision.Standing.AGREED)
            last_edit = {
                pair_id: pk
                for pk, pair_id, kind, change_set in history.order_by("pk").values_list(
                    "pk", "pair_id", "kind", "change_set"
                )
                if kind not in (Revision.Kind.BULK, Revision.Kind.UNDO) or change_set == change.id
            }
            edits = [
                (pairs[revision.pair_id], _without(revision, pairs[revision.pair_id], categories))
                for revision in made.filter(pair__in=pairs).select_related("base")
                if last_edit.get(revision.pair_id, 0) < revision.pk
            ]
            if edits:
                revisions.agree(edits, change)
    with transaction.atomic():
        Batch.objects.filter(pk=batch.pk).update(undone=True)
        Tally.objects.filter(batch=batch).delete()
    return Revision.objects.filter(change_set=change.id).count()


def _without(revision: Revision, pair: Pair, categories: taxonomy.Taxonomy) -> Annotation:
    before, after, now = (annotation_of(each, categories) for each in (revision.base, revision, pair.revision))
    added = _places(after.spans) - _places(before.spans)
    spans = core.from_groups(group for group in core.groups_of(now.spans) if not added & _places(group))
    rejected = now.rejected - (after.rejected - before.rejected)
    return Annotation(spans, core.State.PARTLY_REVIEWED if spans or rejected else core.State.UNREVIEWED, rejected)


def _spans(pair: Pair, places: Sequence[Place], category: str) -> Group:
    return tuple(core.Span(side, start, end, getattr(pair, side)[start:end], category) for side, start, end in places)


def _places(spans: Group) -> set[Place]:
    return {span.place for span in spans}
