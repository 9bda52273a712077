"""The Check page."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_noop as _
from django.views.decorators.http import require_POST

from termbank import taxonomy
from termbank.concepts import glossary
from termbank.deliverables.check import findings, freshness
from termbank.models import Role
from termbank.models.deliverables import Check, Rendering
from termbank.people import access
from termbank.views.concepts.lists import ids_in
from termbank.views.scripting import script_config

AT_ONCE = 15  # findings
PLACES_SHOWN = 2

# The texts of static/js/check/.
STRINGS = (
    _("Not saved yet: {count}"),
    _("Saving…"),
    _("All saved"),
    _("The decision about {term} was not saved: {cause}"),
    _("The server is not answering. Go on: your work is kept in this browser and sent when it is back."),
    _("Your login has expired. Your work is kept in this browser and sent once you log in as {name}."),
)


def page(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id)
    entries, categories = glossary.of(corpus_id), taxonomy.load().choices()
    has_glossary = entries.exists()
    category = next((code for code, _name in categories if code == request.GET.get("category")), "")
    show = next((name for name in findings.SHOWN if name == request.GET.get("show")), "open")
    after = next(iter(ids_in(request.GET, "after")), None)
    found, has_more = findings.page(corpus_id, show, category, after, AT_ONCE)
    rivals = findings.rivals_of(found)
    pairs = findings.visible_pairs(corpus_id, user, (at[0] for one in found for at in one.row.places[:PLACES_SHOWN]))
    shown = [(one, findings.places_of(one.row, pairs, PLACES_SHOWN), rivals.get(one.row.pk)) for one in found]
    context = {
        "corpus": corpus,
        "has_glossary": has_glossary,
        "job": freshness.catch_up(corpus, user, entries) if has_glossary else None,
        "check": freshness.of(corpus_id),
        "directions": Check.Original.choices,
        "categories": categories,
        "category": category,
        "show": show,
        "counts": findings.counts(corpus_id, category),
        "after": after,
        "next_after": has_more and found[-1].row.pk,
        "findings": [(one, places, rival) for one, places, rival in shown if places],
        "config": script_config(request, corpus, STRINGS),
    }
    return render(request, "deliverables/check.html", context)


def places(request: HttpRequest, corpus_id: int, finding_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id)
    row = get_object_or_404(Rendering, corpus=corpus, pk=finding_id)
    shown = Paginator(row.places, 50).get_page(request.GET.get("page"))
    row.places = list(shown)
    pairs = findings.visible_pairs(corpus_id, user, (place[0] for place in shown))
    context = {"corpus": corpus, "row": row, "page": shown, "places": findings.places_of(row, pairs)}
    return render(request, "deliverables/places.html", context)


@require_POST
def run_again(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user = access.user_of(request)
    corpus = access.get_corpus(user, corpus_id, Role.CURATOR)
    if original := request.POST.get("original"):
        if original not in Check.Original.values:
            return HttpResponseBadRequest()
        freshness.state_direction(corpus, original)
    freshness.request(corpus, user)
    return redirect("check", corpus_id)


def of_any_corpus(request: HttpRequest) -> HttpResponse:
    """The termbase's link to the check: that of the corpus that is named, or a choice among them."""
    user = access.user_of(request)
    corpora = [access.get_corpus(user, pk) for pk in ids_in(request.GET, "corpus")[:1]] or access.corpora_of(user)
    if len(corpora) != 1:
        return render(request, "deliverables/corpora.html", {"corpora": corpora})
    if "download" in request.GET:
        return redirect(reverse("deliver", args=[corpora[0].pk]) + "?file=findings&doubtful=on")
    return redirect("check", corpora[0].pk)
