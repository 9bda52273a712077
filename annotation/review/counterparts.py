"""What the termbase can say about a span that a reviewer has just marked."""

from dataclasses import dataclass

from annotation.review import blind
from annotation.suggesters import termbase
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Side
from mcgnn.text.matching import Matcher
from termbank.annotations import Place
from termbank.models import Pair

LONGEST_TERM = 200
HEADS = 4  # how many shorter forms of an unknown term are tried


@dataclass(frozen=True, slots=True)
class Rendering:
    start: int
    end: int
    category: str


@dataclass(frozen=True, slots=True)
class Known:
    category: str = ""
    renderings: tuple[Rendering, ...] = ()


def known(pair: Pair, place: Place) -> Known:
    side, start, end = place
    text = getattr(pair, side)[start:end].strip()
    if not 0 < len(text) <= LONGEST_TERM or blind.hides_help(pair):
        return Known()
    if not (found := termbase.counterparts(side, text)):
        return Known(_category_of_head(side, text))
    other: Side = "en" if side == "zh" else "zh"
    matcher = Matcher(Entry((each.text,), (each.text,), each.category) for each in found)
    matches = matcher.matches(getattr(pair, other), other)
    renderings = tuple(Rendering(match.start, match.end, match.entries[0].category) for match in matches)
    return Known(next((each.category for each in found if each.category), ""), renderings)


def _category_of_head(side: Side, text: str) -> str:
    """Terms are head-final in both languages, and usually share their head's category: 舌尖前元音 is a 元音."""
    units, joint, shortest = (list(text), "", 2) if side == "zh" else (text.split(), " ", 1)
    for length in reversed(range(shortest, min(len(units), shortest + HEADS))):
        for counterpart in termbase.counterparts(side, joint.join(units[-length:])):
            if counterpart.category:
                return counterpart.category
    return ""
