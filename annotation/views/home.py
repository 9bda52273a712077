"""The home page and each corpus's overview."""

from dataclasses import astuple

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models.preparation import Preparation
from annotation.repair import repairing
from annotation.suggesters import preannotation
from annotation.terms import preparing, rows
from annotation.training.kinds import RETRAIN
from termbank.corpus import corpora, demo
from termbank.deliverables import steps
from termbank.jobs import queue, visibility
from termbank.models import Document, Job, Role, User
from termbank.people import access, accounts


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if accounts.needs_setup():
        return render(request, "people/welcome.html")
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    user = access.user_of(request)
    mine = list(access.corpora_of(user))
    tallies, accepted = corpora.progress(mine), steps.accepted_in(mine)
    context = {
        "corpora": [(corpus, tallies[corpus.pk], accepted.get(corpus.pk, 0)) for corpus in mine],
        **_cards(preparing.under_way(user), visibility.visible_to(user)),
        **_first_model(user),
    }
    return render(request, "home/home.html", context)


def corpus_page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id)
    tallies = corpora.progress([corpus], by="document")
    page = Paginator(Document.objects.filter(corpus=corpus), 50).get_page(request.GET.get("page"))
    tally = corpora.Tally(*map(sum, zip(*map(astuple, tallies.values()), strict=True)))
    standing = steps.standing(corpus_id)
    context = {
        "corpus": corpus,
        "tally": tally,
        "pairs": tally.total + tally.aside,
        "doubtful_pairs": repairing.doubtful(corpus_id).count(),
        "terms": rows.counts(corpus),
        "standing": standing,
        "next": standing.next_step if tally.total + tally.aside else "import",
        "page": page,
        "documents": [(document, tallies[document.pk]) for document in page],
        **_cards(preparing.shown_in(corpus, user), visibility.visible_to(user).filter(corpus=corpus)),
        **_first_model(user),
    }
    return render(request, "home/corpus.html", context)


@require_POST
def start_demo(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    access.require_administrator(user)
    job = demo.create(user)
    return redirect(job.result["url"]) if job.result else redirect("job", job.pk)


@require_POST
def preannotate(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    return redirect("job", preannotation.request(access.get_corpus(user, corpus_id, Role.CURATOR), user).pk)


def _cards(preparations: list[Preparation], jobs: QuerySet[Job]) -> dict[str, object]:
    shown = preparations[:5]
    return {
        "preparations": shown,
        "jobs": jobs.filter(status__in=Job.ACTIVE).exclude(pk__in=preparing.jobs_of(shown))[:5],
    }


def _first_model(user: User) -> dict[str, object]:
    """The offer to train, for as long as there is no model and none is on its way."""
    if not user.is_superuser or preannotation.live_model() or queue.active(RETRAIN).exists():
        return {}
    if any(map(preparing.will_train, preparing.under_way(user))):
        return {}
    return {"offer_training": True}
