"""Deciding many occurrences at once, and taking that back. Neither ever changes what a person decided on a pair."""

import uuid
from collections.abc import Mapping, Sequence
from itertools import pairwise

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from annotation.models import Batch, Tally
from annotation.review import blind
from annotation.review.tallies import Tallies
from annotation.suggesters.cover import Cover
from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, Place, annotation_of
from termbank.corpus import revisions
from termbank.db.bulk import chunks
from termbank.db.transactions import in_turns
from termbank.models import Pair, Revision, Role, Suggestion, User
from termbank.people import access
from termbank.suggestions import ranking

Group = tuple[core.Span, ...]
Places = Mapping[int, Sequence[Sequence[Place]]]  # by pair id, the spans of each occurrence


def apply(batch: Batch, places: Places) -> Batch:
    """Repeating an interrupted call completes it. An undo that comes meanwhile stops it."""
    categories = taxonomy.load()
    if batch.action == Batch.Action.ACCEPT and categories.current.get(batch.category) not in categories.codes:
        raise InputError(_("Choose a category first."))
    check(batch.corpus_id, places)
    wanted = {field: getattr(batch, field) for field in ("corpus_id", "author_id", "action", "zh", "en", "category")}
    stored, _created = Batch.objects.get_or_create(id=batch.id, defaults={**wanted, "unticked": batch.unticked})
    if any(getattr(stored, field) != value for field, value in wanted.items()):
        raise InputError(_("This id belongs to another decision."))
    for pair_ids in in_turns(sorted(places)):
        with transaction.atomic():
            if not Batch.objects.select_for_update().filter(pk=stored.pk, undone=False).values_list("pk"):
                break
            _apply_to(revisions.locked(pair_ids), places, stored)
    return Batch.objects.filter(pk=stored.pk).first() or stored


def check(corpus_id: int, places: Places) -> None:
    """A pair that has been removed since the occurrences were listed is passed over."""
    for pair_ids in chunks(places, 500):
        for pair in Pair.stored.filter(pk__in=pair_ids).only("zh", "en", "corpus_id"):
            if pair.corpus_id != corpus_id:
                raise InputError(_("Pair %(id)d is not in this corpus.") % {"id": pair.pk})
            for group in (core.in_order(_spans(pair, occurrence, "")) for occurrence in places[pair.pk]):
                is_text = all(span.text.strip() and len(span.text) == span.end - span.start for span in group)
                if not is_text or any(first.overlaps(second) for first, second in pairwise(group)):
                    cause = _("A place in pair %(id)d is empty, lies outside the text or overlaps another.")
                    raise InputError(cause % {"id": pair.pk})


def _apply_to(pairs: list[Pair], places: Places, batch: Batch) -> None:
    categories = taxonomy.load()
    category = categories.current.get(batch.category, "")
    pairs = _open_to(batch, pairs)
    suggested = suggestions.open_for(pairs, categories)
    from_model = Suggestion.objects.filter(pair__in=pairs, suggester=ranking.MODEL)
    versions = dict(from_model.values_list("pair_id", "version"))
    tallies = Tallies(batch.corpus_id, batch)
    edits = []
    for pair in pairs:
        before = annotation_of(pair.revision, categories)
        if groups := _undecided([_spans(pair, occurrence, category) for occurrence in places[pair.pk]], before):
            annotation = _with(before, groups, batch.action)
            edits.append((pair, revisions.checked(pair, annotation, categories)))
            touched = {span.place for group in groups for span in group}
            met = [s for group in core.groups_of(suggested[pair.pk]) if touched & _places(group) for s in group]
            tallies.add(met, annotation.spans, versions.get(pair.pk, ""), pair.pk)
    if edits:
        revisions.agree(edits, revisions.Change(batch.author, Revision.Kind.BULK, batch.id))
        tallies.save()
        Batch.objects.filter(pk=batch.pk).update(pairs=F("pairs") + len(edits))


def _open_to(batch: Batch, pairs: list[Pair]) -> list[Pair]:
    waiting = Pair.objects.filter(pk__in=[pair.pk for pair in pairs]).exclude(state=core.State.REVIEWED)
    done = Revision.objects.filter(change_set=batch.id, pair__in=pairs).values("pair")
    wanted = set(waiting.exclude(blind.awaiting()).exclude(pk__in=done).values_list("pk", flat=True))
    return [pair for pair in pairs if pair.pk in wanted]


def _undecided(groups: Sequence[Group], annotation: Annotation) -> list[Group]:
    taken, free = Cover(annotation.spans), []
    for group in groups:
        if not any(span.place in annotation.rejected or taken.touches(span) for span in group):
            free.append(group)
            taken.add(group)
    return free


def _with(annotation: Annotation, groups: Sequence[Group], action: str) -> Annotation:
    spans, rejected = annotation.spans, annotation.rejected
    if action == Batch.Action.REJECT:
        rejected = rejected.union(*map(_places, groups))
    else:
        spans = core.from_groups([*core.groups_of(spans), *groups])
    return Annotation(spans, core.State.PARTLY_REVIEWED, rejected)


def undo(user: User, batch: Batch) -> Batch:
    """Take the batch out of each pair that nobody has edited since. Other batches stay. It is safe to repeat."""
    access.require(user, batch.corpus_id, Role.REVIEWER if batch.author_id == user.pk else Role.CURATOR)
    change = revisions.Change(user, Revision.Kind.UNDO, uuid.uuid5(batch.id, "undo"))
    row = Batch.objects.filter(pk=batch.pk)
    with transaction.atomic():
        row.filter(undone=False).update(undone=True, left=F("pairs"))  # first, so that it writes no further pair
        Tally.objects.filter(batch=batch, pair=None).delete()
    made = Revision.objects.filter(change_set=batch.id, kind=Revision.Kind.BULK)
    standing = made.exclude(pair__in=Revision.objects.filter(change_set=change.id).values("pair"))
    for pair_ids in in_turns(list(standing.values_list("pair_id", flat=True))):
        with transaction.atomic():
            pairs = {pair.pk: pair for pair in revisions.locked(pair_ids) if not pair.superseded}
            categories, last_edit = taxonomy.load(), _last_edits(list(pairs))
            edits = [
                (pairs[revision.pair_id], _without(revision, pairs[revision.pair_id], categories))
                for revision in standing.filter(pair__in=pairs).select_related("base")
                if last_edit.get(revision.pair_id, 0) < revision.pk
            ]
            if edits:
                revisions.agree(edits, change)
                Tally.objects.filter(batch=batch, pair__in=[pair for pair, _annotation in edits]).delete()
    row.update(left=standing.count())
    return row.first() or batch


def _last_edits(pair_ids: list[int]) -> dict[int, int]:
    history = Revision.objects.filter(pair__in=pair_ids, standing=Revision.Standing.AGREED).order_by("pk")
    return dict(history.exclude(kind__in=[Revision.Kind.BULK, Revision.Kind.UNDO]).values_list("pair_id", "pk"))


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
