"""How spans follow their text when pairs are cut, joined or corrected. Nothing here touches the database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import product

from annotation.suggesters.cover import Cover
from mcgnn.core.pairs import SIDES, Side, Span, from_groups, groups_of
from mcgnn.text.folding import search_key
from termbank.annotations import Place
from termbank.keys import term_key

MAX_DIFFERENCE = 4000  # characters between the first and last change, above which the comparison is rougher
LIKENESS = 0.5  # text that keeps no more than this share of its characters was replaced, as 宾语 by 谓语

_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Stretch:
    """Text of the old pair numbered `source`, which stands from `at` in the new text, give or take case and script."""

    source: int
    start: int
    end: int
    at: int


@dataclass(frozen=True, slots=True)
class Text:
    """One side of a new pair."""

    text: str
    stretches: tuple[Stretch, ...]


Draft = dict[Side, Text]


@dataclass(frozen=True, slots=True)
class Carried:
    spans: list[tuple[Span, ...]]  # for each new pair
    lost_spans: int
    lost_links: int
    reworded: int  # spans that were kept, though they are now another term


def joined(side: Side, *parts: tuple[int, str, int, int]) -> Text:
    """Each part is an old pair's number and text, and the bounds to take. Space at a cut is dropped."""
    text, stretches = "", []
    for source, old, start, end in parts:
        if start:
            start = end - len(old[start:end].lstrip())
        if end < len(old):
            end = start + len(old[start:end].rstrip())
        if old[start:end].strip():
            if side == "en" and text and not (text[-1].isspace() or old[start].isspace()):
                text += " "
            stretches.append(Stretch(source, start, end, len(text)))
            text += old[start:end]
    return Text(text, tuple(stretches))


def corrected(old: str, text: str) -> Text:
    """What the two have in common. Repeated letters leave open where a change lies, so each reading is listed."""
    old, new = _folded(old), _folded(text)
    head, tail = _shared(old, new), _shared(old[::-1], new[::-1])
    stretches = [Stretch(0, 0, head, 0), Stretch(0, len(old) - tail, len(old), len(new) - tail)]
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, before, after, autojunk=len(before) + len(after) > MAX_DIFFERENCE)
    for start, at, size in matcher.get_matching_blocks()[:-1]:
        start, at = start + head, at + head
        left = _shared(old[:start][::-1], new[:at][::-1])
        right = _shared(old[start + size :], new[at + size :])
        stretches.append(Stretch(0, start - left, start + size + right, at - left))
    return Text(text, tuple(stretches))


def carry(old: Sequence[Sequence[Span]], drafts: Sequence[Draft]) -> Carried:
    """Move each old pair's spans. A link holds where both its sides land in one pair; its spans stay either way."""
    groups: list[list[list[Span]]] = [[] for _draft in drafts]
    placed = [Cover() for _draft in drafts]
    lost_spans = lost_links = reworded = 0
    for source, spans in enumerate(old):
        for group in groups_of(spans):
            moved: list[list[Span]] = [[] for _draft in drafts]
            for span in group:
                for number, (side, start, end) in _landings(source, span, drafts):
                    new = replace(span, start=start, end=end, text=drafts[number][side].text[start:end])
                    if not placed[number].touches(new):
                        moved[number].append(new)
                        placed[number].add([new])
                        reworded += term_key(side, new.text) != term_key(side, span.text)
                        break
                else:
                    lost_spans += 1
            lost_links += len(group) > 1 and not any({span.side for span in each} == set(SIDES) for each in moved)
            for own, each in zip(groups, moved, strict=True):
                own.append(each)
    return Carried([from_groups(own) for own in groups], lost_spans, lost_links, reworded)


def carry_places(old: Sequence[frozenset[Place]], drafts: Sequence[Draft]) -> list[frozenset[Place]]:
    found = [next(_places(source, place, drafts), None) for source, places in enumerate(old) for place in places]
    return [frozenset(each[1] for each in found if each and each[0] == number) for number in range(len(drafts))]


def sources_of(draft: Draft) -> list[int]:
    """The old pairs that gave it text, the one that gave the most Chinese first."""
    stretches = [s for side in SIDES for s in sorted(draft[side].stretches, key=lambda s: s.start - s.end)]
    return list(dict.fromkeys(stretch.source for stretch in stretches))


def _shared(one: str, other: str) -> int:
    """How many characters they have in common at their start."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _folded(text: str) -> str:
    """Character for character, so that offsets hold."""
    keys = {ord(character): search_key(character) for character in set(text)}
    return text.translate({code: key for code, key in keys.items() if len(key) == 1})


def _landings(source: int, span: Span, drafts: Sequence[Draft]) -> Iterator[tuple[int, Place]]:
    """Where a span may go, best first: its own text, whole words at that, or else a corrected form of it."""
    unchanged = list(_places(source, span.place, drafts))
    yield from ((number, place) for number, place in unchanged if not _cuts_word(drafts[number], place))
    corrections = []
    for number, draft in enumerate(drafts):
        stretches = [stretch for stretch in draft[span.side].stretches if stretch.source == source]
        starts = {span.start - s.start + s.at for s in stretches if s.start <= span.start <= s.end}
        ends = {span.end - s.start + s.at for s in stretches if s.start <= span.end <= s.end}
        text = draft[span.side].text
        for start, end in {each for bounds in product(starts, ends) for each in _trimmed(text, *bounds)}:
            place = span.side, start, end
            likeness = SequenceMatcher(None, _folded(span.text), _folded(text[start:end])).ratio()
            if likeness > LIKENESS:
                corrections.append((_cuts_word(draft, place), -likeness, number, place))
    yield from ((number, place) for _cuts, _likeness, number, place in sorted(corrections))
    yield from unchanged


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The bounds with and without their outer words, which a correction next to the span may have brought in."""
    words = [word.span() for word in _WORD.finditer(text, start, end)]
    return ((first, last) for first, _end in words[:2] for _start, last in words[-2:] if first < last)


def _cuts_word(draft: Draft, place: Place) -> bool:
    """As "verb" does once it has become "verbs"."""
    side, start, end = place
    text = draft[side].text
    return side == "en" and any(0 < at < len(text) and text[at - 1 : at + 1].isalpha() for at in (start, end))


def _places(source: int, place: Place, drafts: Sequence[Draft]) -> Iterator[tuple[int, Place]]:
    side, start, end = place
    for number, draft in enumerate(drafts):
        for stretch in draft[side].stretches:
            if stretch.source == source and stretch.start <= start and end <= stretch.end:
                yield number, (side, start - stretch.start + stretch.at, end - stretch.start + stretch.at)
