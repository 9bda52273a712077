"""The editor and the reading view."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language

from annotation.api.review import shapes
from annotation.review import claims, reading, workbench
from annotation.views import occurrence_strings
from annotation.views.review import editor_strings
from annotation.views.review.forms import QueueFilters, ReadingPlace
from termbank.corpus import corpora
from termbank.models import Corpus, Document, Pair, Role
from termbank.people import access
from termbank.taxonomy import guideline
from termbank.views import scripting

READING_PAGE = 200


def review(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """The queue. With ?pair= it starts at that pair, which is how a reload stays in place."""
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.REVIEWER)
    filters = QueueFilters(request.GET, corpus)
    pairs = Pair.stored.filter(corpus=corpus, origin__complete=True).select_related("revision", "document")
    return _editor(request, corpus, filters, pairs.filter(pk=filters.chosen("pair")).first())


def pair_page(request: HttpRequest, pair_id: int) -> HttpResponse:
    pair = access.get_pair(access.user_of(request), pair_id)
    return _editor(request, pair.corpus, QueueFilters(request.GET, pair.corpus), pair)


def _editor(request: HttpRequest, corpus: Corpus, filters: QueueFilters, pair: Pair | None) -> HttpResponse:
    progress = corpora.progress([corpus])[corpus.pk]
    item = pair and shapes.WorkbenchItem(workbench.items(access.user_of(request), [pair])[0]).data
    config = script_config(
        request, corpus, filters=filters.for_api(), pair=item, claimSeconds=claims.DURATION.total_seconds()
    )
    context = {
        "corpus": corpus,
        "filters": filters,
        "config": {**config, "reviewed": progress.reviewed, "total": progress.total},
        "guideline": guideline.html(get_language() or ""),
    }
    return render(request, "review/editor.html", context)


def read(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id)
    place = ReadingPlace(request.GET)
    pair = Pair.stored.filter(corpus=corpus, origin__complete=True, pk=place.chosen("pair")).first()
    documents = Document.objects.filter(corpus=corpus)
    document_id = pair.document_id if pair else place.chosen("document")
    document = get_object_or_404(documents, pk=document_id) if document_id else documents.first()
    pairs = Pair.objects.filter(document=document.pk if document else 0).order_by("position")
    before = pairs.filter(position__lt=pair.position).count() if pair else 0
    number = request.GET.get("page") or before // READING_PAGE + 1
    page = Paginator(pairs.select_related("revision").defer("search_text"), READING_PAGE).get_page(number)
    context = {
        "corpus": corpus,
        "documents": documents,
        "document": document,
        "page": page,
        "lines": reading.lines(corpus.pk, list(page)),
    }
    return render(request, "review/reading.html", context)


def script_config(request: HttpRequest, corpus: Corpus, **values: Any) -> dict[str, Any]:
    return scripting.script_config(request, corpus, editor_strings.STRINGS + occurrence_strings.STRINGS, **values)
