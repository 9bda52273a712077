"""Renaming and deleting a corpus and its documents."""

from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from termbank.corpus import corpora, managing
from termbank.models import Corpus, Document, Role
from termbank.people import access


def page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.CURATOR)
    shown = Paginator(Document.objects.filter(corpus=corpus), 50).get_page(request.GET.get("page"))
    tallies = corpora.progress([corpus], by="document")
    documents = [(document, tallies[document.pk].total + tallies[document.pk].aside) for document in shown]
    return render(request, "corpus/manage.html", {"corpus": corpus, "page": shown, "documents": documents})


@require_POST
def rename_corpus(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.ADMINISTRATOR)
    return _renamed(request, corpus_id, lambda name: managing.rename_corpus(corpus, name, user))


@require_POST
def rename_document(request: HttpRequest, corpus_id: int, document_id: int) -> HttpResponse:
    document, user = _document(request, corpus_id, document_id), access.user_of(request)
    return _renamed(request, corpus_id, lambda name: managing.rename_document(document, name, user))


def delete_corpus(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.ADMINISTRATOR)
    if request.method == "POST":
        return redirect("job", managing.delete_corpus(corpus, user).pk)
    return _warning(request, corpus, corpus)


def delete_document(request: HttpRequest, corpus_id: int, document_id: int) -> HttpResponse:
    document = _document(request, corpus_id, document_id)
    if request.method == "POST":
        return redirect("job", managing.delete_document(document, access.user_of(request)).pk)
    return _warning(request, document.corpus, document)


def _document(request: HttpRequest, corpus_id: int, document_id: int) -> Document:
    corpus = access.get_corpus(access.user_of(request), corpus_id, Role.CURATOR)
    return get_object_or_404(Document.objects, corpus=corpus, pk=document_id)


def _renamed(request: HttpRequest, corpus_id: int, rename: Callable[[str], None]) -> HttpResponse:
    try:
        rename(request.POST.get("name", ""))
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("The name is saved."))
    return redirect(reverse("manage", args=[corpus_id], query=request.GET))


def _warning(request: HttpRequest, corpus: Corpus, subject: Corpus | Document) -> HttpResponse:
    context = {"corpus": corpus, "subject": subject, "loss": managing.loss_of(subject), "whole": subject is corpus}
    return render(request, "corpus/delete.html", context)
