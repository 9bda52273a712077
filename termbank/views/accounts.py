"""Creating the first administrator."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from termbank.models import User
from termbank.services import accounts


class NewUserForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    accounts.check_setup_token(token)
    form = NewUserForm(request.POST or None)
    if form.is_valid():
        user = accounts.create_first_administrator(token, form.cleaned_data["username"], form.cleaned_data["password1"])
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})
