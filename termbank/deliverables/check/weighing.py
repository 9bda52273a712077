"""Grouping places by their rendering, and judging which departures from the glossary are worth a translator's time."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import ahocorasick

from mcgnn.core.pairs import SIDES, Side
from mcgnn.discovery import general
from mcgnn.text.folding import citation_form
from termbank import starter
from termbank.deliverables.check.surveying import Text, Use, forms_of, is_short
from termbank.formats.printing.ordering import OTHER, headword
from termbank.formats.terms.records import ADMITTED, DEPRECATED, ConceptRecord
from termbank.keys import term_key

NAMED = 0.3  # the least confidence at which a phrase is called the rendering
NAMED_BESIDE_USUAL = 0.7  # the same where the pair also has the usual rendering: translators seldom repeat a term
WORTH_SENDING = 0.0


@dataclass(frozen=True)
class Group:
    """The places where a term has one rendering, which is empty where none was found.

    `side` is the original's. `worth` is in log odds, and None for a rendering that the glossary allows.
    """

    concept: int
    side: Side
    text: str
    uses: Sequence[Use]
    worth: float | None = None

    @property
    def key(self) -> str:
        return term_key(OTHER[self.side], self.text)

    @property
    def is_doubtful(self) -> bool:
        return self.worth is not None and self.worth < WORTH_SENDING


def weighed(
    uses: Sequence[Use],
    texts: Sequence[Text],
    records: Mapping[int, ConceptRecord],
    unconfirmed: Collection[tuple[int, str, str]] = (),
) -> list[Group]:
    """`unconfirmed` holds the concept, side and key of each admitted term that nobody has compared with its rival."""
    by_term: dict[tuple[int, Side], list[Use]] = defaultdict(list)
    for use in uses:
        by_term[use.concept, use.side].append(use)
    groups = {term: list(_grouped(own, records[term[0]])) for term, own in by_term.items()}
    held = _pairs_holding([group for own in groups.values() for group in own], texts)
    found = []
    for (pk, side), own in groups.items():
        record, other = records[pk], OTHER[side]
        allowed = {
            key
            for term in record.terms_in(other)
            if term.status != DEPRECATED
            and (
                (pk, other, key := term_key(other, term.text)) not in unconfirmed
                or term.status != ADMITTED
                or is_short(term)
            )
        }
        usual = sum(len(group.uses) for group in own if group.key in allowed)
        places = sum(len(group.uses) for group in own)
        for group in own:
            worth = None if group.key in allowed else _worth(group, record, usual, places, held[other, group.text])
            found.append(replace(group, worth=worth))
    return found


def _grouped(uses: Sequence[Use], record: ConceptRecord) -> Iterator[Group]:
    """A rendering that is sure at one place of the term is believed at its others."""
    side = OTHER[uses[0].side]
    forms = forms_of(side, headword(record, side))
    usual = headword(record, side).lower()
    uses = [
        use
        for use in uses
        if use.listed or not (use.repeated and (forms.search(use.spelling) or use.spelling.lower() in usual))
    ]
    keys = [term_key(side, use.listed or use.spelling) for use in uses]
    sure = {
        key
        for key, use in zip(keys, uses, strict=True)
        if use.confidence >= (NAMED_BESIDE_USUAL if use.repeated else NAMED)
    }
    by_key: dict[str, list[Use]] = defaultdict(list)
    for key, use in zip(keys, uses, strict=True):
        if key and key in sure:
            by_key[key].append(use)
        elif not use.repeated:
            by_key[""].append(replace(use, rendering=None))
    for own in by_key.values():
        spellings = Counter(use.spelling for use in own)
        spelt = citation_form(spellings) if side == "en" else spellings.most_common(1)[0][0]
        yield Group(own[0].concept, own[0].side, next((use.listed for use in own if use.listed), spelt), own)


def _worth(group: Group, record: ConceptRecord, usual: int, places: int, held: int) -> float:
    """`usual` of the term's `places` have an allowed rendering, and `held` pairs of the corpus have this one."""
    other, count = OTHER[group.side], len({use.text.pair_id for use in group.uses})
    if any(term.text == group.text and term.status == DEPRECATED for term in record.terms_in(other)):
        return 20 + math.log(count)
    term = term_key(group.side, group.uses[0].text.side(group.side)[slice(*group.uses[0].term)])
    worth = -8.6 + 0.5 * math.log(count) + _technicality(group.side, term)
    worth -= 1.5 * (record.everyday or (group.side, term) in _everyday())
    worth += 3 * (usual + len(group.uses)) / places  # a word that is rendered in many ways is not used as a term
    if not group.text:
        return min(worth - 1, WORTH_SENDING - 2)
    worth += max(1.5 * use.confidence + 5.5 * use.fit for use in group.uses)
    worth += 2.5 * math.sqrt(min(count / max(held, 1), 1))  # it renders little else
    worth += any(use.listed for use in group.uses) + bool(usual) - 1 - all(use.repeated for use in group.uses)
    head = term_key(other, headword(record, other))
    return worth - 2 * (group.key in head) - (other == "zh" and len(group.key) < 2)


def _technicality(side: Side, key: str) -> float:
    """From -2 for a common word to 1.5 for a phrase or a rare word."""
    return 1.5 if " " in key else max(-2.0, min(1.5, 1.5 * (general.rarity(side, key) - 2)))


@cache
def _everyday() -> set[tuple[Side, str]]:
    marked = [entry for entry in starter.entries() if entry.everyday]
    return {(side, term_key(side, text)) for entry in marked for side in SIDES for text in getattr(entry, side)}


def _pairs_holding(groups: Sequence[Group], texts: Sequence[Text]) -> Counter[tuple[Side, str]]:
    found: Counter[tuple[Side, str]] = Counter()
    for side in SIDES:
        automaton = ahocorasick.Automaton()
        for group in groups:
            if group.text and OTHER[group.side] == side:
                automaton.add_word(group.text.lower(), (side, group.text))
        automaton.make_automaton()
        for text in texts if len(automaton) else ():
            found.update({rendering for _end, rendering in automaton.iter(text.side(side).lower())})
    return found
