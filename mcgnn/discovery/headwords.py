"""The form in which a phrase is listed."""

import re
from collections import Counter

from mcgnn.core.pairs import Side
from mcgnn.discovery import english, general
from mcgnn.discovery.tallies import Usage
from mcgnn.text.folding import citation_form

_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")


def headword(side: Side, usage: Usage) -> str:
    """The commonest spelling, in the singular, and with no capitals that a heading or a sentence's start explains."""
    if side == "zh":
        return usage.spellings.most_common(1)[0][0]
    forms: Counter[str] = Counter()
    plain = usage.spellings - usage.displayed
    for spelling, count in (plain or usage.spellings).items():
        forms[_singular(spelling if plain else _lowered(spelling), usage)] += count
    # Capitals are often emphasis or a feature's name (TOPIC), and a hyphen is more often forgotten than added.
    return max(forms, key=lambda form: (forms[form] * (3 if form.islower() else 1), form.count("-")))


def _lowered(spelling: str) -> str:
    """A word that is unknown to the dictionary in lower case is a name."""
    return _CAPITALISED.sub(lambda word: word[0] if english.is_name(word[0]) else word[0].lower(), spelling)


def _singular(spelling: str, usage: Usage) -> str:
    """Only if there is such a word: "rabies" has no singular."""
    form = citation_form([spelling], is_name=True)
    seen = any(other.lower() == form.lower() for other in usage.spellings)
    last_words = (re.split(r"\W", text.lower())[-1] for text in (form, spelling))
    return form if seen or general.is_singular(*last_words) else spelling
