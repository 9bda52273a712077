"""The termbase as a source of suggestions, and keeping those suggestions up to date.

No process keeps the user's terms in memory. For a few pairs, an index gives the terms that could occur in them; for
many, the whole termbase is compiled once. Either way a change shows at once, in every process.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.suggesters.base import Suggester
from annotation.suggesters.glossary import GlossarySuggester, starter_twins
from mcgnn.core import pairs as core
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Side, State
from mcgnn.core.progress import Progress, silent
from termbank import starter, suggestions, taxonomy
from termbank.concepts import storage
from termbank.concepts.browsing import starter_enabled
from termbank.db import search
from termbank.db.bulk import chunks
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.keys import lead_of, leads_in, term_key
from termbank.models import ChangedTerm, Concept, Pair, Term
from termbank.suggestions import ranking, storing

__all__ = ["Counterpart", "counterparts", "entries", "entries_of", "propose", "refresh_all", "starter_enabled"]

STAGE = gettext_noop("Looking up terms")

FEW_LEADS = 10_000  # about forty pairs


@dataclass(frozen=True, slots=True)
class Counterpart:
    text: str
    category: str
    source: str  # ranking.GLOSSARY or ranking.STARTER


def entries(without: QuerySet[Concept] | None = None) -> list[Entry]:
    """The user's concepts and then the starter's."""
    categories = _category_map()
    terms = Term.objects.all() if without is None else Term.objects.exclude(concept__in=without)
    approved, proposed, obsolete = _read(_columns(terms).iterator())
    overruled = {twin for entry in obsolete for twin in starter_twins(entry)}
    return [
        Entry(entry.zh, entry.en, categories.get(entry.category, entry.category), entry.everyday)
        for entry in (*approved, *proposed, *(starter.entries() if starter_enabled() else ()))
        if entry not in overruled
    ]


def entries_of(concepts: QuerySet[Concept]) -> list[Entry]:
    """Of these concepts, the ones that are suggested: neither obsolete nor of a category that is no longer in use."""
    categories = _category_map()
    approved, proposed, _obsolete = _read(_columns(Term.objects.filter(concept__in=concepts)).iterator())
    return [
        replace(entry, category=categories.get(entry.category, ""))
        for entry in (*approved, *proposed)
        if categories.get(entry.category) or not entry.category
    ]


def suggester() -> GlossarySuggester:
    """For the whole termbase."""
    return _suggester(_columns(Term.objects.all()).iterator())


def counterparts(side: Side, text: str) -> list[Counterpart]:
    """The known renderings of a term on the other side: the user's before the starter's, preferred ones first."""
    text = text.strip()
    other: Side = "en" if side == "zh" else "zh"
    known = _suggester_near({lead_of(side, text)})
    categories = _category_map()
    found: dict[str, Counterpart] = {}
    for match in known.matches(text, side):
        for entry in match.entries if match.end - match.start == len(text) else ():
            source = ranking.GLOSSARY if known.is_own(entry) else ranking.STARTER
            for term in getattr(entry, other):
                found.setdefault(term_key(other, term), Counterpart(term, categories.get(entry.category, ""), source))
    return list(found.values())


def propose(pairs: Sequence[Pair]) -> dict[int, tuple[core.Span, ...]]:
    """By id, what the termbase as it is now suggests for a few pairs that await review. Nothing is written."""
    if not (rows := [(pair.pk, pair.zh, pair.en) for pair in pairs if pair.state != State.REVIEWED]):
        return {}
    known = _suggester_for(rows)
    return {pk: known.spans(zh, en) for pk, zh, en in rows}


def refresh_all(pairs: QuerySet[Pair], progress: Progress = silent) -> None:
    """Bring the stored suggestions up to date. Nothing is written for a pair whose suggestions stand."""
    waiting = pairs.exclude(state=State.REVIEWED).order_by("corpus_id", "position")
    pair_ids = list(waiting.values_list("pk", flat=True))
    # Compiling a term costs about a fiftieth of looking up what one pair may hold.
    whole = suggester() if pair_ids and not Term.objects.all()[50 * len(pair_ids) :].exists() else None
    size = 500 if whole else 25
    for number, chunk in enumerate(chunks(pair_ids, size)):
        progress(STAGE, number * size, len(pair_ids))
        rows = list(Pair.stored.filter(pk__in=chunk).values_list("pk", "zh", "en"))
        _store(whole or _suggester_for(rows), rows)


def catch_up(progress: Progress = silent) -> None:
    """Update every pair that changes to the termbase may touch."""
    changes = list(ChangedTerm.objects.values_list("pk", "language", "text"))
    if terms := {(language, text) for _pk, language, text in changes}:
        pairs = Pair.objects.exclude(state=State.REVIEWED)
        if len(terms) <= storage.MANY_TERMS:
            pairs = search.pairs_with_any(pairs, terms)
        refresh_all(pairs, progress)
        for chunk in chunks(changes, 500):
            ChangedTerm.objects.filter(pk__in=[change[0] for change in chunk]).delete()


def on_pairs_added(pairs: QuerySet[Pair], **kwargs: Any) -> None:
    if not Pair.objects.exclude(state=State.REVIEWED).exclude(pk__in=pairs).exists():
        ChangedTerm.objects.all().delete()  # no other pair has suggestions that could lag
    refresh_all(pairs)


def run_update(run: Run, merge_again: bool) -> Outcome:
    catch_up(run.progress)
    if merge_again:
        storing.merge_again(run.progress)
    return Outcome(_("The suggestions are up to date."))


def run(pairs: QuerySet[Pair], run: Run) -> None:
    refresh_all(pairs, run.progress)


def _store(known: Suggester, rows: Sequence[tuple[int, str, str]]) -> None:
    made = known.suggest(core.Pair(zh, en, labelled=False) for _pk, zh, en in rows)
    proposals = {row[0]: proposal for row, proposal in zip(rows, made, strict=True)}
    suggestions.store(known.name, known.version, suggestions.differing(known.name, proposals))


def _suggester_for(rows: Iterable[tuple[int, str, str]]) -> GlossarySuggester:
    leads = {lead for _pk, zh, en in rows for lead in leads_in("zh", zh) | leads_in("en", en)}
    return _suggester_near(leads) if len(leads) <= FEW_LEADS else suggester()


def _suggester_near(leads: Collection[str]) -> GlossarySuggester:
    return _suggester(_terms_near(leads))


def _terms_near(leads: Collection[str]) -> QuerySet[Term, tuple[Any, ...]]:
    return _columns(Term.objects.filter(concept__in=Term.objects.filter(lead__in=leads).values("concept")))


def _suggester(terms: Iterable[tuple[Any, ...]]) -> GlossarySuggester:
    approved, proposed, obsolete = _read(terms)
    return GlossarySuggester(approved, proposed, use_starter=starter_enabled(), obsolete=obsolete)


def _category_map() -> dict[str, str]:
    categories = taxonomy.load()
    return {code: categories.offered_for(code) for code in categories.current}


def _columns(terms: QuerySet[Term]) -> QuerySet[Term, tuple[Any, ...]]:
    return terms.order_by("concept", "pk", "concept__classifications").values_list(
        "concept", "concept__state", "concept__everyday", "concept__classifications__category", "language", "text"
    )


def _read(rows: Iterable[tuple[Any, ...]]) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """The approved, the proposed and the obsolete entries, from the terms' `_columns`."""
    concepts: dict[int, tuple[str, bool, str, dict[str, dict[str, None]]]] = {}
    for pk, state, everyday, category, language, text in rows:
        if pk not in concepts:
            concepts[pk] = (state, everyday, category or "", {"zh": {}, "en": {}})
        concepts[pk][3][language][text] = None
    by_state: dict[str, list[Entry]] = defaultdict(list)
    for state, everyday, category, texts in concepts.values():
        by_state[state].append(Entry(tuple(texts["zh"]), tuple(texts["en"]), category, everyday))
    return by_state[Concept.State.APPROVED], by_state[Concept.State.PROPOSED], by_state[Concept.State.OBSOLETE]
