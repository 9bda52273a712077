"""Glossaries in and out."""

import uuid

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from mcgnn.core.errors import InputError, UserError
from termbank import taxonomy
from termbank.concepts import exporting, importing
from termbank.files import uploads
from termbank.models import Concept, Upload
from termbank.people import access


def choose_file(request: HttpRequest) -> HttpResponse:
    user, error = access.user_of(request), ""
    access.require_editor(user)
    if request.method == "POST":
        try:
            upload = uploads.receive([(file.name or "", file) for file in request.FILES.getlist("file")[:1]], user)
            return redirect("terms-preview", upload.pk)
        except UserError as refusal:
            error = str(refusal)
    return render(request, "concepts/import.html", {"error": error}, status=400 if error else 200)


def preview(request: HttpRequest, upload_id: uuid.UUID) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    upload = get_object_or_404(Upload, pk=upload_id, user=user)
    if "start" in request.POST:
        return redirect("job", importing.start(upload).pk)
    if "discard" in request.POST:
        uploads.remove(upload)
        return redirect("terms-import")
    try:
        with uploads.opened(upload, 0) as file:
            report = importing.preview(file)
    except InputError as error:
        return render(request, "concepts/import.html", {"error": str(error)}, status=400)
    return render(request, "concepts/preview.html", {"upload": upload, "report": report, "lines": report.lines()})


def export(request: HttpRequest) -> HttpResponseBase:
    user, error, wanted = access.user_of(request), "", request.GET
    if "format" in wanted:
        selection = exporting.Selection(
            every_state=wanted.get("which") == "all",
            contexts="contexts" in wanted,
            category=wanted.get("category", ""),
            starter=wanted.get("which") == "starter",
        )
        try:
            response, (_count, *remarks) = exporting.download(wanted.get("format", ""), selection, user)
        except UserError as refusal:
            error = str(refusal)
        else:
            for remark in remarks:
                messages.warning(request, remark)
            return response
    context = {
        "error": error,
        "formats": exporting.FORMATS,
        "categories": taxonomy.load().active,
        "approved": Concept.objects.filter(state=Concept.State.APPROVED).count(),
        "total": Concept.objects.count(),
    }
    return render(request, "concepts/export.html", context, status=400 if error else 200)
