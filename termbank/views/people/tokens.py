"""A person's own API tokens."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from termbank.people import access, tokens


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=100)


@never_cache
def page(request: HttpRequest) -> HttpResponse:
    """A new token shows once, on the page after a redirect, so that reloading makes no second one."""
    user = access.user_of(request)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        request.session["token"] = tokens.issue(user, form.cleaned_data["name"])
        return redirect("tokens")
    secret = request.session.pop("token", "")
    return render(request, "people/tokens.html", {"form": form, "secret": secret, "tokens": user.tokens.all()})


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke(get_object_or_404(access.user_of(request).tokens, pk=token_id))
    return redirect("tokens")
