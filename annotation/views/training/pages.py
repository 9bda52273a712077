"""The models page: versions with their verdicts, the schedule, and what an administrator can do with them."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotation.models import ModelVersion, Schedule
from annotation.suggesters import model_files, preannotation
from annotation.training import gate, news, retraining, versions
from annotation.views.training import charts
from mcgnn.core.errors import UserError
from termbank.jobs import queue
from termbank.jobs.kinds import GPU_QUEUE
from termbank.models import Category, User
from termbank.people import access, audit


class ScheduleForm(forms.ModelForm[Schedule]):
    weekday = forms.TypedChoiceField(label=gettext_lazy("Day, if weekly"), choices=WEEKDAYS.items(), coerce=int)

    class Meta:
        model = Schedule
        fields = ["frequency", "weekday", "at", "minimum"]
        widgets = {"at": forms.TimeInput({"type": "time"}, "%H:%M")}


@dataclass(frozen=True)
class Card:
    version: ModelVersion
    reason: str
    evaluation: gate.Evaluation
    intervals: list[charts.Line]
    curve: charts.Curve | None


def page(request: HttpRequest) -> HttpResponse:
    user = _administrator(request)
    form = ScheduleForm(request.POST or None, instance=retraining.schedule())
    if form.is_valid():
        retraining.set_schedule(form.instance, user)
        messages.success(request, _("The schedule is saved."))
        return redirect("models")
    shown = Paginator(ModelVersion.objects.order_by("-pk"), 8).get_page(request.GET.get("page"))
    names = {category.code: category.name for category in Category.objects.all()}
    cards = [_card(version, names) for version in shown]
    context: dict[str, Any] = {
        "page": shown,
        "cards": cards,
        "scored": any(card.intervals for card in cards),
        "live": preannotation.live_model(),
        **_jobs(),
        "news": news.count(),
        "form": form,
    }
    return render(request, "training/page.html", context)


def jobs(request: HttpRequest) -> HttpResponse:
    """Polled during training. When that ends, the page draws its models afresh and leaves its forms alone."""
    _administrator(request)
    context = _jobs()
    response = render(request, "training/jobs.html", {**context, "unserved": not queue.is_served(GPU_QUEUE)})
    if not context["training"]:
        response["HX-Trigger"] = "trained"
    return response


@require_POST
def retrain(request: HttpRequest) -> HttpResponse:
    retraining.request(_administrator(request))
    return redirect("models")


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    user = _administrator(request)
    if "archive" not in request.FILES:
        raise UserError(_("Choose a zipped model first."))
    retraining.upload(request.FILES.getlist("archive")[0], user)
    return redirect("models")


@require_POST
def activate(request: HttpRequest, version_id: int) -> HttpResponse:
    user = _administrator(request)
    version = versions.activate(get_object_or_404(ModelVersion, pk=version_id).pk, user)
    messages.success(request, _("%(model)s is live. Unreviewed pairs are being refreshed.") % {"model": version})
    return redirect("models")


@require_POST
def prune(request: HttpRequest, version_id: int) -> HttpResponse:
    user = _administrator(request)
    versions.prune(get_object_or_404(ModelVersion, pk=version_id).pk, user)
    return redirect("models")


def download(request: HttpRequest, version_id: int) -> StreamingHttpResponse:
    user = _administrator(request)
    version = get_object_or_404(ModelVersion, pk=version_id)
    if not version.files:
        raise Http404
    audit.record(user, "model.download", version)
    headers = {"Content-Disposition": f'attachment; filename="termbank-model-{version.pk}.zip"'}
    return StreamingHttpResponse(model_files.zipped(version), content_type="application/zip", headers=headers)


def _administrator(request: HttpRequest) -> User:
    """A model is made from every corpus, and its files quote them."""
    user = access.user_of(request)
    access.require_administrator(user)
    return user


def _jobs() -> dict[str, Any]:
    shown = retraining.jobs_to_show()
    return {"jobs": shown, "training": any(job.is_active for job in shown)}


def _card(version: ModelVersion, names: dict[str, str]) -> Card:
    evaluation = gate.Evaluation.stored(version.evaluation)
    intervals = charts.intervals(evaluation, names)
    return Card(version, gate.reason(version), evaluation, intervals, charts.curve(version.training))
