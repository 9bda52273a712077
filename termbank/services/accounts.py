"""The first administrator."""

from django.db import transaction
from django.http import Http404
from django.utils.crypto import constant_time_compare, salted_hmac

from termbank.models import Category, User
from termbank.services import audit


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
