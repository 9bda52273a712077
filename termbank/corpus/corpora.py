"""Finding corpora and measuring their progress."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import State
from termbank.corpus.importing.store import clean_name
from termbank.models import Corpus, Pair


@dataclass(frozen=True)
class Tally:
    """How many pairs are in each state."""

    reviewed: int = 0
    partly_reviewed: int = 0
    unreviewed: int = 0

    @property
    def total(self) -> int:
        return self.reviewed + self.partly_reviewed + self.unreviewed


def named(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=clean_name(name)).first():
        return corpus
    known = ", ".join(repr(corpus.name) for corpus in Corpus.objects.all()) or _("none")
    raise UserError(_("there is no corpus named %(name)r; the corpora are: %(known)s") % {"name": name, "known": known})


def progress(corpora: Iterable[Corpus], by: str = "corpus") -> dict[int, Tally]:
    """By the id of each corpus or, with `by="document"`, of each document."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    rows = Pair.objects.filter(corpus__in=list(corpora)).values_list(by, "state").annotate(Count("pk"))
    for owner, state, count in rows:
        counts[owner][state] = count
    return defaultdict(Tally, {owner: Tally(**{s.value: c[s] for s in State}) for owner, c in counts.items()})
