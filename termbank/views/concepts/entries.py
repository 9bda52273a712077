"""One concept: its entry, its history, and what editors do to it."""

from dataclasses import replace
from itertools import zip_longest

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.concepts import browsing, concordance, definitions, drafts, editing, evidence, places, relations, rules
from termbank.formats.terms.records import APPROVED, ConceptRecord, TermRecord
from termbank.models import Concept, ConceptChange
from termbank.people import access
from termbank.views.concepts import changes
from termbank.views.concepts.forms import EntryForm
from termbank.views.concepts.lists import ids_in


def entry(request: HttpRequest, concept_id: int) -> HttpResponse:
    user = access.user_of(request)
    concept = get_object_or_404(Concept.stored, pk=concept_id)
    if concept.merged_into_id:
        return redirect("concept", concept.merged_into_id)
    record = editing.get(concept_id)
    page = Paginator(concordance.pair_ids(record, user), 20).get_page(request.GET.get("page"))
    renderings = evidence.renderings(record, user)
    context = {
        "concept": concept,
        "record": record,
        "draft": definitions.drafts_for({concept_id: record})[concept_id],
        "relations": relations.of(record),
        "clashes": rules.clashes(record, concept_id),
        "cited": concordance.cited(record, user),
        "renderings": renderings[:30],
        "page": page,
        "occurrences": concordance.occurrences(record, places.load_pairs(list(page))),
        "comments": editing.comments(concept_id),
        "may_comment": editing.may_comment(user),
    }
    return render(request, "concepts/entry.html", context)


def create(request: HttpRequest) -> HttpResponse:
    """A likely duplicate is shown once before it is stored."""
    user = access.user_of(request)
    access.require_editor(user)
    form = EntryForm(request.POST or None, _first_draft(request), version=0)
    clashes: list[rules.Clash] = []
    if form.is_valid():
        try:
            record = rules.checked(form.record(), taxonomy.load())
            clashes = [clash for clash in rules.clashes(record) if clash.conflict]
            if not clashes or "anyway" in request.POST:
                return redirect("concept", editing.create(record, user))
        except UserError as error:
            form.main.add_error(None, str(error))
    return render(request, "concepts/form.html", {"form": form, "clashes": clashes})


def edit(request: HttpRequest, concept_id: int) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    concept = get_object_or_404(Concept.objects, pk=concept_id)
    current = editing.get(concept_id)
    form = EntryForm(request.POST or None, current, version=concept.version)
    context = {"form": form, "concept": concept, "record": current, "version": concept.version}
    if form.is_valid():
        try:
            editing.update(concept_id, form.record(), user, version=form.version)
            for title in evidence.left_behind(current, editing.get(concept_id), user):
                notice = _("Sentences that confirm %(terms)s no longer match this entry, and now count for another.")
                messages.info(request, notice % {"terms": title})
            return redirect("concept", concept_id)
        except editing.Stale:
            context["differences"] = changes.between(current, form.record())
            return render(request, "concepts/form.html", {**context, "stale": True}, status=409)
        except UserError as error:
            form.main.add_error(None, str(error))
    context |= {
        "offers": definitions.offers({concept_id: current}, user)[concept_id],
        "draft": definitions.drafts_for({concept_id: current})[concept_id],
        "accepted_source": drafts.ACCEPTED_SOURCE,
    }
    return render(request, "concepts/form.html", context)


@require_POST
def set_state(request: HttpRequest, concept_id: int) -> HttpResponse:
    editing.set_state([concept_id], request.POST.get("state", ""), access.user_of(request))
    return redirect("concept", concept_id)


@require_POST
def cite(request: HttpRequest, concept_id: int) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    for pair_id in ids_in(request.POST, "pair")[:1]:
        editing.cite(concept_id, access.get_pair(user, pair_id), user, cited="remove" not in request.POST)
    return redirect(reverse("concept", args=[concept_id], query=request.GET))


@require_POST
def comment(request: HttpRequest, concept_id: int) -> HttpResponse:
    editing.comment(concept_id, request.POST.get("text", ""), access.user_of(request))
    return redirect(reverse("concept", args=[concept_id], fragment="comments"))


def split(request: HttpRequest, concept_id: int) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    concept = get_object_or_404(Concept.objects, pk=concept_id)
    record, error = editing.get(concept_id), ""
    if request.method == "POST":
        moved, shared = (
            [(t.language, t.text) for t in record.terms if request.POST.get(f"{t.language}:{t.text}") == choice]
            for choice in ("move", "both")
        )
        try:
            return redirect("concept", editing.split(concept_id, moved, user, shared))
        except UserError as refusal:
            error = str(refusal)
    return render(request, "concepts/split.html", {"concept": concept, "record": record, "error": error})


def history(request: HttpRequest, concept_id: int) -> HttpResponse:
    concept = get_object_or_404(Concept.stored, pk=concept_id)
    if request.method == "POST":
        user = access.user_of(request)
        access.require_editor(user)
        editing.restore(get_object_or_404(concept.changes, pk__in=ids_in(request.POST, "change")[:1]), user)
        messages.success(request, _("That version is now the current one."))
        return redirect("concept", concept_id)
    made: list[ConceptChange] = list(concept.changes.select_related("user").order_by("-pk"))
    records = [ConceptRecord.from_json(change.record) for change in made]
    steps = [
        (change, record, changes.between(older or ConceptRecord((), state=""), record))
        for change, record, older in zip_longest(made, records, records[1:])
    ]
    context = {
        "concept": concept,
        "title": next((record.title for record in [editing.get(concept_id), *records] if record.terms), ""),
        "steps": steps,
        "absorbed": browsing.absorbed_by(concept_id),
    }
    return render(request, "concepts/history.html", context)


def _first_draft(request: HttpRequest) -> ConceptRecord:
    for place in ids_in(request.GET, "starter"):
        try:
            return rules.checked(dict(browsing.find_in_starter())[place], taxonomy.load())
        except KeyError:
            raise Http404 from None
    terms = (TermRecord("zh", request.GET.get("zh", "")), TermRecord("en", request.GET.get("en", "")))
    return ConceptRecord(tuple(replace(term, status="preferred") for term in terms), state=APPROVED)
