"""Uploading files, and the preview before their import."""

import uuid
from collections import Counter
from pathlib import PurePath

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES
from termbank import signals, taxonomy
from termbank.corpus.importing import preview, reading
from termbank.files import uploads
from termbank.formats import limits
from termbank.models import Corpus, Job, Role, Upload, User
from termbank.people import access

LEAVE_OUT = "-"  # no category has this code


def choose_files(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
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
    access.require_editor(user)
    upload = get_object_or_404(Upload, pk=upload_id, user=user)
    if "discard" in request.POST:
        uploads.remove(upload)
        return redirect(reverse("import", query=request.GET))
    corpus = _corpus(request, user)
    choices = _choices(request.POST, len(upload.files), corpus.name if corpus else PurePath(upload.files[0][0]).stem)
    found = preview.preview(upload, choices)
    error = found.mismatch or found.refusal
    labels = sum((file.unknown_labels for file in found.files), Counter[str]())
    if "start" in request.POST and not (error or found.blocked):
        try:
            if labels.keys() - choices.labels.keys():
                raise UserError(_("Choose what each label is imported as."))
            with transaction.atomic():
                job = reading.start(upload, choices, found.books)
                signals.import_confirmed.send(Job, job=job, way=request.POST.get("improve", ""))
            return redirect("job", job.pk)
        except (UserError, PermissionDenied) as refusal:
            error = str(refusal)
    context = {
        "files": [(file, request.POST.get(f"found-{number}")) for number, file in enumerate(found.files)],
        "preview": found,
        "error": error,
        "labelled": any(file.labelled for file in found.files),
        "has_ids": any(file.has_ids for file in found.files) and (found.refusal or not choices.ids),
        "labels": [(label, n, choices.labels.get(label, None)) for label, n in labels.most_common(200)],
        "categories": taxonomy.load().active,
        "choices": choices,
        "corpora": access.corpora_of(user, Role.CURATOR),
    }
    return render(request, "corpus/preview.html", context, status=400 if "start" in request.POST else 200)


def _corpus(request: HttpRequest, user: User) -> Corpus | None:
    corpus_id = _number(request.GET.get("corpus", ""))
    return None if corpus_id is None else access.get_corpus(user, corpus_id, Role.CURATOR)


def _choices(form: QueryDict, count: int, usual_name: str) -> reading.Choices:
    """Columns count as chosen only if they differ from those found, since each sheet of a workbook has its own."""
    columns: list[dict[str, int]] = []
    for number in range(count):
        chosen = {str(side): at for side in SIDES if (at := _number(form.get(f"{side}-{number}", ""))) is not None}
        columns.append({} if ",".join(map(str, chosen.values())) == form.get(f"found-{number}") else chosen)
    mapped = zip(form.getlist("label"), form.getlist("category"), strict=False)
    labels = {label: "" if code == LEAVE_OUT else code for label, code in mapped if code}
    return reading.Choices(
        form.get("corpus", usual_name), "reviewed" in form, labels, columns, ids="no-ids" not in form
    )


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 18 else None
