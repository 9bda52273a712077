"""Getting an account, and its password."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _

from termbank.models import User
from termbank.people import access, accounts, roles

BACKEND = settings.AUTHENTICATION_BACKENDS[-1]


class NewUserForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    accounts.check_setup_token(token)
    form = NewUserForm(request.POST or None)
    if form.is_valid():
        user = accounts.create_first_administrator(token, form.cleaned_data["username"], form.cleaned_data["password1"])
        login(request, user, backend=BACKEND)
        return redirect("home")
    return render(request, "people/setup.html", {"form": form})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only posting uses the link up, since chat and mail programs open links to preview them."""
    invitation = roles.invitation_for(token)
    form = NewUserForm(request.POST or None)
    if request.user.is_authenticated and request.method == "POST":
        roles.accept(invitation, access.user_of(request))
    elif form.is_valid():
        user = form.save(commit=False)
        roles.accept(invitation, user)
        login(request, user, backend=BACKEND)
    else:
        return render(request, "people/join.html", {"form": form, "invitation": invitation})
    return redirect("corpus", invitation.corpus_id)


class ChangePassword(auth.PasswordChangeView):
    template_name = "people/account.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        response = super().form_valid(form)
        accounts.note_new_password(access.user_of(self.request))
        messages.success(self.request, _("Your password is changed, and your other logins have ended."))
        return response


class ResetPassword(auth.PasswordResetConfirmView):
    template_name = "people/reset.html"
    success_url = reverse_lazy("home")
    token_generator = accounts.ResetTokens()
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def form_valid(self, form: "SetPasswordForm[User]") -> HttpResponse:
        response = super().form_valid(form)
        accounts.note_new_password(form.user)
        return response
