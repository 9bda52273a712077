"""What happens when a person saves or flags a pair."""

import uuid
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Flag
from annotation.review import blind, claims, tallies, workbench
from mcgnn.core import pairs as core
from mcgnn.core.errors import InputError
from termbank import taxonomy
from termbank.annotations import Annotation, annotation_of
from termbank.corpus import revisions
from termbank.models import Pair, Revision, Role, User
from termbank.people import access
from termbank.suggestions.storing import Offer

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
    """Save as the agreed annotation, or as an opinion if the pair is labelled twice. May raise `Conflict` or `Gone`."""
    among = access.with_role(blind.pairs_with_mode(), user)
    return revisions.once(pair_id, submission.id, user, lambda pair: _save(user, pair, submission), among)


def _save(user: User, pair: Pair, submission: Submission) -> Revision:
    access.require_on(pair, Role.CURATOR if submission.settles else Role.REVIEWER)
    mode, categories, agreed = blind.mode_of(pair), taxonomy.load(), pair.revision
    finished = submission.annotation.state is core.State.REVIEWED
    is_opinion = not (submission.settles or pair.superseded) and (mode.double or blind.rests_on_opinion_of(user, pair))
    if (mode.blind or is_opinion) and not (finished or submission.settles):
        raise InputError(_("A pair under blind review is saved whole, as reviewed."))
    shown = submission.shown
    if shown is None:
        shown = workbench.offers([pair], categories).get(pair.pk, Offer()).spans
    # A second look is quicker, and says nothing about pace either.
    first_look = finished and pair.state != core.State.REVIEWED and not submission.follows
    timed = first_look and submission.seconds is not None and submission.seconds <= LONGEST_VISIT
    change = revisions.Change(
        user,
        Revision.Kind.SETTLEMENT if submission.settles else Revision.Kind.REVIEW,
        submission.id,
        blind=blind.hides_help(pair) and not shown,
        seconds=submission.seconds if timed else None,
    )
    # A save that follows its author's own is not stale.
    follows_own = agreed and (agreed.change_set, agreed.author_id) == (submission.follows, user.pk)
    base = pair.revision_id if follows_own else submission.base
    annotation = _with_rejections(submission.annotation, annotation_of(agreed, categories), shown)
    annotation = revisions.checked(pair, annotation, categories)
    revision = revisions.add(pair, annotation, base=base, change=change, opinion=is_opinion)
    if revision.standing == Revision.Standing.CONFLICT:
        return revision

    if is_opinion:
        blind.add_opinion(pair, user, revision)
    else:
        tallies.count_save(pair, shown, submission.model_version, annotation, categories, again=agreed is not None)
    if finished:
        claims.finish(user, pair)
    return revision


def _with_rejections(new: Annotation, old: Annotation, shown: tuple[core.Span, ...]) -> Annotation:
    """Whatever a person removed or passed over stays rejected, even if the pair is reopened one day."""
    if new.state is core.State.UNREVIEWED:
        return new
    passed_over = old.spans + (shown if new.state is core.State.REVIEWED else ())
    return replace(new, rejected=new.rejected | old.rejected | {span.place for span in passed_over})


@transaction.atomic
def flag(user: User, pair: Pair, flag_id: uuid.UUID, comment: str) -> Flag:
    revisions.locked_one(pair.pk, access.imported_pairs())  # so that no undo removes it meanwhile
    made, _created = Flag.objects.get_or_create(id=flag_id, defaults={"pair": pair, "author": user, "comment": comment})
    if (made.pair_id, made.author_id) != (pair.pk, user.pk):
        raise InputError(_("This flag id has been used already."))
    return made


def resolve(user: User, raised: Flag) -> None:
    """Its author or a curator may."""
    access.require(user, raised.pair.corpus_id, Role.REVIEWER if raised.author_id == user.pk else Role.CURATOR)
    Flag.objects.filter(pk=raised.pk).update(resolved=True)
