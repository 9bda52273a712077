"""The equivalents, in a corpus, of terms that someone names in one language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Side
from mcgnn.discovery import glosses, linking, survey
from mcgnn.discovery.headwords import headword
from mcgnn.discovery.linking import Passage, Reading
from mcgnn.discovery.tallies import Usage
from mcgnn.discovery.words import Phrase
from mcgnn.text.languages import LANGUAGES
from mcgnn.text.matching import Matcher

_SMALLEST_SHARE = 0.1  # of the commonest equivalent's weight


@dataclass(frozen=True, slots=True)
class Equivalent:
    text: str
    count: int


def find(terms: Sequence[str], side: Side, passages: Iterable[Passage]) -> dict[str, list[Equivalent]]:
    """Each term's equivalents, likeliest first. Pairs that lack the terms help too: they tell what other words mean."""
    other: Side = "en" if side == "zh" else "zh"
    matcher = Matcher(Entry((term,), (term,)) for term in terms)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    displayed: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    named = {LANGUAGES[side].key(term): term for term in terms}
    for block in survey.blocks(_with_terms(linking.read(passage), side, matcher) for passage in passages):
        matrices = linking.strengths(block)
        counts = Counter(phrase.key for reading in block for phrase in reading.zh.phrases)
        for reading, matrix, links in zip(block, matrices, linking.links(block, matrices, side, named), strict=True):
            found = []
            for link in links:
                own, phrase = (link.zh, link.en) if side == "zh" else (link.en, link.zh)
                found.append(
                    (own.key, reading.side(other).spelling(phrase), link.strength * phrase.form, not phrase.first)
                )
            for gloss in glosses.read(reading, matrix, counts):
                own_text, text = (gloss.zh, gloss.en) if side == "zh" else (gloss.en, gloss.zh)
                if gloss.stated and (key := LANGUAGES[side].key(own_text)) in named:
                    found = [one for one in found if one[0] != key] + [(key, text, 2, False)]
            for key, text, weight, opens in found:
                keys = key, LANGUAGES[other].key(text)
                weights[key][keys[1]] += weight
                spellings[keys][text] += 1
                displayed[keys][text] += opens

    def listed(key: str) -> list[Equivalent]:
        least = _SMALLEST_SHARE * max(weights[key].values(), default=0)
        best = sorted((one for one in weights[key] if weights[key][one] >= least), key=lambda one: -weights[key][one])
        usages = (Usage((), spellings=spellings[key, one], displayed=displayed[key, one]) for one in best)
        return [Equivalent(headword(other, usage), usage.spellings.total()) for usage in usages]

    return {term: listed(LANGUAGES[side].key(term)) for term in terms}


def _with_terms(reading: Reading, side: Side, matcher: Matcher) -> Reading:
    """A named term is a phrase wherever it stands, whatever it is built like."""
    sentence = reading.side(side)
    phrases = {phrase[:3]: phrase for phrase in sentence.phrases}
    for match in matcher.all_matches(sentence.text, side):
        if words := sentence.within(match.start, match.end):
            phrases[words.start, words.stop, match.key] = Phrase(words.start, words.stop, match.key, 1.0)
    sentence = replace(sentence, phrases=list(phrases.values()))
    return replace(reading, zh=sentence) if side == "zh" else replace(reading, en=sentence)
