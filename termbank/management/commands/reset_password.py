from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from mcgnn.core.errors import UserError
from termbank.models import User
from termbank.people import accounts


class Command(BaseCommand):
    help = "Print a one-time link at which a person chooses a new password."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--port", type=int, default=8000, help="the server's port, unless TERMBANK_URL is set")

    def handle(self, *args: Any, **options: Any) -> None:
        people = User.objects.filter(is_active=True).order_by("username")
        person = people.filter(username__iexact=options["username"]).first()
        if person is None:
            names = ", ".join(people.values_list("username", flat=True)) or "none yet"
            raise UserError(f"there is no account named {options['username']!r}. The accounts are: {names}.")
        link = accounts.public_link(accounts.password_reset_path(None, person), f"http://127.0.0.1:{options['port']}")
        self.stdout.write(f"{person} can choose a new password at this link, once, within a day:\n{link}")
