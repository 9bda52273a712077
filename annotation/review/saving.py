"""What happens when a person saves or flags a pair."""

import uuid
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from annotation.models import Effort, Flag, Opinion
from annotation.review import blind, claims
from annotation.review.tallies import Tallies
from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from termbank import suggestions, taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.corpus import revisions
from termbank.models import Pair, Revision, Role, User
from termbank.people import access

LONGEST_VISIT = 300.0  # seconds; a pair that was open for longer was left alone, and says nothing about pace


@dataclass(frozen=True)
class Submission:
    id: uuid.UUID
    annotation: Annotation
    base: int | None
    follows: uuid.UUID | None = None  # the author's own earlier save, whose answer they may not have seen
    shown: tuple[core.Span, ...] | None = None  # the suggestions on their screen; None for those open now
    model_version: str = ""
    settles: bool = False
    seconds: float | None = None


def submit(user: User, pair_id: int, submission: Submission) -> Revision:
    """Save as the agreed annotation, or as an opinion if the pair is labelled twice. May raise `Conflict`."""
    return revisions.once(pair_id, submission.id, user, lambda pair: _save(user, pair, submission))


def _save(user: User, pair: Pair, submission: Submission) -> Revision:
    mode, categories = blind.mode_of(pair), taxonomy.load()
    if submission.settles:
        access.require(user, pair.corpus_id, Role.CURATOR)
    elif mode.blind and submission.annotation.state is not core.State.REVIEWED:
        raise InputError(_("A pair under blind review is saved whole, as reviewed."))
    shown = submission.shown
    if shown is None:
        shown = () if mode.blind else suggestions.open_for([pair], categories)[pair.pk]
    annotation = _with_rejections(submission.annotation, annotation_of(pair.revision, categories), shown)
    base = _base(user, pair, submission)
    is_opinion = mode.double and not submission.settles and not pair.superseded
    was_blind = bool(pair.revision and pair.revision.blind)
    change = revisions.Change(
        user,
        Revision.Kind.SETTLEMENT if submission.settles else Revision.Kind.REVIEW,
        submission.id,
        blind=(mode.blind or was_blind) and not shown,
    )
    first_time = pair.state != core.State.REVIEWED
    checked = revisions.checked(pair, annotation, categories)
    revision = revisions.add(pair, checked, base=base, change=change, opinion=is_opinion)
    if revision.standing == Revision.Standing.CONFLICT:
        return revision

    finished = annotation.state is core.State.REVIEWED
    if is_opinion:
        first_time = not Opinion.objects.filter(pair=pair, author=user).exists()
        blind.add_opinion(pair, user, revision)
    if finished:
        claims.release(user.pk, [pair.pk])
    if finished and first_time:
        timed = submission.seconds is not None and submission.seconds <= LONGEST_VISIT
        Effort.objects.create(corpus_id=pair.corpus_id, user=user, seconds=submission.seconds if timed else None)
    tallies = Tallies(pair.corpus_id)
    tallies.add(shown if finished else _decided(shown, annotation), annotation.spans, submission.model_version)
    tallies.save()
    return revision


def _base(user: User, pair: Pair, submission: Submission) -> int | None:
    """A save that follows the author's own is not stale."""
    agreed, follows = pair.revision, submission.follows
    if agreed and follows:
        own = agreed.change_set == follows and agreed.author_id == user.pk
        if own or agreed.change_set == blind.settlement_id(follows):
            return agreed.pk
    return submission.base


def _with_rejections(new: Annotation, old: Annotation, shown: tuple[core.Span, ...]) -> Annotation:
    """Whatever a person removed or passed over stays rejected, even if the pair is reopened one day."""
    if new.state is core.State.UNREVIEWED:
        return new
    passed_over = old.spans + (shown if new.state is core.State.REVIEWED else ())
    return replace(new, rejected=new.rejected | old.rejected | {span.place for span in passed_over})


def _decided(shown: tuple[core.Span, ...], annotation: Annotation) -> list[core.Span]:
    return [
        span
        for group in core.groups_of(shown)
        if any(span.place in annotation.rejected or any(map(span.overlaps, annotation.spans)) for span in group)
        for span in group
    ]


def flag(user: User, pair: Pair, flag_id: uuid.UUID, comment: str) -> Flag:
    made, _created = Flag.objects.get_or_create(id=flag_id, defaults={"pair": pair, "author": user, "comment": comment})
    if (made.pair_id, made.author_id) != (pair.pk, user.pk):
        raise InputError(_("This flag id has been used already."))
    return made


def resolve(user: User, raised: Flag) -> None:
    """Its author or a curator may."""
    access.require(user, raised.pair.corpus_id, Role.REVIEWER if raised.author_id == user.pk else Role.CURATOR)
    Flag.objects.filter(pk=raised.pk).update(resolved=True)
