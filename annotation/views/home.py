"""The home page and each corpus's overview."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from termbank.services import access, accounts


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if accounts.needs_setup():
        return render(request, "accounts/welcome.html")
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    return render(request, "home/home.html", {"corpora": access.corpora_of(access.user_of(request))})


def corpus_page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    return render(request, "home/corpus.html", {"corpus": access.get_corpus(access.user_of(request), corpus_id)})
