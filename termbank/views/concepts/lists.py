"""Searching and browsing, and acting on several concepts at once."""

from collections.abc import Iterable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.concepts import browsing, deleting, editing, kinds, storage
from termbank.jobs import queue
from termbank.models import Concept, User
from termbank.people import access
from termbank.taxonomy.editing import tree

AT_ONCE = 200  # more concepts than this are changed by a job


def concept_list(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    text, corpus_id = request.GET.get("q", ""), _corpus_in(request.GET)
    by_places = request.GET.get("order") == "evidence" and not text.strip()  # a search keeps its exact match first
    page = browsing.page(_found(user, request.GET), request.GET.get("page"), corpus_id if by_places else None)
    context = {
        "page": page,
        "rows": browsing.rows(page, user, corpus_id),
        "counts_places": corpus_id is not None,
        "states": Concept.State.choices,
        "categories": taxonomy.load().choices(),
        "corpora": [(str(pk), name) for pk, name in access.corpora_of(user).values_list("pk", "name")],
        "is_filtered": any(request.GET.get(name) for name in ("category", "corpus", "state", "duplicates")),
        "is_empty": not page and not Concept.objects.exists(),
        "in_starter": len(browsing.find_in_starter(text)) if text and not page else 0,
    }
    return render(request, "concepts/list.html", context)


@require_POST
def act_on_many(request: HttpRequest) -> HttpResponse:
    """The filters come in the address, so that "every result" means what the person saw."""
    user = access.user_of(request)
    access.require_editor(user)
    if "merge" in request.POST:
        return redirect(reverse("concept-merge", query={"concept": ids_in(request.POST)}))
    chosen = _chosen(user, request)
    if not chosen:
        messages.warning(request, _("Tick the concepts first."))
    elif request.POST.get("delete") == "confirmed":
        if len(chosen) > AT_ONCE:
            return redirect("job", queue.enqueue(kinds.DELETE, {"concepts": chosen}, user=user, lock="termbase").pk)
        messages.success(request, _("Concepts deleted: %(count)d") % {"count": deleting.delete(chosen, user)})
    elif "delete" in request.POST:
        context = {
            "loss": deleting.loss(chosen),
            "shown": storage.load_terms(chosen[:10]),
            "chosen": " ".join(map(str, chosen)),
            "filters": request.GET.urlencode(),
        }
        return render(request, "concepts/delete.html", context)
    else:
        editing.check_state(state := request.POST.get("state", ""))
        if len(chosen) > AT_ONCE:
            job = queue.enqueue(kinds.SET_STATE, {"concepts": chosen, "state": state}, user=user, lock="termbase")
            return redirect("job", job.pk)
        changed = editing.set_state(chosen, state, user)
        messages.success(request, _("Concepts changed: %(count)d") % {"count": changed})
    return redirect(reverse("termbase", query=request.GET))


def merge(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    access.require_editor(user)
    chosen = Concept.objects.filter(pk__in=ids_in(request.GET)[: browsing.PAGE]).order_by("state", "pk")
    rows = browsing.rows(chosen.values_list("pk", flat=True), user)
    if len(rows) < 2:
        raise UserError(_("Choose at least two concepts to merge."))
    if targets := [row.pk for row in rows if row.pk in ids_in(request.POST)]:
        editing.merge(targets[0], [row.pk for row in rows], user)
        return redirect("concept", targets[0])
    return render(request, "concepts/merge.html", {"rows": rows})


def options(request: HttpRequest) -> HttpResponse:
    """What a relation's field offers while the editor types."""
    text = next((str(value) for name, value in request.GET.items() if name.endswith("-other")), "")
    found = browsing.find(access.user_of(request), text).values_list("pk", flat=True)[:12]
    return render(request, "concepts/options.html", {"records": storage.load(found).values()})


def starter(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    if request.method == "POST":
        editing.use_starter(request.POST.get("use") == "on", user)
        return redirect("starter")
    found = browsing.find_in_starter(request.GET.get("q", ""), request.GET.get("category", ""))
    context = {
        "page": Paginator(found, browsing.PAGE).get_page(request.GET.get("page")),
        "categories": taxonomy.load().choices(),
        "is_filtered": bool(request.GET.get("category")),
        "enabled": browsing.starter_enabled(),
    }
    return render(request, "concepts/starter.html", context)


def categories(request: HttpRequest) -> HttpResponse:
    return render(request, "concepts/categories.html", {"nodes": tree(access.user_of(request))})


def ids_in(form: QueryDict, name: str = "concept") -> list[int]:
    return _ids(form.getlist(name))


def _ids(values: Iterable[str]) -> list[int]:
    return [int(value) for value in values if value.isascii() and value.isdigit() and len(value) < 18]


def _chosen(user: User, request: HttpRequest) -> list[int]:
    """A confirmation names the very concepts that it counted, whatever the filters find by now."""
    if "every" in request.POST:
        return list(_found(user, request.GET).values_list("pk", flat=True))
    return ids_in(request.POST) or _ids(request.POST.get("chosen", "").split())


def _corpus_in(filters: QueryDict) -> int | None:
    return next(iter(ids_in(filters, "corpus")), None)


def _found(user: User, filters: QueryDict) -> QuerySet[Concept]:
    return browsing.find(
        user,
        filters.get("q", ""),
        state=filters.get("state", "").replace("\0", ""),
        category=filters.get("category", ""),
        corpus=_corpus_in(filters),
        duplicates="duplicates" in filters,
        by_evidence=filters.get("order") == "evidence",
    )
