"""Uploading files, the preview before their import, and the list of a corpus's imports."""

import uuid
from collections import Counter
from pathlib import PurePath

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES
from termbank import taxonomy
from termbank.corpus.importing import preview, reading, undo
from termbank.files import uploads
from termbank.formats import limits
from termbank.models import Corpus, Role, Upload, User
from termbank.people import access

LEAVE_OUT = "-"  # no category has this code


def choose_files(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    reading.require_importer(user)
    corpus, error = _corpus(request, user), ""
    if request.method == "POST":
        try:
            upload = uploads.receive([(file.name or "", file) for file in request.FILES.getlist("files")], user)
        except UserError as refusal:
            error = str(refusal)
        else:
            return redirect(reverse("import-preview", args=[upload.pk], query={"corpus": corpus.pk} if corpus else {}))
    context = {"corpus": corpus, "error": error, "limit": limits.MAX_FILE, "limit_mb": limits.MAX_FILE // 1_000_000}
    return render(request, "corpus/choose.html", context, status=400 if error else 200)


def preview_page(request: HttpRequest, upload_id: uuid.UUID) -> HttpResponse:
    user = access.user_of(request)
    reading.require_importer(user)
    upload = get_object_or_404(Upload, pk=upload_id, user=user)
    if "discard" in request.POST:
        uploads.remove(upload)
        return redirect(reverse("import", query=request.GET))
    corpus, error = _corpus(request, user), ""
    choices = _choices(request.POST, len(upload.files))
    if "start" in request.POST:
        try:
            return redirect("job", reading.start(upload, choices).pk)
        except (UserError, PermissionDenied) as refusal:
            error = str(refusal)
    files = preview.preview(upload, dict(enumerate(choices.columns)))
    translations, mismatch = preview.translations(files)
    labels = sum((file.unknown_labels for file in files), Counter[str]())
    context = {
        "files": [(file, request.POST.get(f"found-{number}")) for number, file in enumerate(files)],
        "translations": translations,
        "error": error or mismatch,
        "blocked": bool(mismatch) or any(file.error for file in files),
        "labelled": any(file.labelled for file in files),
        "labels": [(label, n, choices.labels.get(label, None)) for label, n in labels.most_common(200)],
        "categories": taxonomy.load().active,
        "name": choices.corpus or (corpus.name if corpus else PurePath(files[0].name).stem),
        "reviewed": choices.reviewed,
        "corpora": access.corpora_of(user, Role.CURATOR),
    }
    return render(request, "corpus/preview.html", context, status=400 if error else 200)


def history(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.CURATOR)
    page = Paginator(undo.imports_of(corpus), 20).get_page(request.GET.get("page"))
    return render(request, "corpus/imports.html", {"corpus": corpus, "page": page})


@require_POST
def undo_import(request: HttpRequest, corpus_id: int, import_id: int) -> HttpResponse:
    user = access.user_of(request)
    origin = get_object_or_404(undo.imports_of(access.get_corpus(user, corpus_id, Role.CURATOR)), pk=import_id)
    return redirect("job", undo.start(origin, user).pk)


def _corpus(request: HttpRequest, user: User) -> Corpus | None:
    corpus_id = _number(request.GET.get("corpus", ""))
    return None if corpus_id is None else access.get_corpus(user, corpus_id, Role.CURATOR)


def _choices(form: QueryDict, count: int) -> reading.Choices:
    """Columns count as chosen only if they differ from those found, since each sheet of a workbook has its own."""
    columns: list[dict[str, int]] = []
    for number in range(count):
        chosen = {str(side): at for side in SIDES if (at := _number(form.get(f"{side}-{number}", ""))) is not None}
        columns.append({} if ",".join(map(str, chosen.values())) == form.get(f"found-{number}") else chosen)
    mapped = zip(form.getlist("label"), form.getlist("category"), strict=False)
    labels = {label: "" if code == LEAVE_OUT else code for label, code in mapped if code}
    return reading.Choices(form.get("corpus", ""), "reviewed" in form, labels, columns)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 18 else None
