"""The editor and the reading view."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language, gettext

from annotation.api.review import shapes
from annotation.review import blind, claims, reading, workbench
from annotation.views import occurrence_strings
from annotation.views.review import editor_strings
from annotation.views.review.forms import QueueFilters, ReadingPlace
from termbank.corpus import corpora
from termbank.models import Corpus, Document, Pair, Role
from termbank.people import access
from termbank.suggestions.table import SUGGESTERS
from termbank.taxonomy import guideline
from termbank.views.scripting import script_config

READING_PAGE = 200


def review(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """The queue. With ?pair= it starts at that pair, which is how a reload stays in place."""
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.REVIEWER)
    filters = QueueFilters(request.GET, corpus)
    pair = access.imported_pairs().filter(corpus=corpus, pk=filters.chosen("pair")).first()
    return _editor(request, corpus, filters, pair)


def pair_page(request: HttpRequest, pair_id: int) -> HttpResponse:
    pair = access.get_pair(access.user_of(request), pair_id)
    return _editor(request, pair.corpus, QueueFilters(request.GET, pair.corpus), pair)


def _editor(request: HttpRequest, corpus: Corpus, filters: QueueFilters, pair: Pair | None) -> HttpResponse:
    progress = corpora.progress([corpus])[corpus.pk]
    config = script_config(
        request,
        corpus,
        editor_strings.STRINGS + occurrence_strings.STRINGS,
        filters=filters.for_api(),
        pair=pair and shapes.WorkbenchItem(workbench.item(access.user_of(request), pair.pk)).data,
        progress={"reviewed": progress.reviewed, "total": progress.total, "aside": progress.aside},
        claimSeconds=claims.DURATION.total_seconds(),
        suggesters={each.name: {"title": gettext(each.title), "calibrated": each.calibrated} for each in SUGGESTERS},
    )
    context = {
        "corpus": corpus,
        "filters": filters,
        "config": config,
        "guideline": guideline.html(get_language() or ""),
    }
    return render(request, "review/editor.html", context)


def read(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id)
    place = ReadingPlace(request.GET)
    pair = access.imported_pairs().filter(corpus=corpus, pk=place.chosen("pair")).first()
    documents = Document.objects.filter(corpus=corpus)
    document_id = pair.document_id if pair else place.chosen("document")
    document = get_object_or_404(documents, pk=document_id) if document_id else documents.first()
    pairs = (
        blind.pairs_with_mode().filter(document=document.pk if document else 0, superseded=False).order_by("position")
    )
    before = pairs.filter(position__lt=pair.position).count() if pair else 0
    number = request.GET.get("page") or before // READING_PAGE + 1
    page = Paginator(pairs.select_related("revision").defer("search_text"), READING_PAGE).get_page(number)
    context = {
        "corpus": corpus,
        "documents": documents,
        "document": document,
        "page": page,
        "lines": reading.lines(list(page)),
    }
    return render(request, "review/reading.html", context)
