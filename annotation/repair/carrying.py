"""How spans follow their text when pairs are cut, joined or corrected. Nothing here touches the database."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from mcgnn.core.pairs import SIDES, Side, Span, from_groups, groups_of
from termbank.annotations import Place

MAX_DIFFERENCE = 4000  # characters between the first and last change, above which the comparison is rougher


@dataclass(frozen=True, slots=True)
class Stretch:
    """Text of the old pair numbered `source`, which stands unchanged from `at` in the new text."""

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


def corrected(old: str, new: str) -> Text:
    """What the two have in common. Repeated letters leave open where a change lies, so each reading is listed."""
    head, tail = _shared(old, new), _shared(old[::-1], new[::-1])
    stretches = [Stretch(0, 0, head, 0), Stretch(0, len(old) - tail, len(old), len(new) - tail)]
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, before, after, autojunk=len(before) + len(after) > MAX_DIFFERENCE)
    for start, at, size in matcher.get_matching_blocks()[:-1]:
        start, at = start + head, at + head
        left = _shared(old[:start][::-1], new[:at][::-1])
        right = _shared(old[start + size :], new[at + size :])
        stretches.append(Stretch(0, start - left, start + size + right, at - left))
    return Text(new, tuple(stretches))


def carry(old: Sequence[Sequence[Span]], drafts: Sequence[Draft]) -> Carried:
    """Move each old pair's spans. A link holds where both its sides land in one pair; its spans stay either way."""
    groups: list[list[list[Span]]] = [[] for _draft in drafts]
    placed: list[list[Span]] = [[] for _draft in drafts]
    lost_spans = lost_links = 0
    for source, spans in enumerate(old):
        for group in groups_of(spans):
            moved: list[list[Span]] = [[] for _draft in drafts]
            for span in group:
                for number, (_side, start, end) in _places(source, span.place, drafts):
                    new = replace(span, start=start, end=end)
                    if not any(new.overlaps(other) for other in placed[number]):
                        moved[number].append(new)
                        placed[number].append(new)
                        break
                else:
                    lost_spans += 1
            lost_links += len(group) > 1 and not any({span.side for span in each} == set(SIDES) for each in moved)
            for own, each in zip(groups, moved, strict=True):
                own.append(each)
    return Carried([from_groups(own) for own in groups], lost_spans, lost_links)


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


def _places(source: int, place: Place, drafts: Sequence[Draft]) -> Iterator[tuple[int, Place]]:
    side, start, end = place
    for number, draft in enumerate(drafts):
        for stretch in draft[side].stretches:
            if stretch.source == source and stretch.start <= start and end <= stretch.end:
                yield number, (side, start - stretch.start + stretch.at, end - stretch.start + stretch.at)
