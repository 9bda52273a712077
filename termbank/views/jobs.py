"""Jobs and workers."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from termbank.files import downloads
from termbank.jobs import queue, visibility
from termbank.models import Job
from termbank.people import access


def job_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(visibility.visible_to(access.user_of(request)), 30).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"page": page, "workers": queue.live_workers()})


def job_detail(request: HttpRequest, job_id: int) -> HttpResponse:
    return render(request, "jobs/detail.html", {"job": _job(request, job_id)})


def job_card(request: HttpRequest, job_id: int) -> HttpResponse:
    """Polled while the job is active. When it ends the page reloads, to show what it changed."""
    job = _job(request, job_id)
    response = render(request, "jobs/card.html", {"job": job, "unserved": not queue.is_served(job.queue)})
    if not job.is_active:
        response["HX-Refresh"] = "true"
    return response


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    queue.cancel(_job(request, job_id))
    return redirect("job", job_id)


@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    try:
        queue.retry(_job(request, job_id))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("job", job_id)


def file(request: HttpRequest, job_id: int) -> HttpResponseBase:
    try:
        return downloads.of_job(_job(request, job_id), access.user_of(request))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("job", job_id)


def _job(request: HttpRequest, job_id: int) -> Job:
    return get_object_or_404(visibility.visible_to(access.user_of(request)), pk=job_id)
