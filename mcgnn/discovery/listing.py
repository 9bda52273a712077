"""From a corpus to its ranked terms."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mcgnn.core.han import HAN
from mcgnn.core.pairs import SIDES, Side
from mcgnn.discovery import scoring
from mcgnn.discovery.headwords import headword
from mcgnn.discovery.linking import Passage
from mcgnn.discovery.statements import Said
from mcgnn.discovery.survey import Advance, survey, unwatched
from mcgnn.discovery.tallies import Couple, Tallies
from mcgnn.text.languages import ENGLISH

DISCOVERY = "discovery"
MOST_TERMS = 20_000
LOWEST_SCORE = 2.5  # below it, hardly a row is a term
MOST_SPELLINGS = 8
PASSES = 5  # of about equal length: the survey's four, which it reports, and the ranking

_TELLING = 200  # so many of the best couples tell what field the text is of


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


def discover(passages: Iterable[Passage], advance: Advance = unwatched) -> list[Term]:
    """Best first. Give the passages in reading order."""
    return ranked(survey(passages, advance))


def ranked(tallies: Tallies) -> list[Term]:
    linked = list(_couples(tallies))
    first = heapq.nlargest(min(_TELLING, len(linked) // 20), linked)
    trusted = scoring.trust(tallies.couples[scored.keys] for scored in first)
    best: dict[tuple[str, str], _Scored] = {}
    for scored in (*linked, *_one_sided(tallies, "zh"), *_one_sided(tallies, "en")):
        couple = _suggested(tallies, scored)
        vouched = scoring.vouched(tallies, couple, tallies.usages["en"].get(scored.keys[1]), trusted)
        # A match on one side is often the same characters by chance, across the edges of other words.
        score = scored.score + vouched / (2 if scored.one_sided else 1)
        if (score >= LOWEST_SCORE or couple.suggested or couple.glossed is not None) and (
            scored.keys not in best or score > best[scored.keys].score
        ):
            best[scored.keys] = scored._replace(score=score)
    return [_term(tallies, scored) for scored in heapq.nlargest(MOST_TERMS, best.values(), key=lambda one: one[:2])]


def _couples(tallies: Tallies) -> Iterator[_Scored]:
    for keys, couple in tallies.couples.items():
        if all(keys):
            zh, en = tallies.usages["zh"][keys[0]], tallies.usages["en"][keys[1]]
            if HAN.search(keys[0]):
                firm = couple.mutual > 0 and not all(map(scoring.is_piece, (zh, en)))
                wanted = firm or bool(couple.suggested) or couple.glossed is not None
            else:  # the same letters on both sides are a name, a symbol or an abbreviation, and no translation
                wanted = bool(couple.suggested) and ENGLISH.key(headword("zh", zh)) != keys[1]
            if wanted:
                yield _Scored(scoring.of_couple(tallies, couple, zh, en), keys)


def _one_sided(tallies: Tallies, side: Side) -> Iterator[_Scored]:
    """Phrases that seldom have a counterpart, each with the likeliest."""
    others = tallies.usages["en" if side == "zh" else "zh"]
    settled = {
        keys[SIDES.index(side)]
        for keys, couple in tallies.couples.items()
        if all(keys) and (couple.suggested or couple.glossed is not None)
    }
    for key, usage in tallies.usages[side].items():
        if key in settled or 3 * usage.linked >= max(usage.count, 1) or (side == "zh" and not HAN.search(key)):
            continue
        named = usage.said or ((key, "") if side == "zh" else ("", key)) in tallies.couples
        if named or (usage.count > 1 and len(key) > 1 and not scoring.is_piece(usage)):
            guesses = (guess for guess in usage.guesses if guess in others and (side == "zh" or HAN.search(guess)))
            guess = max(guesses, key=usage.guesses.__getitem__, default="")
            yield _Scored(
                scoring.of_one_side(tallies, side, usage), (key, guess) if side == "zh" else (guess, key), side
            )


def _suggested(tallies: Tallies, scored: _Scored) -> Couple:
    """What others said about the pair, or about the one side that was seen."""
    zh, en = scored.keys
    return (
        tallies.couples.get(("" if scored.one_sided == "en" else zh, "" if scored.one_sided == "zh" else en))
        or Couple()
    )


def _term(tallies: Tallies, scored: _Scored) -> Term:
    usages = {side: tallies.usages[side][key] for side, key in zip(SIDES, scored.keys, strict=True) if key}
    side = scored.one_sided
    couple = _suggested(tallies, scored)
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
        probability=couple.confidence[scoring.MODEL] / by_model if by_model else None,
        one_sided=side,
        abbreviation=next(filter(None, (usage.abbreviation for usage in reversed(vouching))), ""),
        short=usages["zh"].short if "zh" in usages else "",
        spellings={name: usage.spellings.most_common(MOST_SPELLINGS) for name, usage in usages.items()},
        evidence=tuple(Evidence(kind, said[kind]) for kind in Said if kind in said),
    )


def _commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0] if counts else ""
