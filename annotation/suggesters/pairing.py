"""Which Chinese mention of a known term goes with which English one."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from mcgnn.core.glossary import Entry
from mcgnn.text.matching import Match


class Linked(NamedTuple):
    matches: list[Match]
    entry: Entry


def link(
    zh: Sequence[Match], en: Sequence[Match], lengths: Mapping[str, int], is_own: Callable[[Entry], bool] = bool
) -> list[Linked]:
    """Mentions of a concept pair off in order. One left over joins the link of the nearest counterpart.

    Each side's matches are in order, and `lengths` are those of the two texts. Entries that are `is_own` choose first.
    """
    mentions: dict[int, tuple[Entry, list[Match], list[Match]]] = {}
    for match in (*zh, *en):
        for entry in match.entries:
            if match.side == "zh":
                mentions.setdefault(id(entry), (entry, [], []))[1].append(match)
            elif id(entry) in mentions:
                mentions[id(entry)][2].append(match)
    shared = sorted((one for one in mentions.values() if one[2]), key=lambda one: not is_own(one[0]))

    groups: list[Linked] = []
    group_of: dict[int, Linked] = {}
    for entry, all_zh, all_en in shared:
        free = [[match for match in matches if id(match) not in group_of] for matches in (all_zh, all_en)]
        few, many = sorted(free, key=len)
        if 0 < len(few) < len(many):
            closest = sorted(many, key=partial(_distance, few, lengths))[: len(few)]
            many[:] = sorted(closest, key=lambda match: match.start)
        for couple in zip(*free, strict=False):
            groups.append(group := Linked(list(couple), entry))
            group_of.update(dict.fromkeys(map(id, couple), group))
    for entry, all_zh, all_en in shared:
        for matches, others in ((all_zh, all_en), (all_en, all_zh)):
            spares = [match for match in matches if id(match) not in group_of and len(match.key) > 1]
            for spare in spares:
                host = group_of.get(id(_nearest(others, lengths, spare)))
                if host and (is_own(entry) or not is_own(host.entry)):
                    host.matches.append(spare)
                    group_of[id(spare)] = host
    return groups


def _nearest(others: Sequence[Match], lengths: Mapping[str, int], match: Match) -> Match:
    """Of the other side's matches, in order, the one that stands most nearly as far into its sentence."""
    place = match.start * lengths[others[0].side] / lengths[match.side]
    at = bisect(others, place, key=lambda other: other.start)
    return min(others[max(at - 1, 0) : at + 1], key=lambda other: abs(other.start - place))


def _distance(others: Sequence[Match], lengths: Mapping[str, int], match: Match) -> float:
    other = _nearest(others, lengths, match)
    return abs(other.start / lengths[other.side] - match.start / lengths[match.side])
