"""The export page and its download."""

import json
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.corpus import exporting
from termbank.models import Corpus, Document, Split
from termbank.models.corpus import STATES
from termbank.people import access


def _filter(label: Any, choices: Any = ()) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple)


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in exporting.FORMATS])
    labels = forms.ChoiceField(
        label=gettext_lazy("Labels"),
        required=False,
        initial="best",
        widget=forms.RadioSelect,
        choices=[
            ("best", gettext_lazy("Every pair, with people's decisions and the suggestions still open")),
            ("reviewed", gettext_lazy("Reviewed pairs only")),
        ],
    )
    states = _filter(gettext_lazy("State"), STATES)
    splits = _filter(gettext_lazy("Split"), Split.choices)

    def __init__(self, corpus: Corpus, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        documents = Document.objects.filter(corpus=corpus).values_list("name", "name")
        self.fields["categories"] = _filter(_("Category"), taxonomy.load().choices())
        self.fields["documents"] = _filter(_("Document"), list(documents))


def page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = access.get_corpus(access.user_of(request), corpus_id)
    context = {
        "corpus": corpus,
        "form": ExportForm(corpus),
        "formats": exporting.FORMATS,
        "layout": exporting.label_studio_layout(),
        "strings": {
            "working": _("Writing the file…"),
            "failed": _("The export failed. Reload and try again."),
            "cancelled": _("The job was cancelled."),
        },
    }
    return render(request, "corpus/export.html", context)


def download(request: HttpRequest, corpus_id: int) -> HttpResponseBase:
    """The page's script shows the summary, which travels in a header. If the answer is a job, it follows that."""
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id)
    form = ExportForm(corpus, request.POST or request.GET)
    try:
        if not form.is_valid():
            raise UserError(" ".join(str(message) for messages in form.errors.values() for message in messages))
        wanted = form.cleaned_data
        selection = exporting.Selection(
            wanted["labels"] or "best", wanted["documents"], wanted["states"], wanted["splits"], wanted["categories"]
        )
        if not exporting.is_quick(corpus, selection):
            job = [exporting.start(corpus, wanted["format"], selection, user).pk]
            urls = {"card": reverse("job-card", args=job), "state": reverse("api-job-detail", args=job)}
            return JsonResponse(urls, status=202)
        response, summary = exporting.download(corpus, wanted["format"], selection, user)
    except UserError as error:
        return JsonResponse({"message": str(error)}, status=400)
    response["X-Export-Summary"] = json.dumps({"name": response.filename, "lines": summary.lines()})
    return response
