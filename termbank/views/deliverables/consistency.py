"""The consistency report."""

from collections import Counter
from io import BytesIO

from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import render

from termbank.deliverables import consistency
from termbank.formats.spreadsheets import XLSX_TYPE
from termbank.people import access
from termbank.views.concepts.lists import ids_in

PLACES_SHOWN = 3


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
    return render(request, "deliverables/consistency.html", context)
