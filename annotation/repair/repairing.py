"""Repairing an alignment or a typo. Text never changes: a repair supersedes pairs, and can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.repair import carrying, succession
from annotation.repair.carrying import Draft
from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.validation import check_storable
from mcgnn.text.languages import LANGUAGES
from termbank.corpus import lineage, revisions
from termbank.corpus.importing import supplies
from termbank.corpus.importing.matching import MAX_SIDE
from termbank.corpus.kinds import AFTER_REPAIR
from termbank.db.bulk import chunks
from termbank.jobs import follow_ups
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
    pairs = Pair.objects.filter(corpus_id=corpus_id, alignment_score__lt=DOUBTFUL, aside=False)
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
        cut = [0, *LANGUAGES[side].sentence_starts(text)][-1]
        drafts[0][side] = carrying.joined(side, _part(0, first, side, end=cut))
        drafts[1][side] = carrying.joined(side, _part(0, first, side, start=cut), _part(1, second, side))
    else:
        cut = [*LANGUAGES[side].sentence_starts(text), len(text)][0]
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


def set_aside(user: User, pair: Pair, *, aside: bool) -> Result:
    """Correct the import's guess at what is prose. It is a repair, so that suggestions follow and undo works."""
    if pair.aside == aside:
        return Result([pair])
    draft = _sides(lambda side: carrying.corrected(_text(pair, side), _text(pair, side)))
    return _replace(user, "set aside" if aside else "prose", [pair], [draft], aside=aside)


def leave_out(user: User, pair: Pair) -> Result:
    """For what is no part of the text, such as a page header."""
    return _replace(user, lineage.LEAVE_OUT, [pair], [])


def left_out(corpus_id: int) -> list[Repair]:
    """The latest first, without those whose pair an import has added again."""
    repairs = list(lineage.omissions(corpus_id).select_related("user").order_by("-pk"))
    again = Pair.objects.filter(corpus=corpus_id, key=OuterRef("key"), digest=OuterRef("digest"))
    missing: set[int] = set()
    for some in chunks(repair.before[0] for repair in repairs):
        missing.update(Pair.stored.filter(~Exists(again), pk__in=some).values_list("pk", flat=True))
    return [repair for repair in repairs if repair.before[0] in missing]


def restore(user: User, corpus_id: int, repair_id: int) -> Result:
    """Bring back a left-out pair, whoever left it out and whatever was repaired since."""
    if not (repair := next((each for each in left_out(corpus_id) if each.pk == repair_id), None)):
        raise Stale
    return undo(user, repair)


def last_repair(user: User, corpus_id: int) -> Repair | None:
    return Repair.objects.filter(user=user, corpus_id=corpus_id, undone=False).order_by("pk").last()


def undo(user: User, repair: Repair) -> Result:
    """Bring back the pairs that it superseded, unless there has been work on their successors since."""
    access.require(user, repair.corpus_id, Role.REVIEWER)
    with follow_ups.afterwards() as owe, transaction.atomic():
        _lock(repair.corpus_id)
        pairs = revisions.locked([*repair.before, *repair.after])
        before = sorted((pair for pair in pairs if pair.pk in repair.before), key=lambda pair: pair.position)
        after = [pair for pair in pairs if pair.pk in repair.after]
        work = Revision.objects.filter(pair__in=after).exclude(kind=Revision.Kind.REPAIR)
        if any(pair.superseded for pair in after) or work.exists():
            raise UserError(_("This repair cannot be undone, since its pairs have been worked on. Repair them again."))
        is_whole = len(pairs) == len(repair.before) + len(repair.after)  # not if their import is being undone
        if not (is_whole and Repair.objects.filter(pk=repair.pk, undone=False).update(undone=True)):
            raise Stale
        succession.revert(before, after)
        supplies.settle(before, user, owe)
        owe(AFTER_REPAIR, corpus_id=repair.corpus_id, added=repair.before, links_gone=bool(after))
    return Result(before)


def _replace(
    user: User, action: str, seen: Sequence[Pair], drafts: Sequence[Draft], aside: bool | None = None
) -> Result:
    """Labels saved since the page was loaded are no conflict: they are read here, and carried over."""
    corpus_id = seen[0].corpus_id
    access.require(user, corpus_id, Role.REVIEWER)
    for draft in drafts:
        for side in SIDES:
            _check_length(draft[side].text)
    change = revisions.new_change(user, Revision.Kind.REPAIR)
    with follow_ups.afterwards() as owe, transaction.atomic():
        _lock(corpus_id)
        current = {pair.pk: pair for pair in revisions.locked([pair.pk for pair in seen]) if not pair.superseded}
        old = [current[pair.pk] for pair in seen if pair.pk in current]
        if len(old) < len(seen) or old[1:] != list(following(old[0])[: len(old) - 1]):
            raise Stale
        if not drafts and old[0].revisions.exists():
            access.require(user, corpus_id, Role.CURATOR)
        new, carried = succession.succeed(old, drafts, change)
        if aside is not None:
            succession.mark(new[0], old[0], aside=aside)
        ids = {"before": [pair.pk for pair in old], "after": [pair.pk for pair in new]}
        Repair.objects.create(corpus_id=corpus_id, user=user, action=action, **ids)
        links_gone = bool(carried.lost_links or carried.lost_spans or carried.reworded)
        owe(AFTER_REPAIR, corpus_id=corpus_id, added=ids["after"], links_gone=links_gone)
    return Result(new, carried.lost_spans, carried.lost_links)


def _lock(corpus_id: int) -> None:
    """One repair at a time in a corpus, as each relies on which pairs are neighbours."""
    if not Corpus.objects.select_for_update(no_key=True).filter(pk=corpus_id):
        raise Stale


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
