"""From a corpus to its ranked terms."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mcgnn.core.pairs import SIDES, Side
from mcgnn.discovery import scoring
from mcgnn.discovery.headwords import headword
from mcgnn.discovery.linking import Passage
from mcgnn.discovery.statements import Said
from mcgnn.discovery.survey import survey
from mcgnn.discovery.tallies import Couple, Tallies
from mcgnn.text.languages import CHINESE

DISCOVERY = "discovery"
MOST_TERMS = 20_000
LOWEST_SCORE = 1.5
MOST_SPELLINGS = 8


class Evidence(NamedTuple):
    kind: Said
    passage: int  # its `number`


@dataclass(frozen=True, slots=True)
class Term:
    """If `one_sided` names a side, the term was seen there, and the other side is a guess or empty."""

    zh: str
    en: str
    score: float
    count: int
    source: str
    category: str
    probability: float | None
    one_sided: Side | None
    abbreviation: str
    short: str
    spellings: dict[Side, list[tuple[str, int]]]
    evidence: tuple[Evidence, ...]


class _Scored(NamedTuple):
    score: float
    keys: tuple[str, str]
    one_sided: Side | None = None


def discover(passages: Iterable[Passage]) -> list[Term]:
    """Best first. Give the passages in reading order."""
    return ranked(survey(passages))


def ranked(tallies: Tallies) -> list[Term]:
    best: dict[tuple[str, str], _Scored] = {}
    for scored in (*_couples(tallies), *_one_sided(tallies, "zh"), *_one_sided(tallies, "en")):
        if scored.score >= LOWEST_SCORE and scored.score > best.get(scored.keys, _Scored(0, scored.keys)).score:
            best[scored.keys] = scored
    return [_term(tallies, scored) for scored in heapq.nlargest(MOST_TERMS, best.values(), key=lambda one: one[:2])]


def _couples(tallies: Tallies) -> Iterator[_Scored]:
    for (zh, en), couple in tallies.couples.items():
        # Latin letters on both sides are a name, a symbol or an abbreviation, and no translation.
        if (
            zh
            and en
            and (not zh.isascii() or (zh != CHINESE.key(headword("en", tallies.usages["en"][en])) and couple.suggested))
        ):
            yield _Scored(
                scoring.of_couple(tallies, couple, tallies.usages["zh"][zh], tallies.usages["en"][en]), (zh, en)
            )


def _one_sided(tallies: Tallies, side: Side) -> Iterator[_Scored]:
    """Phrases that seldom have a counterpart, each with the likeliest."""
    own = SIDES.index(side)
    couples: dict[str, dict[tuple[str, str], Couple]] = defaultdict(dict)
    for keys, couple in tallies.couples.items():
        if all(keys):
            couples[keys[own]][keys] = couple
    for key, usage in tallies.usages[side].items():
        alone, linked = (key, "") if side == "zh" else ("", key), couples.get(key, {})
        lone = tallies.couples.get(alone)
        if (usage.count < 2 and not usage.said and not lone) or (side == "zh" and key.isascii()):
            continue
        if any(couple.suggested or couple.glossed is not None for couple in linked.values()):
            continue
        if 3 * sum(couple.mutual for couple in linked.values()) < max(usage.count, 1):
            likeliest = max(linked, key=lambda keys: linked[keys].strength, default=alone)
            yield _Scored(
                scoring.of_one_side(tallies, side, usage, lone), alone if likeliest[0].isascii() else likeliest, side
            )


def _term(tallies: Tallies, scored: _Scored) -> Term:
    usages = {side: tallies.usages[side][key] for side, key in zip(SIDES, scored.keys, strict=True) if key}
    side = scored.one_sided
    keys = (scored.keys[0] if side != "en" else "", scored.keys[1] if side != "zh" else "")
    couple = tallies.couples.get(keys) or Couple()
    vouching = [usages[side]] if side else list(usages.values())
    said = {kind: number for usage in reversed(vouching) for kind, number in usage.said.items()}
    if couple.glossed is not None:
        said[Said.GLOSS] = couple.glossed
    by_model = couple.suggested[scoring.MODEL]
    return Term(
        zh=headword("zh", usages["zh"]) if "zh" in usages else "",
        en=headword("en", usages["en"]) if "en" in usages else "",
        score=round(scored.score, 3),
        count=max(couple.count, usages[side].count if side else 0, 1),
        source=next((source for source in scoring.SOURCES if source in couple.suggested), DISCOVERY),
        category=_commonest(couple.categories),
        probability=couple.confidence[scoring.MODEL] / 100 / by_model if by_model else None,
        one_sided=side,
        abbreviation=next(filter(None, (usage.abbreviation for usage in reversed(vouching))), ""),
        short=usages["zh"].short if "zh" in usages else "",
        spellings={name: usage.spellings.most_common(MOST_SPELLINGS) for name, usage in usages.items()},
        evidence=tuple(Evidence(kind, said[kind]) for kind in Said if kind in said),
    )


def _commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0] if counts else ""
