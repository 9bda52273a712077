"""Each corpus's ranked list of term pairs: reading it, and asking for it to be made."""

import hashlib
from importlib import import_module
from typing import TYPE_CHECKING

from django.db.models import Count, Max, QuerySet

from annotation.models.discovery import RankedTerm, Ranking
from annotation.review import blind
from annotation.suggesters.kinds import RANK
from annotation.suggesters.preannotation import request_ranking as request
from mcgnn.core.pairs import Side
from termbank.concepts import kinds as concept_kinds
from termbank.concepts.browsing import starter_enabled
from termbank.jobs import queue
from termbank.jobs.waiting import wait
from termbank.models import Corpus, Job, Pair, User

if TYPE_CHECKING:
    from mcgnn.discovery.equivalents import Equivalent

__all__ = ["basis", "blind_rule", "catch_up", "equivalents", "live_id", "request", "rows", "wait_for"]


def rows(corpus: Corpus) -> QuerySet[RankedTerm]:
    """Best first. Empty while the list may count pairs that now wait for blind review."""
    return RankedTerm.objects.filter(ranking=_live(corpus).values("pk")[:1])


def live_id(corpus: Corpus) -> int | None:
    """Changes whenever the list is made again."""
    return _live(corpus).values_list("pk", flat=True).first()


def catch_up(corpus: Corpus, user: User | None = None) -> Job | None:
    """The job that makes the list, if that is missing or lags. One that failed or was cancelled stays so."""
    jobs = Job.objects.filter(kind=RANK.name, corpus=corpus)
    if running := queue.active(RANK).filter(corpus=corpus).first():
        return running
    if _is_current(corpus):
        return None
    last = jobs.order_by("pk").last()
    return last if last and last.status != Job.Status.SUCCEEDED else request(corpus, user)


def wait_for(corpus: Corpus) -> Job | None:
    """For a command: bring the list up to date. The last job that this took, if any."""
    done = None
    for job in queue.active(RANK).filter(corpus=corpus):
        done = wait(job)
    return done if _is_current(corpus) else wait(request(corpus))


def equivalents(corpus: Corpus, side: Side, text: str) -> list["Equivalent"]:
    """What a typed term is rendered as in this corpus, likeliest first; failing that, what the termbase says."""
    # Discovery's word lists take 150 MB, which a web process does without until someone types a term.
    found: list[Equivalent] = import_module("annotation.terms.discovering").equivalents_of_one(corpus, side, text)
    return found


def basis(corpus: Corpus) -> str:
    """Changes with the text, the starter switch and each imported glossary.

    A single decision does not change it, or the rows would move under the editor's hands.
    """
    pairs = Pair.objects.filter(corpus=corpus).aggregate(Count("pk"), Max("pk"))
    imports = Job.objects.filter(kind=concept_kinds.IMPORT.name, status=Job.Status.SUCCEEDED).aggregate(Max("pk"))
    return hashlib.sha256(repr((pairs, imports, starter_enabled())).encode()).hexdigest()


def blind_rule(corpus: Corpus) -> str:
    policy = blind.policy_of(corpus.pk)
    return f"{policy.scope} {policy.double_share}"


def _live(corpus: Corpus) -> QuerySet[Ranking]:
    return Ranking.objects.filter(corpus=corpus, live=True, blind=blind_rule(corpus))


def _is_current(corpus: Corpus) -> bool:
    return _live(corpus).filter(basis=basis(corpus)).exists()
