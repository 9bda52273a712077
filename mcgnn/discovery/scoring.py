"""How the evidence is weighed. A score is a sum of parts that act like log odds: 1 more is about three times likelier.

The weights are round numbers, set by hand and checked on texts of different fields.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean

from mcgnn.core.pairs import Side
from mcgnn.discovery import general
from mcgnn.discovery.statements import Said
from mcgnn.discovery.tallies import Couple, Tallies, Usage

MODEL, STARTER = "model", "starter"
# Who else may vouch for a pair, from the most trusted to the least, and what that is worth at best.
SOURCES = {"reviewed": 6.0, "imported": 5.0, "glossary": 5.0, STARTER: 3.5, MODEL: 2.5}
SAID = {
    Said.INDEX: 3.0,
    Said.GLOSS: 2.0,
    Said.ABBREVIATION: 0.6,
    Said.DEFINITION: 1.1,
    Said.EMPHASIS: 1.1,
    Said.HEADING: 0.5,
    Said.QUOTED: 0.6,
}


def of_couple(tallies: Tallies, couple: Couple, zh: Usage, en: Usage) -> float:
    """By the text alone."""
    said = {*zh.said, *en.said, *([Said.GLOSS] if couple.glossed is not None else [])}
    return (
        _repeated(couple.count)
        + _translates(couple, zh, en)
        + _english(tallies, en)
        + _chinese(tallies, zh)
        + _said(said)
    )


def of_one_side(tallies: Tallies, side: Side, usage: Usage) -> float:
    """With no translation to confirm its edges, the phrase's own form and neighbours count for more."""
    if side == "en":
        own = 1.5 * _english(tallies, usage) - 2.5 * _is_name(usage) - 2.5 * all(map(str.isupper, usage.spellings))
    else:
        shape = 2 * math.log(_form(usage)) + 0.5 * (len(usage.words) > 1) - 2 * (len("".join(usage.words)) == 1)
        own = 2 * _chinese(tallies, usage) + 0.5 * _standing(usage) + shape
    return _repeated(usage.count) + own - 1.5 * _stuck(usage) + _said(usage.said)


def trust(best: Iterable[Couple]) -> dict[str, float]:
    """What each source is worth for this text, given the couples that the text alone puts first.

    The starter and the model come from one field. If they know few of these, the text is of another, and what they
    do find there is mostly an everyday word in another sense.
    """
    couples = list(best)
    known = Counter(source for couple in couples for source in couple.suggested)
    fit = {source: min(1, 0.25 + 1.5 * (known[source] + 1) / (len(couples) + 2)) for source in (STARTER, MODEL)}
    return {source: worth * fit.get(source, 1) for source, worth in SOURCES.items()}


def vouched(tallies: Tallies, couple: Couple, en: Usage | None, trusted: Mapping[str, float]) -> float:
    """The model has read the glossary, so where both agree the weaker counts less."""
    listed = max((trusted.get(source, 0) for source in couple.suggested if source != MODEL), default=0)
    modelled = trusted[MODEL] * math.sqrt(couple.confidence[MODEL] / max(couple.count, 1))
    if en:  # the model marks any compound of the field's words, and cannot know that this one is a chance meeting
        modelled /= 1 + 1.5 * _free(tallies, en)
    return max(listed, modelled) + 0.3 * min(listed, modelled)


def is_piece(usage: Usage) -> bool:
    """Whether it recurs, and always inside the same longer phrase."""
    return usage.count > 1 and usage.count in (*usage.before.values(), *usage.after.values())


def _repeated(count: int) -> float:
    """Past ten uses, more of them say little: general words have many too."""
    return 0.5 * math.log(min(max(count, 1), 10)) + 0.3 * math.log(max(count, 1)) - 0.4 * (count < 2)


def _translates(couple: Couple, zh: Usage, en: Usage) -> float:
    """Whether the two are each other's translation, with nothing missing or left over."""
    characters = sum(2 if word.isascii() else len(word) for word in zh.words)
    return (
        2.5 * (couple.mutual + 0.5) / (couple.aligned + 1)
        + (couple.strength + 0.4) / (couple.aligned + 1)
        + 0.4 * math.log(couple.count / max(en.count, couple.count))
        - 1.3 * abs(math.log((characters + 1) / (2.2 * len(en.words) + 1)))
    )


def _english(tallies: Tallies, usage: Usage) -> float:
    return (
        1.5 * math.log(_form(usage))
        + 0.25 * _special(tallies, "en", usage.words[-1:])
        + 0.15 * _rarity("en", usage)
        + 0.45 * _standing(usage)
        + 0.3 * (len(usage.words) > 1)
        - 0.3 * max(len(usage.words) - 2, 0)
        - 0.4 * _stuck(usage)
        - _is_name(usage) / len(usage.words) ** 2
        - 3 * general.is_about_the_text(usage.words)
    )


def _chinese(tallies: Tallies, usage: Usage) -> float:
    return (
        0.15 * _special(tallies, "zh", usage.words)
        + 0.5 * _rarity("zh", usage)
        + 0.15 * _standing(usage)
        - 0.4 * _stuck(usage)
        - ("的" in usage.words)
        - 0.9 * any(word.isascii() for word in usage.words)
    )


def _is_name(usage: Usage) -> bool:
    plain = usage.spellings - usage.displayed
    return bool(plain) and all(spelling.istitle() for spelling in plain)


def _form(usage: Usage) -> float:
    """How far it is built like a term."""
    return usage.form / usage.count if usage.count else 0.7


def _standing(usage: Usage) -> float:
    """0 if it always stands on its own, and the lower the more often it is part of something longer."""
    return math.log((usage.whole + 0.5) / (usage.count + 1))


def _free(tallies: Tallies, usage: Usage) -> float:
    """0 for a single word. High for a rare phrase whose words are all common here, such as "complex phrase"."""
    rarest = min(tallies.vocabulary["en"][word] for word in usage.words)
    return max(math.log((rarest + 1) / (usage.count + 1)), 0)


def _rarity(side: Side, usage: Usage) -> float:
    return fmean(min(general.rarity(side, word), 3) for word in usage.words)


def _special(tallies: Tallies, side: Side, words: Iterable[str]) -> float:
    """By how many powers of ten these words are commoner here than in general language."""
    counts, total = tallies.vocabulary[side], tallies.words[side] + 1
    return fmean(min(math.log10((counts[word] + 0.5) / total / general.frequency(side, word)), 3) for word in words)


def _stuck(usage: Usage) -> float:
    """From 0 to 1: how far it is only ever a piece of one longer phrase."""
    return (max((*usage.before.values(), *usage.after.values()), default=0) / (usage.count + 0.5)) ** 2


def _said(kinds: Iterable[Said]) -> float:
    """A term that is glossed is often in italics too, so each further sign counts half as much."""
    weights = sorted((SAID[kind] for kind in kinds), reverse=True)
    return sum(weight * 0.5**at for at, weight in enumerate(weights))
