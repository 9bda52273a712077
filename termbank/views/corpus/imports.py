"""The list of a corpus's imports, and undoing one."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from termbank.corpus.importing import undo
from termbank.models import Role
from termbank.people import access


def history(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.CURATOR)
    page = Paginator(undo.imports_of(corpus), 20).get_page(request.GET.get("page"))
    return render(request, "corpus/imports.html", {"corpus": corpus, "page": page})


def undo_import(request: HttpRequest, corpus_id: int, import_id: int) -> HttpResponse:
    """A get says what would go, for the list to show when its button is revealed."""
    user = access.user_of(request)
    origin = get_object_or_404(undo.imports_of(access.get_corpus(user, corpus_id, Role.CURATOR)), pk=import_id)
    if request.method == "POST":
        return redirect("job", undo.start(origin, user).pk)
    return render(request, "corpus/forecast.html", {"forecast": undo.forecast(origin)})
