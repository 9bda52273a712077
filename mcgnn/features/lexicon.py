"""What the glossary and the training labels say about the strings in a pair, as input for the network."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mcgnn.core.glossary import Entry
from mcgnn.core.metrics import couples
from mcgnn.core.pairs import SIDES, Pair, Side
from mcgnn.features.graphs import Floats
from mcgnn.text.languages import CHINESE, ENGLISH, LANGUAGES
from mcgnn.text.matching import Match, Matcher


@dataclass
class Usage:
    """How a string was used in training: how often it occurred, as which categories, and linked to what."""

    occurrences: int = 0
    categories: Counter[str] = field(default_factory=Counter)
    counterparts: set[str] = field(default_factory=set)


Usages = dict[tuple[Side, str], Usage]
OTHER: dict[Side, Side] = {"zh": "en", "en": "zh"}


class Hint(NamedTuple):
    """A known string in a text. Two hints that share one of their `concepts` translate each other."""

    side: Side
    start: int
    end: int
    key: str
    reliability: float  # the share of its occurrences that are terms
    evidence: int
    trained: bool
    categories: dict[str, float]
    concepts: frozenset[object]


class Lexicon:
    """A glossary entry counts as one labelled occurrence, so a new one is read as any rare training term is."""

    def __init__(self, usages: Usages, glossaries: Sequence[Matcher] = ()) -> None:
        self.usages = usages
        self.glossaries = list(glossaries)
        self._labelled = _matcher_of(term for term, usage in usages.items() if usage.categories)

    def hints(self, pair: Pair) -> list[Hint]:
        hints: list[Hint] = []
        for side in SIDES:
            text = pair.text(side)
            found: dict[tuple[int, int, str], list[Entry]] = {
                (match.start, match.end, match.key): [] for match in self._labelled.all_matches(text, side)
            }
            for glossary in self.glossaries:
                for match in glossary.all_matches(text, side):
                    found.setdefault((match.start, match.end, match.key), []).extend(match.entries)
            hints += (self._hint(side, *place, entries) for place, entries in found.items())
        return hints

    def _hint(self, side: Side, start: int, end: int, key: str, entries: Sequence[Entry]) -> Hint:
        usage = self.usages.get((side, key)) or Usage()
        categories = dict[str, float](usage.categories)
        labelled, occurrences = usage.categories.total(), usage.occurrences
        if entries:
            labelled += 1
            occurrences += 2 if all(entry.everyday for entry in entries) else 1
            for entry in entries:
                categories[entry.category] = categories.get(entry.category, 0) + 1 / len(entries)
        linked = [(key, other) if side == "zh" else (other, key) for other in usage.counterparts]
        return Hint(
            side,
            start,
            end,
            key,
            reliability=labelled / max(occurrences, labelled),
            evidence=occurrences,
            trained=usage.occurrences > 0,
            categories={category: count / labelled for category, count in categories.items()},
            concepts=frozenset([*linked, *entries]),
        )


def usages_of(folds: Sequence[Sequence[Pair]], glossary: Matcher) -> list[Usages]:
    """For each fold, the usage of every string that is in the glossary or labelled in any fold."""
    labelled = _matcher_of(
        {(span.side, LANGUAGES[span.side].key(span.text)) for fold in folds for pair in fold for span in pair.spans}
    )
    tables: list[Usages] = []
    for fold in folds:
        usages: Usages = defaultdict(Usage)
        for pair in fold:
            for side in SIDES:
                matches = labelled.all_matches(pair.text(side), side) + glossary.all_matches(pair.text(side), side)
                for _, key in {(match.start, match.key) for match in matches if _counts_against(match, pair)}:
                    usages[side, key].occurrences += 1
            for span in pair.spans:
                usage = usages[span.side, LANGUAGES[span.side].key(span.text)]
                usage.occurrences += 1
                usage.categories[span.category] += 1
            for zh, en in couples(pair):
                usages["zh", CHINESE.key(zh.text)].counterparts.add(ENGLISH.key(en.text))
                usages["en", ENGLISH.key(en.text)].counterparts.add(CHINESE.key(zh.text))
        tables.append(usages)
    return tables


def merged(tables: Iterable[Usages]) -> Usages:
    usages: Usages = defaultdict(Usage)
    for table in tables:
        for term, usage in table.items():
            usages[term].occurrences += usage.occurrences
            usages[term].categories.update(usage.categories)
            usages[term].counterparts.update(usage.counterparts)
    return dict(usages)


def usages_to_json(usages: Usages) -> list[Any]:
    return [
        [*term, usage.occurrences, dict(usage.categories), sorted(usage.counterparts)]
        for term, usage in sorted(usages.items())
    ]


def usages_from_json(rows: Iterable[Any]) -> Usages:
    """Keys are made again, since the model may be older than the rule for them."""
    return merged(
        {
            (side, LANGUAGES[side].key(key)): Usage(
                occurrences, Counter(categories), {LANGUAGES[OTHER[side]].key(each) for each in counterparts}
            )
        }
        for side, key, occurrences, categories, counterparts in rows
    )


def _matcher_of(terms: Iterable[tuple[Side, str]]) -> Matcher:
    return Matcher(Entry((key,), ()) if side == "zh" else Entry((), (key,)) for side, key in terms)


def _counts_against(match: Match, pair: Pair) -> bool:
    """Undecided text is no evidence against a string, nor is standing inside a term, which is counted separately."""
    if pair.is_partial:
        return (match.side, match.start, match.end) in pair.rejected
    return not any(match.end <= span.end and span.start <= match.start for span in pair.spans_on(match.side))


class Located(NamedTuple):
    """A hint counted in the units of an example. It is `paired` if its translation is on the other side."""

    start: int
    end: int
    hint: Hint
    paired: bool


_STRENGTHS = 4


def feature_count(categories: Sequence[str]) -> int:
    return 6 * _STRENGTHS + len(categories)


def unit_features(located: Sequence[Located], length: int, categories: Sequence[str]) -> Floats:
    """[units, features]: the strength of the longest hint and of any hint that begins, continues or ends at a unit."""
    features = np.zeros((length, feature_count(categories)), dtype=np.float32)
    places = features[:, : 6 * _STRENGTHS].reshape(length, 2, 3, _STRENGTHS)
    taken: set[int] = set()
    for start, end, hint, paired in sorted(located, key=lambda one: (one.hint.reliability < 0.25, one.start - one.end)):
        is_longest = taken.isdisjoint(range(start, end))
        certainty = hint.reliability * math.log1p(hint.evidence) / 2
        strength = np.array([0.5, hint.reliability, certainty, hint.reliability * paired], dtype=np.float32)
        for role, units in enumerate((slice(start, start + 1), slice(start + 1, end), slice(end - 1, end))):
            target = places[units, int(is_longest), role]
            np.maximum(target, strength, out=target)
        if is_longest:
            taken.update(range(start, end))
            features[start:end, 6 * _STRENGTHS :] = [hint.categories.get(category, 0) for category in categories]
    return features
