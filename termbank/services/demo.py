"""A corpus to try the product on, made from the model-written starter pairs."""

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock

from mcgnn.core.errors import UserError
from termbank import starter
from termbank.models import Corpus, User
from termbank.services import importing

NAME = "Demo"


def create(user: User) -> Corpus:
    """Its labels are suggestions, like any that no person has checked. Asking again gives the same corpus."""
    with FileLock(settings.HOME / "demo.lock"):  # a double click
        if corpus := Corpus.objects.filter(is_demo=True).first():
            return corpus
        if Corpus.stored.filter(name=NAME, is_demo=False).exists():
            raise UserError(_("There is already a corpus named %(name)s.") % {"name": NAME})
        return importing.store(NAME, [importing.Source("starter", starter.pairs())], user=user, demo=True).corpus
