"""The people of a corpus and of the installation, and the audit log."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from termbank.models import AuditEntry, Corpus, Role, User
from termbank.people import access, accounts, roles


class InvitationForm(forms.Form):
    note = forms.CharField(label=gettext_lazy("For whom (a note to yourself)"), max_length=100, required=False)
    role = forms.TypedChoiceField(label=gettext_lazy("Role"), choices=Role.choices, coerce=int, initial=Role.REVIEWER)


class RoleForm(forms.Form):
    person = forms.ModelChoiceField(User.objects.filter(is_active=True).order_by("username"))
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


def members(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """Posting here makes an invitation."""
    user, corpus = _administered(request, corpus_id)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        secret = roles.invite(user, corpus, Role(form.cleaned_data["role"]), form.cleaned_data["note"])
        return _show_link(request, reverse("join", args=[secret]), "members", corpus.pk)
    context = {
        "corpus": corpus,
        "form": form,
        "roles": Role.choices,
        "memberships": corpus.memberships.select_related("user").order_by("-role", "user__username"),
        "others": User.objects.filter(is_active=True, is_superuser=False)
        .exclude(memberships__corpus=corpus)
        .order_by("username"),
        "invitations": roles.open_invitations().filter(corpus=corpus),
        "link": request.session.pop("link", ""),
    }
    return render(request, "people/members.html", context)


@require_POST
def set_role(request: HttpRequest, corpus_id: int) -> HttpResponse:
    user, corpus = _administered(request, corpus_id)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise UserError(_("Choose a person and a role."))
    person = form.cleaned_data["person"]
    if "remove" in request.POST and "confirmed" not in request.POST:
        question = _("Remove %(name)s from %(corpus)s?") % {"name": person, "corpus": corpus}
        effect = _("They lose their role here, and their open invitations to it end. Their work stays.")
        return _ask(request, question, effect, _("Remove from this corpus"), reverse("members", args=[corpus.pk]))
    if "remove" in request.POST:
        roles.set_role(user, corpus, person, None)
        messages.success(request, _("%(name)s has no role here any more. Their work stays.") % {"name": person})
    else:
        roles.set_role(user, corpus, person, Role(form.cleaned_data["role"]))
        messages.success(request, _("The role of %(name)s is saved.") % {"name": person})
    return redirect("members", corpus.pk)


@require_POST
def withdraw(request: HttpRequest, corpus_id: int, invitation_id: int) -> HttpResponse:
    user, corpus = _administered(request, corpus_id)
    roles.withdraw(user, get_object_or_404(roles.open_invitations(), corpus=corpus, pk=invitation_id))
    return redirect("members", corpus.pk)


def everyone(request: HttpRequest) -> HttpResponse:
    access.require_administrator(access.user_of(request))
    users = User.objects.prefetch_related("memberships__corpus").order_by("-is_active", "username")
    context = {"people": users, "corpora": Corpus.objects.all(), "link": request.session.pop("link", "")}
    return render(request, "people/everyone.html", context)


@require_POST
def change_person(request: HttpRequest, user_id: int) -> HttpResponse:
    user = access.user_of(request)
    access.require_administrator(user)
    person = get_object_or_404(User, pk=user_id)
    match request.POST.get("action"):
        case "promote" if "confirmed" not in request.POST:
            question = _("Make %(name)s an administrator?") % {"name": person}
            effect = _("They can then read and change every corpus, download backups, and remove anyone, you included.")
            return _ask(request, question, effect, _("Make administrator"), reverse("people"))
        case "remove" if "confirmed" not in request.POST:
            question = _("Remove %(name)s?") % {"name": person}
            effect = _("They lose their password, roles, tokens and open invitations. Their work stays.")
            return _ask(request, question, effect, _("Remove"), reverse("people"))
        case "promote" | "demote" as action:
            roles.set_administrator(user, person, action == "promote")
        case "remove":
            roles.remove(user, person)
            messages.success(request, _("%(name)s can no longer log in. Their work stays.") % {"name": person})
        case "readmit" | "reset" as action:
            if action == "readmit":
                roles.readmit(user, person)
                person.refresh_from_db()
            return _show_link(request, accounts.password_reset_path(user, person), "people")
        case _:
            raise UserError(_("Choose what to do."))
    return redirect("people")


def audit_log(request: HttpRequest) -> HttpResponse:
    access.require_administrator(access.user_of(request))
    entries = AuditEntry.objects.select_related("user").order_by("-pk")
    if text := request.GET.get("q", "").replace("\0", "").strip():
        entries = entries.filter(Q(action__icontains=text) | Q(subject__icontains=text) | Q(user__username=text))
    page = Paginator(entries, 50).get_page(request.GET.get("page"))
    return render(request, "people/audit.html", {"page": page, "text": text})


def _administered(request: HttpRequest, corpus_id: int) -> tuple[User, Corpus]:
    user = access.user_of(request)
    return user, access.get_corpus(user, corpus_id, Role.ADMINISTRATOR)


def _ask(request: HttpRequest, question: str, effect: str, answer: str, back: str) -> HttpResponse:
    """A page whose button sends the same form again, with `confirmed`."""
    sent = {name: value for name, value in request.POST.items() if name != "csrfmiddlewaretoken"}
    context = {"question": question, "effect": effect, "answer": answer, "back": back, "sent": sent}
    return render(request, "people/confirm.html", context)


def _show_link(request: HttpRequest, path: str, route: str, *arguments: int) -> HttpResponse:
    """Once, on the page after a redirect, so that reloading makes no second link."""
    request.session["link"] = accounts.public_link(path, request.build_absolute_uri("/"))
    return redirect(route, *arguments)
