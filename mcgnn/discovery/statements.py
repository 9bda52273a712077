"""What a text says outright about its terms: glosses, abbreviations, emphasis, headings and defining sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from mcgnn.core.han import RANGES as HAN
from mcgnn.core.pairs import Pair, Side
from mcgnn.discovery.words import HYPHENS, Phrase, Sentence


class Said(StrEnum):
    """From the strongest evidence to the weakest."""

    INDEX = "index"
    GLOSS = "gloss"
    ABBREVIATION = "abbreviation"
    DEFINITION = "definition"
    EMPHASIS = "emphasis"
    HEADING = "heading"
    QUOTED = "quoted"


@dataclass(frozen=True, slots=True)
class Bracket:
    """`text[start:end]`, which explains the term that ends at `anchor`."""

    anchor: int
    start: int
    end: int
    gloss: str  # the term in the other language
    abbreviation: str  # in Latin letters
    short: str  # a short form in Chinese


_BRACKET = re.compile(r"(?<=\w)[”’」』\"*_ ]{0,4}([(（]([^()（）]{1,120})[)）])")
_LEAD_IN = re.compile(
    r"(?:以下|下文|也|又|或|通?常)?(?:(?P<short>[简簡][称稱写寫]|[缩縮][写寫])[为為作]?|英[文语語]名?[为為]?)[:： ]*"
    r"|(?:or|abbreviated(?: as)?) "
)
_ENGLISH = re.compile(rf"[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ'’ /{HYPHENS}]+[A-Za-zÀ-ɏ]")
_CHINESE = re.compile(f"[{HAN}]{{1,12}}")
_ABBREVIATION = re.compile(r"(?=(?:.*[A-Z]){2})[A-Za-z][A-Za-z0-9&-]{1,10}")
_CITATION = re.compile(
    r"\b(?:1[5-9]|20)\d\d[a-z]?\b(?!-[A-Za-z])"
    r"|\bet al\b|\b(?:ibid|cf|see|pp?|forthcoming|in press|to appear)\b"
    "|[见見页頁]"
)
_AUTHORS = re.compile(r"[A-Z]\w+(?:, [A-Z]\w+)* (?:and|&) [A-Z]\w+")
_QUOTES = "“”‘’「」『』\"'*_ "

_NAMED_NEXT = {
    "en": re.compile(
        r"\b(?:called|termed|dubbed|known as|referred to as|refer to (?:\w+ ){1,4}as|the (?:term|notion of|concept of)"
        r"|we call (?:this|these|it|them)|speaks? of)\s+(?:(?:an?|the)\s+)?[“‘\"*_]*",
        re.IGNORECASE,
    ),
    "zh": re.compile(r"(?:[称稱]之?[为為作做]|叫[做作]|所[谓謂]的?)[“「\"*_ ]*"),
}
_NAMED_BEFORE = {
    "en": re.compile(
        r"[”’\"*_]*(?: \([^()]*\))? (?:(?:is|are) defined as|refers? to"
        r"|(?:is|are) (?:an?|the) [\w -]{1,40} (?:that|which|in which|where))\b"
    ),
    "zh": re.compile(r"[”」\"*_， ]*(?:是指|指的是|被?定[义義][为為]|是一[种種])"),
}
_STARRED = re.compile(r"(?<![A-Za-z0-9*_])(\*{1,2}|_)(?=\w)([^*_]{1,60})(?<=\w)\1(?![A-Za-z0-9])")
_QUOTED = re.compile(r"([“‘「\"])([^“”‘’「」\"]{1,60}?)[,.]?[”’」\"]")
_ENDS_A_SENTENCE = re.compile(r"[.!?:;,。！？：；，]\W*$")


def brackets(text: str, side: Side) -> Iterator[Bracket]:
    """Those that hold a gloss or an abbreviation. A citation is neither."""
    for found in _BRACKET.finditer(text):
        gloss = abbreviation = short = ""
        if _CITATION.search(found[2]) or _AUTHORS.fullmatch(found[2]):
            continue
        for part in re.split("[,，;；]", found[2]):
            lead_in = _LEAD_IN.match(part := part.strip())
            part = part[lead_in.end() if lead_in else 0 :].strip(_QUOTES)
            if _ABBREVIATION.fullmatch(part) and sum(map(str.islower, part)) <= 3:
                abbreviation = abbreviation or re.sub("(?<=[A-Z])s$", "", part)
            elif (_ENGLISH if side == "zh" else _CHINESE).fullmatch(part) and part.count(" ") < 7:
                gloss = gloss or part
            elif lead_in and lead_in.lastgroup and _CHINESE.fullmatch(part):
                short = part
        if gloss or abbreviation or short:
            yield Bracket(found.start(), found.start(1), found.end(), gloss, abbreviation, short)


def without_glosses(text: str, side: Side) -> str:
    """With the same offsets. Left in, a gloss would draw the alignment away from the term that it explains."""
    for bracket in brackets(text, side):
        if bracket.gloss:
            text = text[: bracket.start] + ",".ljust(bracket.end - bracket.start) + text[bracket.end :]
    return text


def is_heading(pair: Pair) -> bool:
    """Where the file did not mark its headings, a short line without an end mark passes for one."""
    short = len(pair.zh) <= 25 and len(pair.en) <= 70
    return bool(pair.extra.get("heading")) or (short and not any(map(_ENDS_A_SENTENCE.search, (pair.zh, pair.en))))


def marked(pair: Pair, side: Side, sentence: Sentence) -> Iterator[tuple[Said, Phrase]]:
    """The phrases that the sentence sets off or defines."""
    text = pair.text(side)
    places = {sentence.place(phrase): phrase for phrase in sentence.phrases}
    stretches = [(Said.EMPHASIS, *found.span(2)) for found in _STARRED.finditer(text)]
    stretches += [(Said.QUOTED, *found.span(2)) for found in _QUOTED.finditer(text)]
    stretches += [(Said.EMPHASIS, start, end) for start, end in _emphasis(pair, side)]
    for said, start, end in stretches:
        words = [sentence.words[at] for at in sentence.within(start, end) if sentence.words[at].kind not in ".t"]
        if words and (phrase := places.get((words[0].start, words[-1].end))):
            yield said, phrase

    whole = [phrase for phrase in sentence.phrases if phrase.form >= 0.5 and sentence.is_whole(phrase)]
    if is_heading(pair):
        yield from ((Said.HEADING, phrase) for phrase in whole)
    starts = {found.end() for found in _NAMED_NEXT[side].finditer(text)}
    ends = {found.start() for found in _NAMED_BEFORE[side].finditer(text)}
    for phrase in whole if starts or ends else ():
        start, end = sentence.place(phrase)
        if start in starts or (end in ends and phrase.first <= 1):
            yield Said.DEFINITION, phrase


def indexed(pair: Pair, side: Side) -> Iterator[str]:
    """The index entries that a Word file had here. Of "case:dative" that is "dative case"."""
    for entry in _hints(pair, "index"):
        match entry:
            case [str(named), str(text)] if named == side and text.strip():
                yield (" " if side == "en" else "").join(part.strip() for part in reversed(text.split(":")))


def _emphasis(pair: Pair, side: Side) -> Iterator[tuple[int, int]]:
    for stretch in _hints(pair, "emphasis"):
        match stretch:
            case [str(named), int(start), int(end)] if named == side:
                yield start, end


def _hints(pair: Pair, name: str) -> list[object]:
    """A jsonl file may use the same key for something else."""
    return hints if isinstance(hints := pair.extra.get(name), list) else []
