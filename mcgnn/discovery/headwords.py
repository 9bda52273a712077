"""The form in which a phrase is listed."""

import re
from collections import Counter

from mcgnn.core.pairs import Side
from mcgnn.discovery import general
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
        forms[_singular(spelling if plain else _CAPITALISED.sub(lambda word: word[0].lower(), spelling), usage)] += (
            count
        )
    return forms.most_common(1)[0][0]


def _singular(spelling: str, usage: Usage) -> str:
    """Only if there is such a word: "diabetes" has no singular."""
    form = citation_form([spelling], is_name=True)
    last = re.split(r"\W", form.lower())[-1]
    seen = any(other.lower() == form.lower() for other in usage.spellings)
    return form if seen or general.is_singular(last, re.split(r"\W", spelling.lower())[-1]) else spelling
