"""How the evidence is weighed. A score is a sum of terms that act like log odds; docs/discovery.md has the reasons."""

import math
from collections import Counter
from statistics import fmean

from mcgnn.core.pairs import Side
from mcgnn.discovery import general
from mcgnn.discovery.statements import Said
from mcgnn.discovery.tallies import Couple, Tallies, Usage

MODEL = "model"
# Who else may vouch for a pair, from the most trusted to the least, and what that is worth.
SOURCES = {"reviewed": 5.0, "imported": 4.0, "glossary": 4.0, "starter": 2.5, MODEL: 2.5}
SAID = {
    Said.INDEX: 3.0,
    Said.GLOSS: 1.5,
    Said.ABBREVIATION: 0.7,
    Said.DEFINITION: 1.0,
    Said.EMPHASIS: 1.0,
    Said.HEADING: 0.5,
    Said.QUOTED: 0.6,
}
W = {
    "n": 0.75,
    "once": 0.5,
    "mutual": 2.2,
    "strength": 1.0,
    "she": 0.35,
    "shz": 0.1,
    "ratio": 0.7,
    "form": 1.0,
    "zform": 0.2,
    "de": 0.9,
    "latin": 0.8,
    "ke": 0.2,
    "kz": 0.4,
    "rare": 0.35,
    "ewhole": 0.5,
    "zwhole": 0.25,
    "again": 0.4,
    "multi": 0.3,
    "long": 0.3,
    "stuck": 0.5,
    "name": 0.3,
}


def of_couple(tallies: Tallies, couple: Couple, zh: Usage, en: Usage) -> float:
    return (
        _repeated(couple.count)
        + _translates(couple, zh, en)
        + _english(tallies, en)
        + _chinese(tallies, zh)
        + _said({*zh.said, *en.said, *([Said.GLOSS] if couple.glossed is not None else [])})
        + _vouched(couple)
    )


def of_one_side(tallies: Tallies, side: Side, usage: Usage, lone: Couple | None) -> float:
    """With no translation to confirm its edges, the phrase's own form and neighbours count for more."""
    own = (
        _english(tallies, usage) + 0.4 * _special(tallies, side, usage)
        if side == "en"
        else 2 * _chinese(tallies, usage) + 1.5 * math.log(_form(usage))
    )
    return (
        _repeated(usage.count)
        + own
        - 2 * _stuck(usage)
        + _said(set(usage.said))
        + (_vouched(lone) if lone else 0)
        - 0.5
    )


def _repeated(count: int) -> float:
    return W["n"] * math.log(max(count, 1)) - W["once"] * (count < 2)


def _translates(couple: Couple, zh: Usage, en: Usage) -> float:
    """Whether the two are each other's translation, with nothing missing or left over."""
    lengths = sum(2 if word.isascii() else len(word) for word in zh.words) / 2.2 / len(en.words)
    return (
        W["mutual"] * (couple.mutual + 0.5) / (couple.aligned + 1)
        + W["strength"] * (couple.strength + 0.4) / (couple.aligned + 1)
        + W["she"] * math.log(couple.count / max(en.count, couple.count))
        + W["shz"] * math.log(couple.count / max(zh.count, couple.count))
        - W["ratio"] * abs(math.log(lengths))
    )


def _english(tallies: Tallies, usage: Usage) -> float:
    plain = usage.spellings - usage.displayed
    return (
        W["form"] * math.log(_form(usage))
        + W["ke"] * _special(tallies, "en", usage)
        + W["rare"] * fmean(min(general.rarity("en", word), 3) for word in usage.words)
        + W["ewhole"] * math.log((usage.whole + 0.5) / (usage.count + 1))
        + W["again"] * usage.again / (usage.count + 1)
        + W["multi"] * (len(usage.words) > 1)
        - W["long"] * max(len(usage.words) - 2, 0)
        - W["stuck"] * _stuck(usage)
        - W["name"] * (bool(plain) and all(spelling.istitle() for spelling in plain))
    )


def _chinese(tallies: Tallies, usage: Usage) -> float:
    return (
        W["zform"] * math.log(_form(usage))
        + W["kz"] * _special(tallies, "zh", usage)
        + W["zwhole"] * math.log((usage.whole + 0.5) / (usage.count + 1))
        - W["de"] * ("的" in usage.words)
        - W["latin"] * any(word.isascii() for word in usage.words)
    )


def _form(usage: Usage) -> float:
    return usage.form / usage.count if usage.count else 0.7


def _special(tallies: Tallies, side: Side, usage: Usage) -> float:
    """By how many powers of ten its words are commoner here than in general language."""
    rates = (
        (tallies.vocabulary[side][word] + 0.5) / (tallies.words[side] + 1) / general.frequency(side, word)
        for word in usage.words
    )
    return fmean(min(math.log10(rate), 3) for rate in rates)


def _stuck(usage: Usage) -> float:
    """From 0 to 1: how far it is only ever a piece of one longer phrase."""

    def share(neighbours: Counter[str]) -> float:
        return max(neighbours.values(), default=0) / (usage.count + 0.5)

    return max(share(usage.before), share(usage.after)) ** 2


def _said(kinds: set[Said]) -> float:
    """A term that is glossed is often in italics too, so each further sign counts half as much."""
    return sum(weight / 2**at for at, weight in enumerate(sorted(map(SAID.__getitem__, kinds), reverse=True)))


def _vouched(couple: Couple) -> float:
    listed = max((SOURCES.get(source, 0) for source in couple.suggested if source != MODEL), default=0)
    share = couple.confidence[MODEL] / 100 / max(couple.count, 1)
    return listed + SOURCES[MODEL] * math.sqrt(share) / (2 if listed else 1)
