"""The card that follows an import to its last list of terms."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models.preparation import Preparation
from annotation.suggesters import preannotation
from annotation.terms import preparing, ranking
from mcgnn.core.errors import UserError
from termbank.corpus.kinds import ALIGN
from termbank.jobs import queue
from termbank.models import Job, User
from termbank.people import access


@dataclass(frozen=True)
class Step:
    title: str
    job: Job | None


def card(request: HttpRequest, preparation_id: int) -> HttpResponse:
    """Polled. At the end the page reloads, but for the Terms page, where someone may be at work."""
    user, on = access.user_of(request), request.GET.get("on", "")
    if (preparation := preparing.visible_to(user).filter(pk=preparation_id).first()) is None:
        return HttpResponseNotFound(headers={"HX-Refresh": "true"})
    response = render(request, "preparation/card.html", described(preparation, user, on))
    if not preparation.is_active and on != "terms":
        response["HX-Refresh"] = "true"
    return response


@require_POST
def cancel(request: HttpRequest, preparation_id: int) -> HttpResponse:
    preparing.cancel(preparation := _controlled(request, preparation_id), access.user_of(request))
    return _back(request, preparation)


@require_POST
def retry(request: HttpRequest, preparation_id: int) -> HttpResponse:
    preparation = _controlled(request, preparation_id)
    try:
        preparing.retry(preparation, access.user_of(request))
    except UserError as error:
        messages.error(request, str(error))
    return _back(request, preparation)


@require_POST
def close(request: HttpRequest, preparation_id: int) -> HttpResponse:
    preparing.close(preparation := _controlled(request, preparation_id))
    return _back(request, preparation)


def described(preparation: Preparation, user: User, on: str) -> dict[str, Any]:
    """`on` names the route of the page that shows the card."""
    steps = _steps(preparation)
    begun = [step for step in steps if step.job and step.job.status == preparation.status]
    current = begun[0] if begun and not preparation.finished else None
    return {
        "preparation": preparation,
        "on": on,
        "steps": steps,
        "current": current,
        "unserved": current and current.job and not queue.is_served(current.job.queue),
        "list": preparation.corpus and ranking.live_id(preparation.corpus),
        "controls": preparing.controls(user, preparation),
        "may_retry": not preparation.is_active and preparing.may_retry(user, preparation),
    }


def _steps(own: Preparation) -> list[Step]:
    importing = Step(_("Align the sentences") if own.importing.kind == ALIGN.name else _("Import"), own.importing)
    if not (own.reading or (preparing.will_improve(own) and not own.finished)):
        return [importing, Step(_("List the terms"), own.listing)]
    trains = own.training or (preparing.will_train(own) and not own.reading)
    by_model = trains or preannotation.live_model()
    return [
        importing,
        Step(_("List the first terms"), own.listing),
        *([Step(_("Train the first model"), own.training)] if trains else []),
        Step(_("Let the model read the text") if by_model else _("Match the words"), own.reading),
        Step(_("Improve the list"), own.relisting),
    ]


def _controlled(request: HttpRequest, preparation_id: int) -> Preparation:
    user = access.user_of(request)
    preparation = get_object_or_404(preparing.visible_to(user), pk=preparation_id)
    if not preparing.controls(user, preparation):
        raise PermissionDenied(_("Only curators and administrators can do this."))
    return preparation


def _back(request: HttpRequest, preparation: Preparation) -> HttpResponse:
    if (on := request.POST.get("on")) in ("corpus", "terms") and preparation.corpus_id:
        return redirect(on, preparation.corpus_id)
    return redirect("job", preparation.importing_id)
