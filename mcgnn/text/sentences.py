"""Where the sentences of a paragraph begin."""

import re
from collections.abc import Iterator

from mcgnn.core import han

MAX_ENCLOSED = 240  # a bracket or quotation left open for longer than this does not hold sentences together
SUBSTANTIAL = 40  # letters: a quotation is cut between two sentences of this length

_OPENERS = "“‘「『（(《[【"
_CLOSERS = "”’」』）)》]】"
_CLOSING = re.escape(_CLOSERS + "\"'")
_MARKS = re.compile(f'[{re.escape(_OPENERS + _CLOSERS)}"]')
_NUMBERS = r"[1-9]\d{0,2}(?:[,，–-] ?\d{1,3}){0,9}"
_CALL = rf"(?:[\[［〔](?:{_NUMBERS}|[a-z])[\]］〕]|[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]{{1,3}})"
_SOURCE = (
    r" ?[(（](?=[^\W\d])(?=[^()（）]{0,80}(?:\d{4}|[Ii]bid|同上|pp?\. ?\d|《))[^()（）。]{1,90}(?<![a-z]{5}\.)[)）]"
)
_CIRCLED = "[①-⑳]"
_LIST = re.compile(rf"(?:\A|[：:；;])\s*{_CIRCLED}")
# What follows a number that counts something, and so begins a sentence, unless it is only the start of another word.
_COUNTED = (
    r"(?!名[词称]|个[别人体]|部分|本[书章文节研]|分[析布别类]|位[于置]|对[于比]|次要|条件|种类|类[型似]|多[数种]|声[调母]"
    r"|[成组]分|组[合成]|周[知期]|时[间态]|人[们类称]|例[如句]|代[词表]|日[语本常]|句[法子]|字[母形典]|层[次级]|至于|同"
    r"|所[以有谓]|日耳|度量|只[有要是])"
    r"[年月日号时点分秒周天岁世代个位名人种类项条例次遍本部篇章节页行句字组对层级声调度倍成万亿千百多余至到家所份张只件米克元]"
)
_BARE_CALL = rf"{_NUMBERS}(?= ?(?!{_COUNTED})(?:[{han.RANGES}“《α-ω]|[A-Z][A-Za-z]|[(（]\d)|\s*\Z)"
_CHINESE_END = re.compile(
    rf"(?P<stop>(?:[。！？｡]|(?<=[{han.RANGES}])[!?．.](?![\dA-Za-z.]))[。！？!?]*[{re.escape(_CLOSERS)}]*)"
    rf"(?:{_SOURCE}(?![。，、；的]))?(?: ?{_CALL}+|{_BARE_CALL}|(?P<circled>{_CIRCLED}))?\s*"
)
_STARTERS = re.compile(
    "A|An|The|This|That|These|Those|There|It|Its|In|If|As|For|But|However|So|Thus|We|He|She|They|When|While|Since"
    "|Such|On|One|To|Here|Hence|Therefore|Furthermore|Both|All|With|What|See|Although|Because|Moreover|Instead|Note"
    "|By|At|After|Before|Each|Some|Many|Most|Other|Another|Their|Our|Which|How|Why|Now|Then|Yet|Also|According|From"
)
# What follows a number that begins a sentence: 12 March, 30 Mandarin speakers.
_COUNTABLE = r"(?:Jan|Febr)uary|March|April|May|June|July|August|\w+ber|\w+(?:ese|ish|an|in|ch|ic|s)(?= [a-z])"
_SPACED_CALL = rf" {_NUMBERS}(?= (?:{_STARTERS.pattern}|(?!(?:{_COUNTABLE})\b)[A-Z][a-z]+)\b)"
_ENGLISH_END = re.compile(
    rf"(?P<stop>(?<![.!?…])[.!?…]++[{_CLOSING}]*+)(?:(?<!al\.){_SOURCE}(?= [A-Z]|\s*\Z))?"
    rf"(?:(?:{_CALL}+| {_CALL}+(?= [A-Z(“]|\s*\Z)|\({_NUMBERS}\)|{_CIRCLED}|\*"
    rf"|(?<!\d\.)(?P<call>{_NUMBERS}|{_SPACED_CALL})|(?<=\d\.)(?P<decimal>{_NUMBERS})(?= (?:{_STARTERS.pattern})\b))?"
    r"(?:\s+|\Z)|(?<=[a-z]{3}\.)(?=(?:The|This|These|In|It|We|However)\b,? [a-z]))"
)
_POSSIBLE_END = re.compile(rf"[.!?][{_CLOSING}]*+(?:[\d,–()\[\]-]*+\s+(?=\S)|(?<=[a-z]{{2}}\.)(?=[A-Z][a-z]))")
_CLAUSES = re.compile(rf"[。！？，；：、][{re.escape(_CLOSERS)}]*\s*|[.!?,;:][{_CLOSING}]*\s+")
_LAST_WORD = re.compile(r"[^\s(\[“‘\"'/–—-]*\Z")
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)}\"'*?#]*(\w*(?:-\w+)?)")
_NUMBERING = re.compile(r"\s*(?:(?:[(（]\d+[a-z]?[)）]|\d+(?:\.\d+)*\.|[a-zA-Z]\.|[ivxIVX]+\.)\s*)+")
_EXAMPLE = re.compile(r"\(\d+[a-z]?\)|[a-h]\. ")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]")
_NEVER_LAST = re.compile(r"e\.g|i\.e|cf|viz|vs|mrs?|ms|dr|prof|st|mt|resp|approx|esp|incl|lit|trans|eds?")
_BEFORE_NUMBER = re.compile(
    r"al|pp?|ff|nos?|vols?|figs?|ch|chap|sec|sect|tab|exx?|fn|eqs?|ca?|ibid|cit|refs?|suppl|jan|feb|aug|sept?|oct|nov|dec"
)
_SHORTENED = re.compile(r"ibid|masc|neut|sing|plur|pers|pres|perf|impf|part|pass|intr|intrans|coll|colloq|dial|orig")
_LETTERED = re.compile(
    r"\b(?:appendix|chapter|class|example|figure|group|part|(?:sub)?section|table|type|page|vitamin|condition|principle"
    r"|rule|node|category|feature|variable|element|speaker|language|an?) [A-Z]\Z",
    re.IGNORECASE,
)
_GOES_ON = re.compile("[，、；：,;]|[的吗呢]|是(?!否)|[和与](?!此)|或(?!许)|等(?!到)|[中里][的，]|这[一句个种类]")


def chinese_starts(text: str) -> list[int]:
    """Where each sentence but the first begins."""
    enclosures = list(_enclosures(text))
    held = _held_together(text, enclosures)
    opener_of = {end: start for start, end in enclosures}
    lists = bool(_LIST.search(text))  # elsewhere, ① calls for a note
    found = []
    for end in _CHINESE_END.finditer(text):
        stop, at = end.end("stop"), end.start("circled") if end["circled"] and lists else end.end()
        if stop in opener_of and text[stop] == '"':
            stop, at = stop + 1, stop + 1 + _spaces(text, stop + 1)
        if at < len(text) and stop not in held and _ends_chinese(text, end["stop"][0], opener_of.get(stop - 1), at):
            found.append(at)
    return found


def english_starts(text: str) -> list[int]:
    """Where each sentence but the first begins."""
    held = _held_together(text, list(_enclosures(text)))
    found = [0]
    for end in _ENGLISH_END.finditer(text):
        if end.end() < len(text) and end.end("stop") not in held and _ends_english(text, end, found[-1]):
            found.append(end.end())
    return found[1:]


def may_hide_an_end(sentence: str) -> bool:
    """Whether an English sentence has a stop that was passed over but could be an end, as after U.S. or an initial."""
    held = _held_together(sentence, list(_enclosures(sentence)))
    for stop in _POSSIBLE_END.finditer(sentence):
        word = (
            found[0].lower() if (found := _LAST_WORD.search(sentence[max(stop.start() - 30, 0) : stop.start()])) else ""
        )
        is_shortened = _NEVER_LAST.fullmatch(word) or _BEFORE_NUMBER.fullmatch(word) or _SHORTENED.fullmatch(word)
        if not is_shortened and stop.start() + 1 not in held and min(stop.start(), len(sentence) - stop.end()) > 15:
            return True
    return False


def clause_boundaries(text: str) -> list[int]:
    return [found.end() for found in _CLAUSES.finditer(text) if found.end() < len(text)]


def letters(text: str) -> float:
    """A length by which the two languages compare: a translation has 3.3 letters for each character."""
    return len(text) + 2.3 * len(han.HAN.findall(text))


def _spaces(text: str, at: int) -> int:
    return len(text[at : at + 20]) - len(text[at : at + 20].lstrip())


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


def _held_together(text: str, enclosures: list[tuple[int, int]]) -> set[int]:
    """The places where no sentence ends: all of a title or an aside, and the two ends of a quotation."""
    held: set[int] = set()
    for start, end in enclosures:
        first, last = end, end
        if text[start] in '“「"' or (text[start] in "(（" and text[end - 1] in ".。"):
            reach = int(SUBSTANTIAL * (end - start) / letters(text[start:end]))
            first, last = min(start + reach, end), max(end - reach, start + 1)
        held.update(range(start + 1, first + 1), range(last, end + 1))
    return held


def _ends_chinese(text: str, stop: str, opener: int | None, at: int) -> bool:
    """A quotation may be part of a longer sentence: “你好吗？”是问句。"""
    if opener is None:
        return text[at] not in "，、；：,;"
    introduced = opener > 0 and text[opener - 1] in "：:"
    if goes_on := _GOES_ON.match(text, at):
        return introduced and goes_on[0][0] == "这"
    return stop in "。." or introduced


def _ends_english(text: str, end: re.Match[str], start: int) -> bool:
    after = text[end.end() : end.end() + 40]
    following = found[1] if (found := _NEXT_WORD.match(after)) else ""
    before = text[max(start, end.start() - 30) : end.start()]
    word = found[0] if (found := _LAST_WORD.search(before)) else ""
    if end.end() - start < 30 and _NUMBERING.fullmatch(text, start, end.end()):
        return False
    usual = word if word.isupper() and len(word) > 1 else word.lower()  # MRS is no Mrs
    if end["call"] and (len(word) < 2 or _BEFORE_NUMBER.fullmatch(usual)):  # p.12, Fig.3
        is_call = usual == "al" or end["call"][0] == " " or not _BEFORE_NUMBER.fullmatch(usual)
        return is_call and bool(_STARTERS.fullmatch(following))
    if end["decimal"]:  # in 1957.14 The, but not a heading such as 3.2 The verb
        return bool(re.search(r"[\w,] \S*\d\Z", before)) and not _LETTERED.search(re.sub(r"[\d.]+\Z", "A", before))
    if end["call"] and end["call"][0] != " " and not (_NEVER_LAST.fullmatch(usual) or _SHORTENED.fullmatch(usual)):
        return True
    if end["stop"] == ".":
        if _NEVER_LAST.fullmatch(usual) or (_BEFORE_NUMBER.fullmatch(usual) and not following.isalpha()):
            return False
        if _LETTERED.search(before) or re.search(r"\b[a-z]+ [i-oq-z]\Z", before):
            return not following[:1].islower() or _is_symbol(following)
        if word == "al":
            return following.istitle() and after[0] != "("
        if _DOTTED.fullmatch(word):  # an initial or U.S., which may also end the sentence
            return bool(_STARTERS.fullmatch(following)) and not after.startswith(f"{following}.")
    if _EXAMPLE.match(after) or not following[:1].islower():
        return True
    return end["stop"] == "." and _is_whole(word, following)


def _is_whole(word: str, following: str) -> bool:
    """Whether a full stop before a small letter ends a sentence, as before c-structure or mRNA, or shortens a word."""
    if word in ("etc", "") or _SHORTENED.fullmatch(word) or following in ("and", "or", "of", "is", "are"):
        return not word and _is_symbol(following)
    return not word.isalpha() or len(word) > (4 if word.istitle() else 3) or _is_symbol(following)


def _is_symbol(word: str) -> bool:
    """Whether it would keep its small letter at the start of a sentence."""
    return not word.islower() or "-" in word
