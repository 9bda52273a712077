"""Ranking a concept's places by how well they define it.

A book usually explains a term where it first uses it, so that is the starting point. Wording in either language,
emphasis and headings can outweigh it. All is read from the keys in a `TextIndex`, where English is in lower case and
the singular, with a space between any two tokens, and Chinese has no spaces and half-width punctuation.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from mcgnn.core.pairs import SIDES, Side
from mcgnn.text.languages import LANGUAGES
from termbank.concepts.text_index import TextIndex
from termbank.formats.terms.records import ConceptRecord
from termbank.keys import term_key

FIRST = "first"
NAMED = "named"  # "is called", 称为
EXPLAINED = "explained"  # "refers to", 是指
SUBJECT = "subject"
SET_OFF = "set off"  # by quotation marks or brackets
GLOSSED = "glossed"  # 声母（initial）, verb phrase (VP)
EMPHASISED = "emphasised"
HEADING = "heading"

# Each counts once for every language that shows it.
_WEIGHTS = {FIRST: 1, NAMED: 1.6, EXPLAINED: 1.3, SUBJECT: 0.4, SET_OFF: 0.5, GLOSSED: 2, EMPHASISED: 2, HEADING: 1.6}
_WORDS = {
    FIRST: _("first use"),
    NAMED: _("names the term"),
    EXPLAINED: _("says what it means"),
    GLOSSED: _("glossed"),
    EMPHASISED: _("emphasised"),
    HEADING: _("under its heading"),
}
_LATENESS = 0.6  # times the logarithm of a place's rank
_NEAR = 6  # pairs, within which a sentence belongs to a heading, or a term is being dwelt on
_WINDOW = 70  # characters of a key that a cue may stretch over


class Ranked(NamedTuple):
    pair_id: int
    score: float
    reasons: tuple[str, ...]

    @property
    def seems_to_define(self) -> bool:
        """Its wording or its look says so, and not only where it stands."""
        return not {NAMED, EXPLAINED, GLOSSED, EMPHASISED}.isdisjoint(self.reasons)


@dataclass(frozen=True)
class _Cues:
    """Patterns for what stands `before` a term end in $; the others match what follows it."""

    names_before: re.Pattern[str]
    opens_before: re.Pattern[str]  # the term is what the sentence is about
    ends: re.Pattern[str]  # the term is not the start of a longer one
    explains: re.Pattern[str]
    equates: re.Pattern[str]  # explains only the subject of the sentence
    points_elsewhere: re.Pattern[str]
    lists_before: re.Pattern[str]  # the term is one example among others


def _english(phrases: str) -> str:
    return "(?:" + "|".join(re.escape(LANGUAGES["en"].key(phrase)) for phrase in phrases.split(",")) + ")"


_QUOTE = "[\"'‘’“”「」『』]"
_ASIDE = r"(?: ?\([^()]{0,60}\))?"
_ARTICLE = f"(?: (?:an?|the|{_QUOTE}))*"
_CALLED = _english(
    "called,termed,dubbed,named,known as,referred to as,the term,the terms,the name,notion of,concept of,speak of,"
    "speaks of,talk of,define,defines,defined,we call,definition of,classed as"
)
_CALLING = _english("refer to,refers to,call,calls,define,defines")
_LINKING = _english(
    "is,are,was,were,and,or,of,in,on,for,to,as,by,with,from,that,which,where,when,if,because,since,than,at,can,has"
)
_MEANS = _english(
    "refers to,is defined,are defined,can be defined,is usually defined,means,denotes,stands for,describes,"
    "consists of,consist of,normally consist of,deals with,is used to,are used to,i.e.,is when"
)
_CUES: dict[Side, _Cues] = {
    "en": _Cues(
        names_before=re.compile(
            rf"(?: {_CALLED}| {_CALLING}(?: \w+){{1,6}} as| call (?:this|these|it|them)(?: \w+)?){_ARTICLE} $"
        ),
        opens_before=re.compile(rf"(?:^(?: [^,]{{0,30}} ,)?| [:;.]){_ARTICLE} $"),
        ends=re.compile(rf" (?:\W|$|{_LINKING} )"),
        explains=re.compile(rf"(?: {_QUOTE})?{_ASIDE}(?: [,:–—(])?(?: which)? (?:{_MEANS}|that is ,) "),
        equates=re.compile(
            rf"(?: {_QUOTE})?{_ASIDE} (?::|(?:is|are) (?:an?|the|one|any|\w+(?: \w+)? (?:that|which))) "
        ),
        points_elsewhere=re.compile(r"(?<! this) (?:section|chapter) | (?:later|will be discussed) |\? $"),
        lists_before=re.compile(r" (?:such as|e \. g \.|including|like)(?: [\w,]+){0,8} $|(?:(?: \w+){1,3} ,){3} $"),
    ),
    "zh": _Cues(
        names_before=re.compile(
            rf"(?:称[之其]?[为作做]|叫[做作]?|命名为|定义[为了]?|所谓的?|术语|简称)(?:一[个种])?{_QUOTE}?$"
        ),
        opens_before=re.compile(rf"(?:^(?:[^,]{{0,10}},)?|[:;。])(?:一[个种]|所谓)?{_QUOTE}?$"),
        ends=re.compile(r"\W|$|[的是和或与及就指]"),
        explains=re.compile(rf"{_QUOTE}?{_ASIDE},?[则就也]?(?:是指|指的是|指|意为|意思是|被?定义为|即|就是)"),
        equates=re.compile(
            rf"{_QUOTE}?{_ASIDE}(?::|(?:主要)?(?:研究|探讨)|描述|表示|用[于来]|是一[种个类组]|是.+的[^,]{{0,6}}[。.]$)"
        ),
        points_elsewhere=re.compile(r"第.{1,8}[章节]|参[见阅考]|将.{0,8}(?:讨论|介绍)|\?$"),
        lists_before=re.compile(r"(?:[(,例比诸]如|包括)[^,。]{0,16}$|(?:\w{1,8}、){3}$"),
    ),
}
_IN_QUOTES = re.compile(f"{_QUOTE} ?$"), re.compile(f" ?{_QUOTE}")
_BRACKET = re.compile(r" ?\(([^()\d]{2,})\)")  # one with digits is a citation or a cross-reference


def ranked(index: TextIndex, record: ConceptRecord, rows: Sequence[int], most: int) -> list[Ranked]:
    """The best of these rows, which are the concept's places in the order of the book."""
    keys = {side: [key for term in record.terms_in(side) if (key := term_key(side, term.text))] for side in SIDES}
    found = []
    heading, rank = None, 0
    for at, row in enumerate(rows):
        if row in index.fragments:
            heading = row if row in index.headings else heading
            found.append(Ranked(index.ids[row], -10.0, ()))
            continue
        worth, reasons, shows_all = _read(index, row, keys)
        if shows_all:
            rank += 1
            if rank == 1:
                reasons[FIRST] = 1
            if heading is not None and row - heading <= _NEAR:
                reasons[HEADING], heading = 1, None
        is_dwelt_on = at + 1 < len(rows) and rows[at + 1] - row <= _NEAR
        worth += 0.4 * is_dwelt_on - _LATENESS * math.log(max(rank, 1)) - 1.5 * (not shows_all)
        worth += sum(_WEIGHTS[reason] * count for reason, count in reasons.items())
        found.append(Ranked(index.ids[row], worth, tuple(reasons)))
    return sorted(found, key=lambda one: -one.score)[:most]


def in_words(one: Ranked) -> tuple[str, ...]:
    return tuple(str(words) for reason, words in _WORDS.items() if reason in one.reasons)


def _read(index: TextIndex, row: int, keys: dict[Side, list[str]]) -> tuple[float, dict[str, int], bool]:
    """What counts against a pair, how many languages give each cue, and whether all of them have the term."""
    worth, reasons, shows_all = 0.0, dict[str, int](), True
    for side in SIDES:
        text, space = index.keys[side][row], LANGUAGES[side].space
        if not (text and keys[side]):
            continue
        text, cues = f"{space}{text}{space}", _CUES[side]
        around = list(_surroundings(text, keys[side], space))
        shows_all &= bool(around)
        found = {reason for before, after in around for reason in _cues_at(cues, before, after)}
        if any(_is_gloss(after, side, keys["en"]) for _before, after in around):
            found.add(GLOSSED)
        if any((side, key) in index.emphasis.get(row, ()) for key in keys[side]):
            found.add(EMPHASISED)
        for reason in found:
            reasons[reason] = reasons.get(reason, 0) + 1
        worth -= 0.5 * bool(cues.points_elsewhere.search(text))
        if around and not found - {SUBJECT}:
            worth -= 0.4 * (not any(cues.ends.match(after) for _before, after in around))
            worth -= 0.4 * all(cues.lists_before.search(before[-_WINDOW:]) for before, _after in around)
    return worth, reasons, shows_all


def _surroundings(text: str, keys: Sequence[str], space: str) -> Iterator[tuple[str, str]]:
    """What stands before and after each of a term's first few occurrences."""
    for key in keys:
        at = -1
        for _occurrence in range(3):
            if (at := text.find(f"{space}{key}{space}", at + 1)) < 0:
                break
            yield text[: at + len(space)], text[at + len(space) + len(key) :]


def _cues_at(cues: _Cues, before: str, after: str) -> Iterator[str]:
    opens = cues.opens_before.search(before, max(0, len(before) - _WINDOW))
    if cues.ends.match(after) and cues.names_before.search(before[-_WINDOW:]):
        yield NAMED
    if cues.explains.match(after) or (opens and cues.equates.match(after)):
        yield EXPLAINED
    elif opens:
        yield SUBJECT
    if _BRACKET.match(after) or (before.rstrip().endswith("(") and after.lstrip().startswith(")")):
        yield SET_OFF
    if _IN_QUOTES[1].match(after) and _IN_QUOTES[0].search(before[-2:]):
        yield SET_OFF


def _is_gloss(after: str, side: Side, english: Sequence[str]) -> bool:
    """Whether brackets give the English for a Chinese term, or the initials of an English one."""
    if side == "en":
        return after.startswith(
            tuple(f" ( {''.join(word[0] for word in key.split())} )" for key in english if " " in key)
        )
    # Its first letters will do, as a Chinese key keeps an English plural.
    return after.lstrip(_QUOTE).startswith(tuple(f"({key.replace(' ', '')[:5]}" for key in english))
