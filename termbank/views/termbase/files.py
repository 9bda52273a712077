"""Glossaries in and out, and the consistency report."""

import uuid
from collections import Counter
from io import BytesIO

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from mcgnn.core.errors import InputError, UserError
from termbank.formats.spreadsheets import XLSX_TYPE
from termbank.models import Concept, Upload
from termbank.services import access, taxonomy, uploads
from termbank.services.termbase import consistency, exporting, importing
from termbank.views.termbase.lists import ids_in

PLACES_SHOWN = 3


def choose_file(request: HttpRequest) -> HttpResponse:
    user, error = access.user_of(request), ""
    access.require_editor(user)
    if request.method == "POST":
        try:
            upload = uploads.receive([(file.name or "", file) for file in request.FILES.getlist("file")[:1]], user)
            return redirect("terms-preview", upload.pk)
        except UserError as refusal:
            error = str(refusal)
    return render(request, "termbase/import.html", {"error": error}, status=400 if error else 200)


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
        return render(request, "termbase/import.html", {"error": str(error)}, status=400)
    return render(request, "termbase/preview.html", {"upload": upload, "report": report, "lines": report.lines()})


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
    return render(request, "termbase/export.html", context, status=400 if error else 200)


def report(request: HttpRequest) -> HttpResponseBase:
    user = access.user_of(request)
    corpora = access.corpora_of(user)
    chosen = ids_in(request.GET, "corpus")
    corpus = access.get_corpus(user, chosen[0]) if chosen else corpora.first()
    findings = consistency.report(corpus, confirmed_only="confirmed" in request.GET) if corpus else []
    if "download" in request.GET:
        consistency.write(findings, file := BytesIO())
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename="consistency.xlsx", content_type=XLSX_TYPE)
    counts = Counter(finding.kind for finding in findings)
    kind = request.GET.get("kind") or next((kind for kind in consistency.Kind if counts[kind]), "competing")
    term = request.GET.get("term")
    shown = [finding for finding in findings if finding.kind == kind and term in (None, finding.term)]
    page = Paginator(shown, 20).get_page(request.GET.get("page"))
    limit = 500 if term else PLACES_SHOWN
    context = {
        "corpora": corpora,
        "chosen": corpus,
        "kinds": [(one.value, one.label, counts[one]) for one in consistency.Kind],
        "kind": kind,
        "page": page,
        "findings": [
            (finding, [(use, consistency.sentences(use.places[:limit])) for use in finding.uses]) for finding in page
        ],
    }
    return render(request, "termbase/consistency.html", context)
