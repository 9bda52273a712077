"""The equivalents, in a corpus, of terms that someone names in one language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Side
from mcgnn.discovery import glosses, linking, survey
from mcgnn.discovery.headwords import headword
from mcgnn.discovery.linking import Passage, Reading
from mcgnn.discovery.tallies import Usage
from mcgnn.discovery.words import Phrase
from mcgnn.text.languages import LANGUAGES
from mcgnn.text.matching import Matcher

_GLOSS = 2.0  # a gloss weighs as much as two sure links
_SMALLEST_SHARE = 0.1  # of the commonest equivalent's weight


@dataclass(frozen=True, slots=True)
class Equivalent:
    text: str
    count: int


class _Use(NamedTuple):
    """One place where the term with this key is rendered as `text`."""

    key: str
    text: str
    weight: float
    opens_sentence: bool = False


def find(terms: Sequence[str], side: Side, passages: Iterable[Passage]) -> dict[str, list[Equivalent]]:
    """Each term's equivalents, likeliest first. Pairs that lack the terms help too: they tell what other words mean."""
    other: Side = "en" if side == "zh" else "zh"
    matcher = Matcher(Entry((term,), (term,)) for term in terms)
    keys = {term: LANGUAGES[side].key(term) for term in terms}
    named = set(keys.values())
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    usages: dict[tuple[str, str], Usage] = defaultdict(lambda: Usage(()))
    for block in survey.blocks(_with_terms(linking.read(passage), side, matcher) for passage in passages):
        for use in _uses(block, side, other, named):
            rendering = LANGUAGES[other].key(use.text)
            weights[use.key][rendering] += use.weight
            usages[use.key, rendering].spellings[use.text] += 1
            usages[use.key, rendering].displayed[use.text] += use.opens_sentence

    def listed(key: str) -> list[Equivalent]:
        best = sorted(weights[key].items(), key=lambda item: -item[1])
        kept = (usages[key, rendering] for rendering, weight in best if weight >= _SMALLEST_SHARE * best[0][1])
        return [Equivalent(headword(other, usage), usage.spellings.total()) for usage in kept]

    return {term: listed(key) for term, key in keys.items()}


def _uses(block: Sequence[Reading], side: Side, other: Side, named: set[str]) -> Iterator[_Use]:
    """Where a sentence glosses a term, the gloss counts in place of the alignment."""
    matrices = linking.strengths(block)
    counts = Counter(phrase.key for reading in block for phrase in reading.zh.phrases)
    for reading, matrix, links in zip(block, matrices, linking.links(block, matrices, side, named), strict=True):
        stated = (gloss for gloss in glosses.read(reading, matrix, counts) if gloss.stated)
        glossed = {LANGUAGES[side].key(getattr(gloss, side)): getattr(gloss, other) for gloss in stated}
        yield from (_Use(key, text, _GLOSS) for key, text in glossed.items() if key in named)
        for link in links:
            if (key := link.on(side).key) not in glossed:
                phrase = link.on(other)
                yield _Use(key, reading.side(other).spelling(phrase), link.strength * phrase.form, not phrase.first)


def _with_terms(reading: Reading, side: Side, matcher: Matcher) -> Reading:
    """A named term is a phrase wherever it stands, whatever it is built like."""
    sentence = reading.side(side)
    phrases = {phrase[:3]: phrase for phrase in sentence.phrases}
    for match in matcher.all_matches(sentence.text, side):
        if words := sentence.within(match.start, match.end):
            phrases[words.start, words.stop, match.key] = Phrase(words.start, words.stop, match.key, 1.0)
    sentence = replace(sentence, phrases=list(phrases.values()))
    return replace(reading, zh=sentence) if side == "zh" else replace(reading, en=sentence)
