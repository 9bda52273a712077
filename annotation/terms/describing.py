"""A row as the editor sees it: its terms, which of them start ticked, and why it is offered."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from annotation.models.discovery import RankedTerm
from annotation.terms import decisions
from annotation.terms.grouping import is_abbreviation
from annotation.terms.rows import Group
from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.folding import citation_form
from termbank import taxonomy
from termbank.formats.terms.records import ABBREVIATION
from termbank.keys import term_key
from termbank.models import Corpus, Role, Term, User
from termbank.models.decisions import Decision
from termbank.models.termbase import Acceptance
from termbank.people import access
from termbank.suggestions import ranking

RARE = 5  # a variant starts unticked if the commonest pair is more than this many times as frequent
UNTICKED = 3  # of a side, the most that are shown; the rarer ones are nearly all wrongly cut
SPELLINGS = 3  # of one term, beside the commonest

_NOT_NOUNS = ("al", "ic", "ed")
_SAID = {
    "index": (gettext_noop("indexed"), gettext_noop("indexed in %(place)s")),
    "gloss": (gettext_noop("glossed"), gettext_noop("glossed in %(place)s")),
    "abbreviation": (gettext_noop("abbreviated"), gettext_noop("abbreviated in %(place)s")),
    "definition": (gettext_noop("defined"), gettext_noop("defined in %(place)s")),
    "emphasis": (gettext_noop("emphasised"), gettext_noop("emphasised in %(place)s")),
    "heading": (gettext_noop("in a heading"), gettext_noop("in the heading of %(place)s")),
    "quoted": (gettext_noop("quoted"), gettext_noop("quoted in %(place)s")),
}
_VOUCHED = {
    ranking.REVIEWED: gettext_noop("confirmed in review"),
    ranking.IMPORTED: gettext_noop("labelled in the file"),
    ranking.GLOSSARY: gettext_noop("in your termbase"),
    ranking.STARTER: gettext_noop("in the starter glossary"),
}


@dataclass(frozen=True)
class RowTerm:
    side: Side
    text: str
    key: str
    count: int | None
    ticked: bool
    kind: str = ""
    note: str = ""  # "spelling", "guess" or "accepted"


class Held(NamedTuple):
    id: int
    state: str


@dataclass(frozen=True)
class Made:
    id: str
    action: str
    author: str  # empty if it comes from a corpus that the user may not see
    may_take_back: bool


@dataclass(frozen=True)
class Row:
    """Each side's headword is its first ticked term."""

    terms: list[RowTerm]
    pairs: list[RankedTerm] = field(default_factory=list)  # what a decision on the row settles
    count: int | None = None
    category: str = ""
    why: str = ""
    concept: Held | None = None
    decision: Made | None = None


def offered(groups: Sequence[Group]) -> list[Row]:
    categories = taxonomy.load()
    holding = _concepts_holding({key for one in groups for pair in one.undecided for key in (pair.zh_key, pair.en_key)})
    rows = []
    for group in groups:
        head = min(group.undecided, key=lambda pair: (pair.rank != pair.row, not (pair.zh and pair.en), pair.rank))
        pairs = [head, *(pair for pair in group.undecided if pair is not head)]
        usual = min(group.accepted, key=lambda pair: pair.rank != pair.row, default=head)
        most = max(pair.count for pair in (usual, *pairs) if pair is usual or not pair.one_sided)
        likely = [pair for pair in pairs if pair is usual or _is_likely(pair, usual, most)]
        codes: Counter[str] = Counter()
        for pair in likely:
            codes[categories.offered_for(pair.category)] += pair.count or 1
        count = head.count + sum(pair.count for pair in likely if pair is not head and pair.zh and pair.en)
        rows.append(
            Row(
                terms=[term for side in SIDES for term in _terms(side, pairs, likely, group.accepted)],
                pairs=pairs,
                count=count,
                category=next((code for code, _count in codes.most_common() if code), ""),
                why="; ".join(_reasons(head, count)),
                concept=next(filter(None, (_holder(pair, holding) for pair in pairs)), None),
            )
        )
    return rows


def decided(made: Sequence[Decision], corpus: Corpus, user: User) -> list[Row]:
    categories = taxonomy.load()
    role = access.role_in(user, corpus.pk) or Role.VIEWER
    visible = set(access.corpora_of(user).values_list("pk", flat=True))
    acceptances = Acceptance.objects.filter(act__in=[one.act for one in made if one.act], concept__merged_into=None)
    concepts = {act: Held(pk, state) for act, pk, state in acceptances.values_list("act", "concept", "concept__state")}
    return [
        Row(
            terms=[
                RowTerm(term.language, term.text, term_key(term.language, term.text), None, True, term.kind)
                for term in decisions.terms_of(decision)
            ],
            category=categories.current.get(decision.category, ""),
            concept=concepts.get(decision.act) if decision.act else None,
            decision=Made(
                str(decision.change_set),
                decision.action,
                str(decision.author) if decision.corpus_id in visible else "",
                role >= (Role.REVIEWER if decision.author == user else Role.CURATOR),
            ),
        )
        for decision in made
    ]


def _is_likely(pair: RankedTerm, head: RankedTerm, most: int) -> bool:
    """Whether a variant is probably right. One that is a part of the headword, or holds it, is probably cut wrongly."""
    if pair.one_sided and pair.zh and pair.en:
        return False
    glossed = any(said["kind"] == "gloss" for said in pair.evidence)
    if glossed or pair.source == ranking.GLOSSARY or not (pair.zh and pair.en):
        return True
    if pair.zh_key == head.zh_key and is_abbreviation(pair.en) and (pair.count > 1 or pair.en == head.abbreviation):
        return True
    keys = ((pair.zh_key, head.zh_key), (f" {pair.en_key} ", f" {head.en_key} "))
    nested = any(ours != theirs and (ours in theirs or theirs in ours) for ours, theirs in keys)
    return RARE * pair.count >= most and (pair.source in _VOUCHED or (pair.count > 1 and not nested))


def _without_derived(terms: Collection[RowTerm]) -> Iterator[RowTerm]:
    """Chinese has one word for "syntactic" and "syntax", or "inherit" and "inheritance". One noun stays ticked."""
    stems = set()
    for term in sorted(terms, key=lambda t: (t.note != "accepted", t.key.endswith(_NOT_NOUNS), -(t.count or 0))):
        if term.ticked and term.side == "en" and not term.kind:
            stem = tuple(word[:4] for word in term.key.split())
            yield replace(term, ticked=stem not in stems or term.note == "accepted")
            stems.add(stem)
        else:
            yield term


def _terms(
    side: Side, pairs: Sequence[RankedTerm], likely: Sequence[RankedTerm], accepted: Sequence[RankedTerm]
) -> list[RowTerm]:
    found: dict[str, RowTerm] = {}

    def add(text: str, count: int | None, ticked: bool, kind: str = "", note: str = "") -> None:
        if key := term_key(side, text):
            kind = ABBREVIATION if is_abbreviation(text) else kind
            old = found.get(key) or RowTerm(side, text, key, None, ticked, kind, note)
            total = (old.count or 0) + count if count is not None else old.count
            found[key] = replace(old, count=total, ticked=old.ticked or ticked, kind=old.kind or kind)

    sure = {getattr(pair, f"{side}_key") for pair in likely}
    for pair in accepted:
        add(getattr(pair, side), None, True, note="accepted")
    for pair in pairs:
        # A wrongly cut pair shares its uses with the right one, so it adds none to their common term.
        is_linked = pair in likely and pair.zh and pair.en and not pair.one_sided
        counted = pair is pairs[0] or is_linked or getattr(pair, f"{side}_key") not in sure
        guessed = pair.one_sided not in ("", side)
        count = pair.count if counted and not guessed else None
        add(getattr(pair, side), count, pair in likely, note="guess" if guessed else "")
    for pair in likely:
        add(pair.short if side == "zh" else pair.abbreviation, None, True, ABBREVIATION)
    terms = sorted(
        _without_derived(found.values()),
        key=lambda term: (
            term.note != "accepted",
            not term.ticked,
            bool(term.kind) and term.ticked,
            -(term.count or 0),
        ),
    )
    return [*terms[: sum(term.ticked for term in terms) + UNTICKED], *_spellings(side, pairs[0])]


def _spellings(side: Side, pair: RankedTerm) -> list[RowTerm]:
    """Other ways of writing the same term. Capitals and plurals are none."""

    def plain(text: str) -> str:
        return (citation_form([text]) if side == "en" else text).lower()

    counts: Counter[str] = Counter()
    written: dict[str, list[str]] = defaultdict(list)
    for text, count in pair.spellings.get(side, ()):
        counts[plain(text)] += count
        written[plain(text)].append(text)
    if not counts:
        return []
    usual = counts.pop(plain(getattr(pair, side)), 0)
    return [
        RowTerm(side, text, term_key(side, text), count, count > 1 and RARE * count >= usual, note="spelling")
        for spelling, count in counts.most_common(SPELLINGS)
        if (text := citation_form(written[spelling]) if side == "en" else written[spelling][0])
    ]


def _reasons(pair: RankedTerm, count: int) -> Iterator[str]:
    for said in [said for said in pair.evidence if said["kind"] in _SAID][:2]:
        bare, placed = _SAID[said["kind"]]
        place = said.get("section") or (said.get("page") and _("p. %(page)s") % {"page": said["page"]})
        yield _(placed) % {"place": place} if place else _(bare)
    yield ngettext("%(count)d use", "%(count)d uses", count) % {"count": count} if count else _("not in this corpus")
    if pair.one_sided and pair.zh and pair.en:
        yield _("seen in Chinese only") if pair.one_sided == "zh" else _("seen in English only")
    if pair.source in _VOUCHED:
        yield _(_VOUCHED[pair.source])
    if pair.probability is not None:
        yield _("the model is %(percent)d%% sure") % {"percent": min(99, round(100 * pair.probability))}


def _concepts_holding(keys: Collection[str]) -> dict[tuple[str, str], set[Held]]:
    found: dict[tuple[str, str], set[Held]] = defaultdict(set)
    for side, key, pk, state in Term.objects.filter(key__in=keys).values_list(
        "language", "key", "concept", "concept__state"
    ):
        found[side, key].add(Held(pk, state))
    return found


def _holder(pair: RankedTerm, holding: dict[tuple[str, str], set[Held]]) -> Held | None:
    having = [holding[side, key] for side, key in zip(SIDES, (pair.zh_key, pair.en_key), strict=True) if key]
    return min(set.intersection(*having), key=lambda held: (held.state != "approved", held.id), default=None)
