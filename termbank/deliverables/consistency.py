"""How each term was really translated in a corpus, and where that departs from the termbase.

Reviewers' links are used where they exist. Elsewhere the open suggestions stand in, marked as unconfirmed, so a
translation can be checked before anyone has reviewed it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.folding import citation_form
from termbank import suggestions
from termbank.db.bulk import chunks
from termbank.db.transactions import snapshot
from termbank.formats.spreadsheets import Sheet, Value, write_xlsx
from termbank.formats.terms.records import APPROVED, DEPRECATED, OBSOLETE
from termbank.jobs.waiting import wait
from termbank.keys import holds_term
from termbank.models import Candidate, Corpus, Link, Pair, Span, Term

_OTHER: dict[Side, Side] = {"zh": "en", "en": "zh"}


class Kind(models.TextChoices):
    COMPETING = "competing", gettext_lazy("Competing renderings")
    DEPRECATED = "deprecated", gettext_lazy("Deprecated terms")
    MISSING = "missing", gettext_lazy("Approved equivalent missing")


class Place(NamedTuple):
    pair_id: int
    confirmed: bool


@dataclass(frozen=True)
class Use:
    """A rendering of a term, which is empty where the term had no counterpart. `status` is the termbase's verdict."""

    text: str
    status: str
    places: list[Place]


@dataclass(frozen=True)
class Finding:
    """`advice` holds the terms that the termbase approves instead."""

    kind: Kind
    side: Side
    term: str
    concept_id: int | None
    advice: list[str]
    uses: list[Use]

    @property
    def count(self) -> int:
        return sum(len(use.places) for use in self.uses)

    @property
    def other_side(self) -> Side:
        return _OTHER[self.side]


class _Known(NamedTuple):
    approved: bool
    terms: dict[Side, dict[str, tuple[str, str]]]  # each side's keys, to text and status

    def allowed(self, side: Side) -> dict[str, str]:
        return {key: text for key, (text, status) in self.terms[side].items() if status != DEPRECATED}


def report(corpus: Corpus, *, confirmed_only: bool = False) -> list[Finding]:
    """Most frequent first. The caller has checked the person's role in the corpus."""
    if not confirmed_only and suggestions.is_behind():
        wait(suggestions.request_update(None))
    uses: dict[tuple[Side, str], dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
    spellings: dict[tuple[Side, str], set[str]] = defaultdict(set)
    with snapshot():
        for place, zh, zh_key, en, en_key in _mentions(corpus, confirmed_only):
            for side, text, key, other in zip(SIDES, (zh, en), (zh_key, en_key), (en_key, zh_key), strict=True):
                if key:
                    uses[side, key][other].append(place)
                    spellings[side, key].add(text)
        names = {one: citation_form(texts) if one[0] == "en" else min(texts) for one, texts in spellings.items()}
        known = _concepts_with({key for _side, key in uses})
        findings = [
            finding
            for (side, key), renderings in uses.items()
            for finding in _judge(side, key, renderings, known[side, key], names)
            if finding.uses
        ]
    return sorted(findings, key=lambda finding: (-finding.count, finding.term))


def sentences(places: Sequence[Place]) -> list[tuple[Pair, bool]]:
    """Each place's pair, and whether a reviewer confirmed what was found there."""
    pairs = _pairs_at(places)
    return [(pairs[place.pair_id], place.confirmed) for place in places if place.pair_id in pairs]


def write(findings: list[Finding], out: IO[bytes]) -> None:
    """A workbook for the translator: a summary, then a sheet of places for each kind of finding."""
    term, rendering, advice, zh, en = _("Term"), _("Rendering"), _("Approved"), _("Chinese"), _("English")
    summary: list[list[Value]] = [
        [str(finding.kind.label), finding.term, use.text, _status(use), " | ".join(finding.advice), len(use.places)]
        for finding in findings
        for use in finding.uses
    ]
    header = [term, rendering, advice, _("Confirmed"), _("Document"), _("Pair"), zh, en]
    sheets = [
        Sheet(
            _("Summary"),
            [_("Finding"), term, rendering, _("Status"), advice, _("Places")],
            summary,
            {_("Finding"): 28, term: 24, rendering: 30, advice: 30},
        ),
        *(
            Sheet(
                str(kind.label), header, _places(f for f in findings if f.kind == kind), {rendering: 24, zh: 60, en: 70}
            )
            for kind in Kind
        ),
    ]
    write_xlsx(out, sheets)


def _status(use: Use) -> str:
    return str(Term.Status(use.status).label) if use.status else ""


def _pairs_at(places: Iterable[Place]) -> dict[int, Pair]:
    pairs = Pair.stored.select_related("document").only("zh", "en", "key", "document__name")
    return pairs.in_bulk({place.pair_id for place in places})


def _places(findings: Iterable[Finding]) -> Iterator[list[Value]]:
    every = ((finding, use, place) for finding in findings for use in finding.uses for place in use.places)
    for chunk in chunks(every, 500):
        pairs = _pairs_at(place for _finding, _use, place in chunk)
        for finding, use, place in chunk:
            if pair := pairs.get(place.pair_id):
                confirmed = _("yes") if place.confirmed else _("no")
                advice = " | ".join(finding.advice)
                yield [finding.term, use.text, advice, confirmed, pair.document.name, pair.key, pair.zh, pair.en]


def _mentions(corpus: Corpus, confirmed_only: bool) -> Iterator[tuple[Place, str, str, str, str]]:
    columns = ("pair", "zh_text", "zh_key", "en_text", "en_key")
    for table in (Link,) if confirmed_only else (Link, Candidate):
        rows = table.objects.filter(pair__corpus=corpus).order_by("pair__position").values_list(*columns)
        for pair_id, zh, zh_key, en, en_key in rows.iterator():
            yield Place(pair_id, table is Link), zh, zh_key, en, en_key
    lone = Span.objects.filter(pair__corpus=corpus, align_id=None).order_by("pair__position")
    for pair_id, side, text, key in lone.values_list("pair", "side", "text", "key").iterator():
        place = Place(pair_id, confirmed=True)
        yield (place, text, key, "", "") if side == "zh" else (place, "", "", text, key)


def _concepts_with(keys: Iterable[str]) -> dict[tuple[Side, str], dict[int, _Known]]:
    found: dict[tuple[Side, str], dict[int, _Known]] = defaultdict(dict)
    concepts: dict[int, _Known] = {}
    for chunk in chunks(keys, 500):
        having = Term.objects.filter(key__in=chunk).exclude(concept__state=OBSOLETE).values("concept")
        for term in Term.objects.filter(concept__in=having).annotate(state=models.F("concept__state")).order_by("pk"):
            side: Side = "zh" if term.language == "zh" else "en"
            known = concepts.setdefault(term.concept_id, _Known(term.state == APPROVED, {"zh": {}, "en": {}}))
            known.terms[side].setdefault(term.key, (term.text, term.status))
            found[side, term.key][term.concept_id] = known
    return found


def _judge(
    side: Side,
    key: str,
    renderings: dict[str, list[Place]],
    concepts: dict[int, _Known],
    names: dict[tuple[Side, str], str],
) -> Iterator[Finding]:
    other = _OTHER[side]
    approved = {pk: known for pk, known in concepts.items() if known.approved and key in known.allowed(side)}
    equivalents = {k: text for known in approved.values() for k, text in known.allowed(other).items()}
    listed = {k: status for known in approved.values() for k, (_text, status) in known.terms[other].items()}

    def finding(kind: Kind, pk: int | None, advice: Iterable[str], chosen: dict[str, list[Place]]) -> Finding:
        uses = [Use(names.get((other, k), ""), listed.get(k, ""), places) for k, places in chosen.items() if places]
        return Finding(kind, side, names[side, key], pk, list(advice), sorted(uses, key=lambda use: -len(use.places)))

    linked = {k: places for k, places in renderings.items() if k}
    if len(linked) > 1:
        yield finding(Kind.COMPETING, next(iter(approved or concepts), None), equivalents.values(), linked)
    for pk, known in concepts.items():
        if key not in known.allowed(side):
            # A word that is deprecated for one concept may be right for another.
            meant = {k: places for k, places in renderings.items() if k in known.terms[other] or not (k or approved)}
            yield finding(Kind.DEPRECATED, pk, known.allowed(side).values(), meant)
    if equivalents:
        otherwise = {k: places for k, places in linked.items() if k not in listed}
        otherwise[""] = _lacking(renderings.get("", []), other, equivalents.keys() | listed.keys())
        yield finding(Kind.MISSING, next(iter(approved)), equivalents.values(), otherwise)


def _lacking(places: list[Place], side: Side, keys: set[str]) -> list[Place]:
    """A term that is unlinked is still translated if an equivalent stands anywhere on the other side."""
    pairs = _pairs_at(places)
    texts = ((place, getattr(pairs[place.pair_id], side)) for place in places)
    return [place for place, text in texts if text.strip() and not any(holds_term(side, text, key) for key in keys)]
