"""Repairing an alignment or a typo. Text never changes: a repair supersedes pairs, and can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Flag
from annotation.repair import carrying, succession
from annotation.repair.carrying import Draft
from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.validation import check_storable
from mcgnn.text import sentences
from termbank import signals, suggestions
from termbank.concepts import proposing
from termbank.corpus import revisions
from termbank.corpus.importing.store import MAX_SIDE
from termbank.models import Corpus, Pair, Repair, Revision, Role, User
from termbank.people import access

DOUBTFUL = 0.5


class Stale(UserError):
    def __init__(self) -> None:
        super().__init__(_("Someone changed these pairs after the page was loaded. Nothing was saved; look again."))


@dataclass(frozen=True)
class Result:
    pairs: list[Pair]
    lost_spans: int = 0
    lost_links: int = 0


def doubtful(corpus_id: int) -> QuerySet[Pair]:
    """The most doubtful first."""
    pairs = Pair.objects.filter(corpus_id=corpus_id, alignment_score__lt=DOUBTFUL)
    return pairs.order_by("alignment_score", "position")


def following(pair: Pair) -> QuerySet[Pair]:
    return Pair.objects.filter(corpus_id=pair.corpus_id, position__gt=pair.position).order_by("position")


def preceding(pair: Pair) -> QuerySet[Pair]:
    return Pair.objects.filter(corpus_id=pair.corpus_id, position__lt=pair.position).order_by("-position")


def confirm(user: User, pair: Pair) -> None:
    """The alignment is right as it is."""
    access.require(user, pair.corpus_id, Role.REVIEWER)
    if not Pair.objects.filter(pk=pair.pk).update(alignment_score=None):
        raise Stale


def merge(user: User, first: Pair, second: Pair) -> Result:
    def draft(side: Side) -> carrying.Text:
        return carrying.joined(side, _part(0, first, side), _part(1, second, side))

    return _replace(user, "merge", [first, second], [_sides(draft)])


def split(user: User, pair: Pair, cuts: dict[Side, int]) -> Result:
    """`cuts` are offsets. One at the start or end of a side leaves that side whole."""
    if not all(0 <= cuts[side] <= len(_text(pair, side)) for side in SIDES):
        raise InputError(_("The cut lies outside the text."))
    drafts = [
        _sides(lambda side: carrying.joined(side, _part(0, pair, side, end=cuts[side]))),
        _sides(lambda side: carrying.joined(side, _part(0, pair, side, start=cuts[side]))),
    ]
    if any(map(_is_empty, drafts)):
        raise InputError(_("Choose cuts that leave some text in both new pairs."))
    return _replace(user, "split", [pair], drafts)


def shift(user: User, first: Pair, second: Pair, side: Side, *, down: bool) -> Result:
    """Move one sentence between neighbours: the last of `first` down, or the first of `second` up."""
    text = _text(first if down else second, side)
    if not text.strip():
        raise InputError(_("This side is empty, so it has no sentence to move."))
    drafts = [
        _sides(lambda each: carrying.joined(each, _part(0, first, each))),
        _sides(lambda each: carrying.joined(each, _part(1, second, each))),
    ]
    if down:
        cut = [0, *sentences.boundaries(text, side)][-1]
        drafts[0][side] = carrying.joined(side, _part(0, first, side, end=cut))
        drafts[1][side] = carrying.joined(side, _part(0, first, side, start=cut), _part(1, second, side))
    else:
        cut = [*sentences.boundaries(text, side), len(text)][0]
        drafts[0][side] = carrying.joined(side, _part(0, first, side), _part(1, second, side, end=cut))
        drafts[1][side] = carrying.joined(side, _part(1, second, side, start=cut))
    return _replace(user, "shift", [first, second], [draft for draft in drafts if not _is_empty(draft)])


def correct(user: User, pair: Pair, texts: dict[Side, str]) -> Result:
    for side in SIDES:
        check_storable(side, texts[side])
        _check_length(texts[side])
    draft = _sides(lambda side: carrying.corrected(_text(pair, side), texts[side]))
    if _is_empty(draft):
        raise InputError(_("Both sides are empty. To remove the pair, leave it out."))
    if all(texts[side] == _text(pair, side) for side in SIDES):
        return Result([pair])
    return _replace(user, "correct", [pair], [draft])


def leave_out(user: User, pair: Pair) -> Result:
    """For what is no part of the text, such as a page header."""
    return _replace(user, "leave out", [pair], [])


def last_repair(user: User, corpus_id: int) -> Repair | None:
    return Repair.objects.filter(user=user, corpus_id=corpus_id, undone=False).order_by("pk").last()


def undo(user: User, repair: Repair) -> Result:
    """Bring back the pairs that it superseded, unless there has been work on their successors since."""
    access.require(user, repair.corpus_id, Role.REVIEWER)
    with transaction.atomic():
        _lock(repair.corpus_id)
        pairs = revisions.locked([*repair.before, *repair.after])
        before = sorted((pair for pair in pairs if pair.pk in repair.before), key=lambda pair: pair.position)
        after = [pair for pair in pairs if pair.pk in repair.after]
        work = Revision.objects.filter(~Q(kind=Revision.Kind.REPAIR), pair__in=after)
        keys = Pair.stored.filter(corpus_id=repair.corpus_id, superseded=False, key__in=[pair.key for pair in before])
        if any(pair.superseded for pair in after) or work.exists() or keys.exclude(pk__in=repair.after).exists():
            raise UserError(_("This repair cannot be undone, since its pairs have been worked on. Repair them again."))
        if not Repair.objects.filter(pk=repair.pk, undone=False).update(undone=True):
            raise Stale
        Pair.stored.filter(pk__in=repair.after).update(superseded=True)
        Pair.stored.filter(pk__in=repair.before).update(superseded=False)
        for pair in after:
            Flag.objects.filter(pair=pair).update(pair=pair.predecessors.earliest("position"))
        Pair.predecessors.through.objects.filter(from_pair__in=after).delete()
        suggestions.reindex(before)
    _announce(before, links_gone=False, corpus=repair.corpus)
    return Result(before)


def _replace(user: User, action: str, seen: Sequence[Pair], drafts: Sequence[Draft]) -> Result:
    """Labels saved since the page was loaded are no conflict: they are read here, and carried over."""
    corpus_id = seen[0].corpus_id
    access.require(user, corpus_id, Role.REVIEWER)
    for draft in drafts:
        for side in SIDES:
            _check_length(draft[side].text)
    change = revisions.new_change(user, Revision.Kind.REPAIR)
    with transaction.atomic():
        _lock(corpus_id)
        current = {pair.pk: pair for pair in revisions.locked([pair.pk for pair in seen]) if not pair.superseded}
        old = [current[pair.pk] for pair in seen if pair.pk in current]
        if len(old) < len(seen) or old[1:] != list(following(old[0])[: len(old) - 1]):
            raise Stale
        if not drafts and old[0].revisions.exists():
            access.require(user, corpus_id, Role.CURATOR)
        new, carried = succession.succeed(old, drafts, change)
        ids = {"before": [pair.pk for pair in old], "after": [pair.pk for pair in new]}
        Repair.objects.create(corpus_id=corpus_id, user=user, action=action, **ids)
    _announce(new, links_gone=bool(carried.lost_links or carried.lost_spans), corpus=old[0].corpus)
    return Result(new, carried.lost_spans, carried.lost_links)


def _lock(corpus_id: int) -> None:
    """One repair at a time in a corpus, as each relies on which pairs are neighbours."""
    Corpus.stored.select_for_update(no_key=True).get(pk=corpus_id)


def _announce(pairs: Sequence[Pair], *, links_gone: bool, corpus: Corpus) -> None:
    if pairs:
        added = Pair.objects.filter(pk__in=[pair.pk for pair in pairs])
        proposing.follow_pairs(added)
        signals.pairs_added.send(Pair, corpus=corpus, pairs=added)
    if links_gone:
        proposing.withdraw_unfounded()
    signals.corpus_changed.send(Corpus, corpus=corpus)


def _check_length(text: str) -> None:
    if len(text) > MAX_SIDE:
        raise InputError(_("a side has more than %(limit)d characters") % {"limit": MAX_SIDE})


def _text(pair: Pair, side: Side) -> str:
    return pair.zh if side == "zh" else pair.en


def _part(number: int, pair: Pair, side: Side, start: int = 0, end: int | None = None) -> tuple[int, str, int, int]:
    text = _text(pair, side)
    return number, text, start, len(text) if end is None else end


def _sides(make: Callable[[Side], carrying.Text]) -> Draft:
    return {side: make(side) for side in SIDES}


def _is_empty(draft: Draft) -> bool:
    return not any(side.text.strip() for side in draft.values())
