"""What follows an import in the browser by itself: the first list, the first model, and a better list.

No job waits for another. Whenever one ends, and at each tick in case that news was lost, the steps that have become
due are taken up. So the first list is made while the model trains, and a restart goes on from the step that it cut off.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from annotation.models.preparation import Preparation
from annotation.suggesters import preannotation
from annotation.suggesters.kinds import PREANNOTATE, RANK
from annotation.training import fetching, retraining
from annotation.training.kinds import RETRAIN
from mcgnn.core.errors import UserError
from mcgnn.downloads import Need
from termbank.concepts.browsing import starter_enabled
from termbank.jobs import queue
from termbank.jobs.kinds import Kind
from termbank.models import Corpus, Job, Role, User
from termbank.people import access

Way = Preparation.Way


@dataclass(frozen=True)
class Offer:
    """What an import will do, for its one consent. `way` is empty if there is nothing to choose."""

    way: str
    has_model: bool
    downloads: list[Need]  # in any case
    further_downloads: list[Need]  # if the way is taken

    @property
    def megabytes(self) -> int | None:
        sizes = [need.megabytes for need in (*self.downloads, *self.further_downloads)]
        return None if None in sizes else sum(filter(None, sizes))


def offer(user: User, *, aligns: bool, translated: bool) -> Offer:
    has_model = bool(preannotation.live_model())
    way = "" if has_model else Way.TRAIN if _may_train(user) else Way.WORDS if translated else ""
    certain = fetching.lacking(aligner=aligns, parsers=has_model)
    further = fetching.lacking(encoder=bool(way), parsers=way == Way.TRAIN)
    return Offer(way, has_model, certain, [need for need in further if need not in certain])


def begin(job: Job, way: str, **kwargs: Any) -> None:
    agreed = way if way in Way.values else ""
    Preparation.objects.get_or_create(importing=job, defaults={"corpus": job.corpus, "way": agreed})


def visible_to(user: User) -> QuerySet[Preparation]:
    """Whoever has a role in the corpus sees how far it is. Only those who control it see its jobs' messages."""
    every = Preparation.objects.select_related("corpus", *Preparation.STEPS).order_by("-pk")
    if user.is_superuser:
        return every.exclude(corpus__deleted=True)
    return every.filter(Q(importing__user=user, corpus=None) | Q(corpus__in=access.corpora_of(user)))


def under_way(user: User) -> list[Preparation]:
    return [each for each in visible_to(user).filter(finished=False) if each.is_active]


def shown_in(corpus: Corpus, user: User) -> list[Preparation]:
    """Those under way, and then those that have stopped, if the person can do something about that."""
    unfinished = visible_to(user).filter(finished=False, corpus=corpus)
    shown = (each for each in unfinished if each.is_active or controls(user, each))
    return sorted(shown, key=lambda each: not each.is_active)


def jobs_of(preparations: Iterable[Preparation]) -> set[int]:
    """Those that their cards stand for. A training that was left to others gets a card of its own again."""
    return {job.pk for each in preparations for job in each.jobs if each.is_active or not job.is_active}


def page_of(job: Job) -> int:
    """The job on whose page this one is best followed: the import, if it is a step after one."""
    steps = reduce(or_, (Q(**{step: job}) for step in Preparation.STEPS))
    return _going().filter(steps).values_list("importing", flat=True).last() or job.pk


def controls(user: User, preparation: Preparation) -> bool:
    return preparation.corpus_id is None or (access.role_in(user, preparation.corpus_id) or 0) >= Role.CURATOR


def will_train(preparation: Preparation) -> bool:
    wanted = preparation.way == Way.TRAIN and _may_train(preparation.importing.user)
    return wanted and not preannotation.live_model()


def will_improve(preparation: Preparation) -> bool:
    return bool(preparation.way or preannotation.live_model())


@transaction.atomic
def cancel(preparation: Preparation, user: User) -> None:
    """What is done stays. Training is an administrator's to stop, and goes on if another import waits for it."""
    own = _locked(preparation.pk)
    if own is None or own.finished:
        return
    own.cancelled = True
    own.save()
    for job in own.jobs:
        if job != own.training or (user.is_superuser and not _going().filter(training=job).exists()):
            queue.cancel(job)


def may_retry(user: User, preparation: Preparation) -> bool:
    importing = preparation.importing
    is_refused = _has_stopped(importing) and importing.lacks_its_files
    return not is_refused and (user.is_superuser or not will_train(preparation))


@transaction.atomic
def retry(preparation: Preparation, user: User) -> None:
    """Go on from the steps that failed or were cancelled."""
    if will_train(preparation) and not user.is_superuser:
        raise UserError(_("Only an administrator can do this."))
    Preparation.objects.filter(pk=preparation.pk).update(cancelled=False)
    _advance(preparation.pk)
    own = _locked(preparation.pk)
    for job in own.jobs if own else ():
        if _has_stopped(job):
            queue.retry(job)


def close(preparation: Preparation) -> None:
    """Give up one that has stopped."""
    if not preparation.is_active:
        preparation.delete()


def advance(**kwargs: Any) -> None:
    for pk in list(_going().filter(importing__status=Job.Status.SUCCEEDED).values_list("pk", flat=True)):
        _advance(pk)


@transaction.atomic
def _advance(pk: int) -> None:
    own = _locked(pk)
    if own is None or own.cancelled or own.finished or not _has_succeeded(own.importing):
        return
    if corpus := Corpus.objects.filter(pk=own.importing.result["corpus"]).first():
        with translation.override(own.importing.language):
            own.corpus, own.finished = corpus, _take_up(own, corpus)
        own.save()
    else:
        own.delete()


def _take_up(own: Preparation, corpus: Corpus) -> bool:
    """Give each step that is due its job: the one that the step before asked for, or a new one. True if all is done."""
    user = own.importing.user
    own.listing = own.listing or _since(own.importing, RANK, corpus) or preannotation.request_ranking(corpus, user)
    if not own.reading:
        if not will_improve(own):
            return _has_succeeded(own.listing)
        if will_train(own):
            own.training = (
                own.training or queue.active(RETRAIN).filter(cancel_requested=False).first() or retraining.request(user)
            )
        elif own.training and _has_stopped(own.training):  # a model came another way, or the starter was switched off
            own.training = None
        if own.training and not _has_succeeded(own.training):
            return False
        if preannotation.live_model():
            asked = _since(own.importing, PREANNOTATE, corpus)
            own.reading = asked or preannotation.request(corpus, user, only_missing=True)
        else:
            own.reading = preannotation.request(corpus, user, download=True)
    if not _has_succeeded(own.reading):
        return False
    own.relisting = own.relisting or _since(own.reading, RANK, corpus) or preannotation.request_ranking(corpus, user)
    return _has_succeeded(own.relisting)


def _since(earlier: Job, kind: Kind, corpus: Corpus) -> Job | None:
    later = Q(status=Job.Status.QUEUED) | Q(created__gte=earlier.started)
    return Job.objects.filter(later, kind=kind.name, corpus=corpus).order_by("pk").last()


def _may_train(user: User | None) -> bool:
    """A model serves every corpus, so it is an administrator's to ask for. The first learns from the starter."""
    return bool(user and user.is_superuser) and starter_enabled()


def _going() -> QuerySet[Preparation]:
    return Preparation.objects.filter(cancelled=False, finished=False)


def _locked(pk: int) -> Preparation | None:
    return Preparation.objects.select_for_update().filter(pk=pk).first()


def _has_succeeded(job: Job) -> bool:
    return job.status == Job.Status.SUCCEEDED


def _has_stopped(job: Job) -> bool:
    return job.status in (Job.Status.FAILED, Job.Status.CANCELLED)
