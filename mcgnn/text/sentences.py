"""Cutting a paragraph into sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mcgnn.core.pairs import Side

MAX_ENCLOSED = 240  # a bracket or quotation left open for longer than this does not hold sentences together

_OPENERS = "“‘「『（(《[【"
_CLOSERS = "”’」』）)》]】"
_CLOSING = re.escape(_CLOSERS + "\"'")
_MARKS = re.compile(f'[{re.escape(_OPENERS + _CLOSERS)}"]')
_FOOTNOTE = r"(?:\[\d{1,3}\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})?"
_ENDS: dict[Side, re.Pattern[str]] = {
    "zh": re.compile(
        rf"(?:[。！？｡]|(?<=[\u3400-\u9fff])[!?．.](?![\dA-Za-z.]))[。！？!?]*[{re.escape(_CLOSERS)}]*{_FOOTNOTE}\s*"
    ),
    "en": re.compile(rf"(?<![.!?…])[.!?…]++[{_CLOSING}]*+{_FOOTNOTE}\s+"),
}
_CLAUSES = re.compile(rf"[。！？，；：、][{re.escape(_CLOSERS)}]*\s*|[.!?,;:][{_CLOSING}]*\s+")
_LAST_WORD = re.compile(r"[^\s(\[“‘\"'/–—-]*\Z")
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)}\"'*?#]*(\w*)")
_NUMBERING = re.compile(r"\s*(?:(?:[(（]\d+[a-z]?[)）]|\d+(?:\.\d+)*\.|[a-zA-Z]\.|[ivxIVX]+\.)\s*)+")
_EXAMPLE = re.compile(r"\(\d+[a-z]?\)|[a-h]\. ")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]")
_NEVER_LAST = re.compile(r"e\.g|i\.e|cf|viz|vs|mrs?|ms|dr|prof|st|mt|resp|approx|esp|incl|lit|trans|eds?", re.I)
_BEFORE_NUMBER = re.compile(
    r"al|pp?|ff|nos?|vols?|figs?|ch|chap|sec|sect|tab|exx?|fn|eq|ca?|ibid|cit|jan|feb|aug|sept?|oct|nov|dec", re.I
)
_LETTERED = re.compile(r"\b(?:appendix|chapter|class|example|figure|group|part|section|table|type|an?) [A-Z]\Z", re.I)
_STARTERS = re.compile(
    "A|An|The|This|That|These|Those|There|It|Its|In|If|As|For|But|However|So|Thus|We|He|She|They|When|While|Since"
    "|Such|On|One|To|Here|Hence|Therefore|Furthermore|Both|All|With|What|See"
)


def split(text: str, side: Side) -> list[str]:
    """The sentences, with the white space between them at the end of each, so that they add up to the text."""
    return [text[start:end] for start, end in pairwise([0, *boundaries(text, side), len(text)]) if start < end]


def boundaries(text: str, side: Side) -> list[int]:
    """Where each sentence but the first begins."""
    enclosed = {at for start, end in _enclosures(text) for at in range(start + 1, end + 1)}
    found = [0]
    for end in _ENDS[side].finditer(text):
        at = end.start() + len(end[0].rstrip())
        if end.end() == len(text) or at in enclosed:
            continue
        if _ends_chinese(text, end) if side == "zh" else _ends_english(text, end, found[-1]):
            found.append(end.end())
    return found[1:]


def clause_boundaries(text: str) -> list[int]:
    return [found.end() for found in _CLAUSES.finditer(text) if found.end() < len(text)]


def _enclosures(text: str) -> Iterator[tuple[int, int]]:
    """The positions of the two ends of each short quotation or bracket."""
    opened: dict[str, int] = {}
    for mark in _MARKS.finditer(text):
        at, character = mark.start(), mark[0]
        if character in _OPENERS:
            opened[_CLOSERS[_OPENERS.index(character)]] = at
        elif character == '"' and (at == 0 or text[at - 1] in " (：" or character not in opened):
            opened[character] = at
        elif character == "’" and text[at + 1 : at + 2].isascii() and text[at + 1 : at + 2].isalpha():
            continue  # an apostrophe
        elif at - (start := opened.pop(character, -MAX_ENCLOSED)) < MAX_ENCLOSED:
            yield start, at


def _ends_chinese(text: str, end: re.Match[str]) -> bool:
    """A quotation may be part of a longer sentence: “你好吗？”是问句。"""
    following = text[end.end()]
    if following in "，、；：,;":
        return False
    quoted = any(closer in end[0] for closer in _CLOSERS)
    return not quoted or (end[0][0] == "。" and following not in "的是和与或中等吗呢")


def _ends_english(text: str, end: re.Match[str], start: int) -> bool:
    after = text[end.end() : end.end() + 40]
    following = found[1] if (found := _NEXT_WORD.match(after)) else ""
    word = found[0] if (found := _LAST_WORD.search(text[max(start, end.start() - 20) : end.start()])) else ""
    if end.end() - start < 30 and _NUMBERING.fullmatch(text, start, end.end()):
        return False
    if end[0].rstrip() == ".":
        if _NEVER_LAST.fullmatch(word) or (_BEFORE_NUMBER.fullmatch(word) and not following.isalpha()):
            return False
        if _LETTERED.search(text[max(0, end.start() - 20) : end.start()]):
            return not following[:1].islower()
        if word == "al" or _DOTTED.fullmatch(word):  # an initial or U.S., which may also end the sentence
            return bool(_STARTERS.fullmatch(following)) and not after.startswith(f"{following}.")
    return bool(_EXAMPLE.match(after)) or not following[:1].islower()
