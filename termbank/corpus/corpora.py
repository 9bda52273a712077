"""Finding corpora and measuring their progress."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from mcgnn.core.pairs import State
from mcgnn.core.validation import check_storable
from termbank.models import Corpus, Pair
from termbank.models.corpus import NAME_LENGTH


@dataclass(frozen=True)
class Tally:
    """How many pairs are in each state. Examples, formulas and the like that nobody has reviewed are counted apart."""

    reviewed: int = 0
    partly_reviewed: int = 0
    unreviewed: int = 0
    aside: int = 0

    @property
    def total(self) -> int:
        return self.reviewed + self.partly_reviewed + self.unreviewed


def clean_name(name: str) -> str:
    check_storable("the corpus name", name)
    if not 0 < len(name := " ".join(name.split())) <= NAME_LENGTH:
        raise InputError(_("A corpus name has 1 to %(limit)d characters.") % {"limit": NAME_LENGTH})
    return name


def lock_for(corpus_name: str) -> str:
    """Held by every job that adds pairs to the corpus or takes some out."""
    return f"corpus:{clean_name(corpus_name)}"


def named(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=clean_name(name)).first():
        return corpus
    known = ", ".join(repr(corpus.name) for corpus in Corpus.objects.all()) or _("none")
    raise UserError(_("there is no corpus named %(name)r; the corpora are: %(known)s") % {"name": name, "known": known})


def progress(corpora: Iterable[Corpus], by: str = "corpus") -> dict[int, Tally]:
    """By the id of each corpus or, with `by="document"`, of each document."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    rows = Pair.objects.filter(corpus__in=list(corpora)).values_list(by, "state", "aside").annotate(Count("pk"))
    for owner, state, aside, count in rows:
        counts[owner]["aside" if aside and state != State.REVIEWED else state] += count
    return defaultdict(Tally, {owner: Tally(**each) for owner, each in counts.items()})
