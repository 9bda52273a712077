"""What people have decided about terms, whichever sentences hold them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Batch
from annotation.suggesters import termbase
from mcgnn.core import pairs as core
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Side
from termbank import starter, taxonomy
from termbank.keys import term_key
from termbank.models import Concept, Span
from termbank.models.decisions import Verdict
from termbank.models.termbase import Acceptance

Term = tuple[Side, str]  # with its key
Keys = tuple[str, str]  # of a Chinese and an English term; one may be empty
Kind = Verdict.Kind


@dataclass(frozen=True)
class Lesson:
    """An accepted concept or a rejected term pair. `terms` are the ones that it shows to be terms, or to be none."""

    entry: Entry
    accepted: bool
    terms: tuple[Term, ...]

    @property
    def lot(self) -> float:
        """From 0 to 1, fixed by its first term, so that every run draws the same lessons."""
        return int(hashlib.sha256(repr(self.terms[:1]).encode()).hexdigest()[:8], 16) / 16**8


class Decided:
    """The decisions that stand now. The `hidden` concepts teach nothing."""

    def __init__(self, hidden: QuerySet[Concept]) -> None:
        self.glossary = termbase.entries(without=hidden)
        self.verdicts: dict[Keys, set[tuple[str, int | None]]] = defaultdict(set)
        rejected: dict[Keys, Entry] = {}
        rows = Verdict.objects.values_list("zh_key", "en_key", "kind", "corpus", "decision__zh", "decision__en")
        for zh_key, en_key, kind, corpus_id, zh, en in rows.order_by("pk"):
            self.verdicts[zh_key, en_key].add((kind, corpus_id))
            if kind == Kind.REJECTED:
                rejected.setdefault((zh_key, en_key), _entry(zh, en))
        batches = Batch.objects.filter(undone=False).order_by("created")
        self.unticked = {tuple(place) for places in batches.values_list("unticked", flat=True) for place in places}

        concepts = Concept.objects.exclude(pk__in=hidden)
        is_accepted = Exists(Acceptance.objects.filter(concept=OuterRef("pk")))
        accepted = termbase.entries_of(concepts.filter(is_accepted))
        approved = termbase.entries_of(concepts.filter(~is_accepted, state=Concept.State.APPROVED))
        accepted += _everywhere(batches, self.glossary, [*accepted, *approved])
        # Decisions about a corpus come before the concepts of the termbase at large.
        self.lessons = _by_lot([*map(_accepting, accepted), *self._rejecting(rejected.values())])
        self.lessons += _by_lot(map(_accepting, approved))

    def rejects(self, keys: Keys, corpus_id: int) -> bool:
        return self._says(Kind.REJECTED, keys, corpus_id)

    def rules_out(self, keys: Keys, corpus_id: int) -> bool:
        return self.rejects(keys, corpus_id) or self._says(Kind.LEFT_OUT, keys, corpus_id)

    def verdicts_on(self, lesson: Lesson) -> list[str]:
        return sorted(repr((keys, said)) for keys in couples_of(lesson.entry) for said in self.verdicts.get(keys, ()))

    def _says(self, kind: str, keys: Keys, corpus_id: int) -> bool:
        found = self.verdicts.get(keys, set())
        return not found.isdisjoint([(kind, None), (kind, corpus_id)]) and (Kind.ACCEPTED, corpus_id) not in found

    def _rejecting(self, rejected: Collection[Entry]) -> Iterator[Lesson]:
        """A rejection may only mean "wrong translation", so it teaches nothing of a side that is a term elsewhere."""
        if not rejected:
            return
        known = {term for entry in self.glossary for term in terms_of(entry)}
        known.update(Span.objects.values_list("side", "key").distinct())  # type: ignore[arg-type]
        for entry in rejected:
            yield Lesson(entry, False, tuple(term for term in terms_of(entry) if term not in known))


def terms_of(entry: Entry) -> tuple[Term, ...]:
    return tuple((side, term_key(side, text)) for side in SIDES for text in getattr(entry, side))


def couples_of(entry: Entry) -> Iterator[Keys]:
    zh, en = ([term_key(side, text) for text in getattr(entry, side)] or [""] for side in SIDES)
    return product(zh, en)


def terms_in(pair: core.Pair) -> set[Term]:
    """Those that it marks, as terms or as none."""
    places = [*(span.place for span in pair.spans), *pair.rejected]
    return {(side, term_key(side, pair.text(side)[start:end])) for side, start, end in places}


def without(glossary: Sequence[Entry], terms: set[Term]) -> list[Entry]:
    """Less the user's entries that have one of these terms."""
    return [entry for entry in glossary if not terms or is_in_starter(entry) or terms.isdisjoint(terms_of(entry))]


def is_in_starter(entry: Entry) -> bool:
    return (entry.zh, entry.en) in _starter_texts()


@cache
def _starter_texts() -> frozenset[object]:
    return frozenset((entry.zh, entry.en) for entry in starter.entries())


def _everywhere(batches: QuerySet[Batch], glossary: Sequence[Entry], taught: Sequence[Entry]) -> list[Entry]:
    """What Decide everywhere accepted, if the termbase still offers it and no concept teaches it already."""
    categories = taxonomy.load()
    entries = {
        next(couples_of(entry)): entry
        for zh, en, category in batches.filter(action=Batch.Action.ACCEPT).values_list("zh", "en", "category")
        if zh and en and (entry := _entry(zh, en, categories.offered_for(category))).category
    }
    if not entries:
        return []
    offered, covered = ({keys for entry in each for keys in couples_of(entry)} for each in (glossary, taught))
    return [entry for keys, entry in entries.items() if keys in offered and keys not in covered]


def _entry(zh: str, en: str, category: str = "") -> Entry:
    return Entry((zh,) if zh else (), (en,) if en else (), category)


def _accepting(entry: Entry) -> Lesson:
    return Lesson(entry, True, terms_of(entry))


def _by_lot(lessons: Iterable[Lesson]) -> list[Lesson]:
    return sorted(dict.fromkeys(lessons), key=lambda lesson: lesson.lot)
