"""The Terms page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.suggesters import termbase
from annotation.views.review.forms import CandidateFilters
from annotation.views.review.pages import script_config
from termbank.people import access


def candidates(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id)
    filters = CandidateFilters(request.GET)
    context = {
        "corpus": corpus,
        "filters": filters,
        "config": script_config(request, corpus, filters=filters.for_api()),
        "job": termbase.catch_up_soon(),
    }
    return render(request, "terms/page.html", context)
