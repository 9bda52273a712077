"""The first administrator, and passwords."""

from copy import copy

from axes.utils import reset as forget_failed_logins
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank.models import Category, User
from termbank.people import audit


class ResetTokens(PasswordResetTokenGenerator):
    """They end with a new password or after a day. Django's own also end when their owner logs in."""

    def make_token(self, user: User) -> str:
        return super().make_token(_never_logged_in(user))

    def check_token(self, user: User | None, token: str | None) -> bool:
        return super().check_token(user and _never_logged_in(user), token)


def _never_logged_in(user: User) -> User:
    twin = copy(user)
    twin.last_login = None
    return twin


def needs_setup() -> bool:
    return not User.objects.exists()


def setup_token() -> str:
    """Known only to whoever can read this home's key or the server's output, and void once anyone has an account."""
    return salted_hmac("termbank.setup", "", algorithm="sha256").hexdigest()[:40]


def check_setup_token(token: str) -> None:
    if not (needs_setup() and constant_time_compare(token, setup_token())):
        raise Http404


@transaction.atomic
def create_first_administrator(token: str, username: str, password: str) -> User:
    list(Category.objects.select_for_update())  # no user row exists to lock, and two visitors must not both succeed
    check_setup_token(token)
    user = User.objects.create_superuser(username, password=password)
    audit.record(user, "user.setup", user)
    return user


def password_reset_path(actor: User | None, person: User) -> str:
    """Where the person may choose a password, once. The old one works until then."""
    if not person.is_active:
        raise UserError(_("%(name)s has been removed. Let them back in first.") % {"name": person})
    audit.record(actor, "password.reset", person)
    identity = urlsafe_base64_encode(str(person.pk).encode())
    return reverse("password-reset", args=[identity, ResetTokens().make_token(person)])


def note_new_password(person: User) -> None:
    forget_failed_logins(username=person.username)
    audit.record(person, "password.change", person)


def public_link(path: str, local_address: str) -> str:
    """A link to hand to someone else: under TERMBANK_URL, if that is set."""
    return f"{settings.PUBLIC_URL or local_address.rstrip('/')}{path}"
