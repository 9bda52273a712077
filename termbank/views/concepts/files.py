"""Glossaries in and out."""

import uuid

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.concepts import browsing, export_jobs, exporting, importing, storage
from termbank.concepts.importing import categories, undo
from termbank.files import uploads
from termbank.formats.terms.entries import Choices
from termbank.models import Concept, Job, Upload
from termbank.models.glossary_files import TermImport
from termbank.people import access
from termbank.views.concepts import file_choices
from termbank.views.concepts.lists import ids_in

NAMED = 50  # of the concepts that an undo removes, keeps or changes


def choose_file(request: HttpRequest) -> HttpResponse:
    user, error = access.user_of(request), ""
    access.require_editor(user)
    if request.method == "POST":
        try:
            upload = uploads.receive([(file.name or "", file) for file in request.FILES.getlist("file")[:1]], user)
            return redirect("terms-preview", upload.pk)
        except UserError as refusal:
            error = str(refusal)
    page = Paginator(TermImport.objects.select_related("user").order_by("-pk"), 10).get_page(request.GET.get("page"))
    return render(request, "concepts/import.html", {"error": error, "page": page}, status=400 if error else 200)


def preview(request: HttpRequest, upload_id: uuid.UUID) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    upload = get_object_or_404(Upload, pk=upload_id, user=user)
    choices = file_choices.chosen(request.POST)
    if "start" in request.POST:
        return redirect("job", importing.start(upload, choices).pk)
    if "discard" in request.POST:
        uploads.remove(upload)
        return redirect("terms-import")
    if request.method == "GET" and (job := importing.latest_preview(upload)):
        if job.status != Job.Status.SUCCEEDED:
            return render(request, "concepts/preview.html", {"upload": upload, "job": job})
        report, choices = job.result["preview"], Choices(**job.arguments["choices"])
    elif isinstance(report := importing.preview_of(upload, choices), Job):
        return redirect("terms-preview", upload.pk)
    context = {
        "upload": upload,
        "report": report,
        "categories": taxonomy.load().choices(),
        "may_add": categories.may_add(user),
        **file_choices.controls(report, choices),
    }
    return render(request, "concepts/preview.html", context)


def undo_import(request: HttpRequest, term_import_id: int) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    batch = get_object_or_404(TermImport, pk=term_import_id)
    if batch.undone:
        return redirect("terms-import")
    if request.method == "POST":
        return redirect("job", undo.start(batch, user).pk)
    groups = {
        name: {"count": found.count(), "first": storage.load(found.values_list("pk", flat=True)[:NAMED]).items()}
        for name, found in vars(undo.effect(batch)).items()
    }
    return render(request, "concepts/undo_import.html", {"batch": batch, **groups})


def export(request: HttpRequest) -> HttpResponseBase:
    user, error, wanted = access.user_of(request), "", request.GET
    corpus = next((access.get_corpus(user, pk) for pk in ids_in(wanted, "corpus")), None)
    if "format" in wanted:
        selection = exporting.Selection(
            every_state=wanted.get("which") == "all",
            contexts="contexts" in wanted,
            category=wanted.get("category", ""),
            starter=wanted.get("which") == "starter",
            corpus=corpus,
        )
        try:
            if export_jobs.is_long(selection, user):
                return redirect("job", export_jobs.start(wanted.get("format", ""), selection, user).pk)
            response, (_count, *remarks) = exporting.download(wanted.get("format", ""), selection, user)
        except UserError as refusal:
            error = str(refusal)
        else:
            for remark in remarks:
                messages.warning(request, remark)
            return response
    found = browsing.find(user, corpus=corpus.pk if corpus else None)
    context = {
        "error": error,
        "formats": exporting.FORMATS,
        "categories": taxonomy.load().choices(),
        "corpora": access.corpora_of(user),
        "chosen": corpus,
        "approved": found.filter(state=Concept.State.APPROVED).count(),
        "total": found.count(),
    }
    return render(request, "concepts/export.html", context, status=400 if error else 200)
