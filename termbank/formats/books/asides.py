"""Telling examples, formulas, code and bibliographies from prose, where the file's markup does not.

A doubtful paragraph stays prose: an example in the queue costs a glance, but prose set aside loses its terms.
"""

import re
from collections.abc import Iterator, Sequence

from mcgnn.core.han import HAN, RANGES
from mcgnn.core.pairs import Side
from mcgnn.core.paragraphs import ASIDES, BIBLIOGRAPHY, CODE, EXAMPLE, FORMULA, Paragraph, joined
from mcgnn.text.sentences import letters
from termbank.formats.languages import side_of_text

LONG = 130  # letters: more than a line of an example has
MAX_BLOCK = 600  # characters of the lines that are kept together
MAX_ITEMS = 12  # a higher number is an example's
NEAR = 5  # paragraphs within which the prose refers to an example

_NUMBER = re.compile(r"(?:例 ?)?[(（\[] ?(\d{1,3}(?:[.-]\d{1,3})?)[a-z]?['’′]* ?[)）\]]\s*|例 ?(\d{1,3})[：:.．\s]\s*")
_ROMAN = re.compile(r"[(（][ivx]{1,4}[)）]\s*")  # as examples in notes are numbered
_LETTER = re.compile(r"(?:[a-z]['’′]?[.．)）](?![a-z]\.)|[(（][a-z][)）])\s*")
_OPENING = re.compile(r"[*＊?？#%]|[QAB问答甲乙][:：]")  # a judgement, or a speaker
_SPOKEN_OF = re.compile(
    r"[是中的所里和与跟则也都就这、，]|表明|表示|[展显]示|说明|描[述写]|给出|可以|[–—-] ?[(（]"
    r"|(?:is|are|was|has|and|or|can|(?:show|illustrate|state|give|contain|mean|differ)s)\b"
)
_QUOTED = re.compile(
    r"(?:(?:lit\.|intended|字面义?)[:：]? ?)?[‘“'\"’`「].*[’”'\"´」][.。]?(?: ?[(（][^()（）]*[)）])?", re.I
)
_INFLECTED = re.compile(
    r"\w[.=-](?:[123]?(?:SG|PL)|NOM|ACC|DAT|GEN|ERG|ABS|LOC|PST|PRS|FUT|I?PFV|PRF|PERF|PROG)\b", re.I
)
_GRAMMAR = re.compile(
    r"\b(?:[123]?(?:SG|PL|DU)|NOM|ACC|DAT|GEN|ERG|ABS|LOC|PST|PRS|FUT|I?PFV|PRF|PERF|PROG|NEG|CLF?|ASP|COP|AUX|SFP|DE)\b"
    r"|\w[.=-](?:[123]?[A-Z]{2,}|[123](?:sg|pl)|nom|acc|dat|gen|erg|pst|pfv)\b"
)
_SPACED = re.compile(rf"[{RANGES}] +(?=[{RANGES}])")
_OPERATOR = re.compile(r"[=→⇒⇔↔←↑↓∀∃∈⊂⊆∧∨¬⊸⟨∅≠≤≥∑∫√⟦]|λ ?\w[. ]|-+>|\[[-+±−]\w+\]|\$\$|\\(?:frac|begin|lambda)\b")
_WORD = re.compile(r"(?<![\w\\])[A-Za-z][a-z]+\b(?!\()")
_END = re.compile(r"[。！？；：.!?;:][”’)）\"']*\Z")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|图|表|圖) ?\d")
_INTRODUCTION = re.compile(
    r"(?:如|例子?|例句|比较|examples?|e\.g\.|sentences?|instance|compare|consider.*)[:：]\Z", re.I
)
_CODE = re.compile(
    r"(?:https?://|www\.)[!-~]+|(?:>>>|\$) \S.*|(?:def|class) \w+.*:|(?:from [\w.]+ )?import [\w.]+(?: as \w+)?"
    r"|#include ?<.*|(?:for|if|while) ?\(.*\) ?\{|[\w.\[\]]+ ?(?:<-|:=|[-+]=) ?\S.*|[\w.]+(?: = [\w.]+)?\(\S.*\);"
    r"|print\(.*\)|<(\w++)[^>]*>.*</\1>",
    re.ASCII,
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|n\.d\.|forthcoming|in press|to appear|即[将]?出", re.IGNORECASE)
_ENTRY = re.compile(
    r"(?:\[\d+\]|\d+\.)? ?(?:[A-Z][\w'’-]+, (?:[A-Z][\w'’-]*+\.?[ ,]*|& |and ){1,12}\(?\d{4}[a-z]?\)?[.,:] "
    rf"|[{RANGES}、·]{{2,20}}[，,. ]+[(（]?\d{{4}}[a-z]?[)）]?年?[，,.：: ]*[《〈]"
    r"|.{4,200}\[(?:[MJCDNR]|EB/OL)\][.．/])"
)
BIBLIOGRAPHY_TITLE = re.compile(
    r"(?:[\d.]+ |[一二三四五六七八九十]+、)?(?:(?:select(?:ed)? )?bibliography|references?|works cited|literature cited"
    r"|(?:主要)?(?:参考|參考|引用|征引|徵引)(?:文献|文獻|书目|書目|资料))[:：]?",
    re.IGNORECASE,
)


def marked(paragraphs: Sequence[Paragraph], side: Side) -> list[Paragraph]:
    """The lines of one example, or of one piece of code, become one paragraph."""
    given = (paragraph.kind if paragraph.kind in ASIDES else "" for paragraph in paragraphs)
    kinds = [BIBLIOGRAPHY if listed else kind for kind, listed in zip(given, _in_bibliography(paragraphs), strict=True)]
    _examples(paragraphs, kinds, side)
    found: list[Paragraph] = []
    for paragraph, kind in zip(paragraphs, kinds, strict=True):
        if not kind and not paragraph.level and not paragraph.inset.startswith("table"):
            kind = CODE if _CODE.fullmatch(paragraph.text[:1000]) else FORMULA if _is_formula(paragraph.text) else ""
        paragraph = paragraph._replace(kind=kind or paragraph.kind)
        if found and _continues(found[-1], paragraph):
            found[-1] = joined([found[-1], Paragraph("\n"), paragraph])
        else:
            found.append(paragraph)
    return [each._replace(kind=FORMULA) if each.kind == EXAMPLE and _is_formula(each.text) else each for each in found]


def with_run_in_examples(sentences: Sequence[Paragraph]) -> list[Paragraph]:
    """A note often has the lines of an example in one paragraph with its prose, where only the glosses show them."""
    return [
        each._replace(kind=EXAMPLE) if each.in_note and len(_INFLECTED.findall(each.text)) > 1 else each
        for each in sentences
    ]


def _continues(block: Paragraph, line: Paragraph) -> bool:
    if line.kind not in (EXAMPLE, CODE) or line.kind != block.kind or len(block.text) + len(line.text) > MAX_BLOCK:
        return False
    if line.kind == CODE:
        return line.inset == block.inset
    begins = (
        _NUMBER.match(_labelled(line))
        or _ROMAN.match(line.text)
        or (_LETTER.match(_labelled(line)) and not _NUMBER.fullmatch(block.text))
    )
    return not begins and line.in_note == block.in_note and (line.inset == block.inset or not line.in_note)


def _in_bibliography(paragraphs: Sequence[Paragraph]) -> Iterator[bool]:
    """What follows the title is a bibliography for as long as years keep coming. Elsewhere, entries come in threes."""
    entries = [bool(_ENTRY.match(paragraph.text[:300])) for paragraph in paragraphs]
    dated = [bool(_YEAR.search(paragraph.text)) and len(paragraph.text) < 800 for paragraph in paragraphs]
    level = 0
    for at, paragraph in enumerate(paragraphs):
        if paragraph.level and BIBLIOGRAPHY_TITLE.fullmatch("".join(paragraph.text.split("\u3000"))):
            level = paragraph.level
        elif 0 < paragraph.level <= level or paragraph.in_note or not any(dated[max(at - 1, 0) : at + 3]):
            level = 0
        in_a_row = entries[at] and sum(entries[max(at - 2, 0) : at + 3]) > 2 and not paragraph.in_note
        yield not paragraph.level and bool(level or in_a_row)


def _examples(paragraphs: Sequence[Paragraph], kinds: list[str], side: Side) -> None:
    inside, last = False, ""  # `last` is the number of the last example
    for at, paragraph in enumerate(paragraphs):
        text = _labelled(paragraph)
        if paragraph.level or kinds[at] == BIBLIOGRAPHY or _CAPTION.match(text):
            inside = False
        elif label := _NUMBER.match(text):
            number = label[1] or label[2]
            inside = _opens_example(paragraphs, at, label, side, last.isdecimal() and number == str(int(last) + 1))
            last = number if inside else last
        elif paragraph.in_note and (label := _ROMAN.match(text)):
            inside = _is_shown(paragraphs, at, text[label.end() :], side)
        elif _is_glossed(paragraphs, at):
            if at and not (inside or kinds[at - 1] or paragraphs[at - 1].level or _is_long(paragraphs[at - 1].text)):
                kinds[at - 1] = EXAMPLE
            inside = True
        else:
            inside = inside and _is_line(text, side)
        if inside and not kinds[at]:
            kinds[at] = EXAMPLE


def _opens_example(paragraphs: Sequence[Paragraph], at: int, label: re.Match[str], side: Side, is_next: bool) -> bool:
    """A number in brackets also begins an item of a list, and a sentence that speaks of an example."""
    number, rest = label[1] or label[2], label.string[label.end() :]
    if _is_long(rest):  # unless its lines were broken inside one paragraph
        return letters(rest) < 3 * LONG and bool(_GRAMMAR.search(rest) and re.search("[’”'\"][.。]?$", rest))
    if _SPOKEN_OF.match(rest):
        return False
    if _LETTER.match(rest) or _OPENING.match(rest) or _is_formula(rest) or _is_gloss(rest):
        return True
    if side_of_text(rest) != side or not (_WORD.search(rest) or HAN.search(rest)):
        return True
    if is_next or label[2] or float(number.replace("-", ".")) > MAX_ITEMS:
        return True
    before, after = paragraphs[max(at - NEAR, 0) : at], paragraphs[at + 1 : at + NEAR + 1]
    reference = re.compile(rf".[(（]{re.escape(number)}[a-z]?[)）]|例 ?{re.escape(number)}(?!\d)")
    return (
        any(_is_gloss(each.text) or _is_translation(each.text) for each in after[:2])
        or any(reference.search(each.text) for each in (*before, *after))
        or bool(before and _INTRODUCTION.search(before[-1].text[-80:]))
    )


def _is_shown(paragraphs: Sequence[Paragraph], at: int, rest: str, side: Side) -> bool:
    """Whether the text after a Roman number is an example. Lists are numbered so too."""
    if _is_long(rest) or _SPOKEN_OF.match(rest):
        return False
    is_glossed = any(_is_gloss(each.text) or _is_translation(each.text) for each in paragraphs[at + 1 : at + 3])
    return is_glossed or bool(_LETTER.match(rest) or _OPENING.match(rest)) or side_of_text(rest) != side


def _is_line(text: str, side: Side) -> bool:
    """Whether a paragraph after a line of an example is another."""
    if _is_long(text):
        return False
    if _is_translation(text) or _LETTER.match(text) or _OPENING.match(text) or _is_formula(text):
        return True
    return not _END.search(text) or side_of_text(text) != side or len(_SPACED.findall(text)) > 1


def _is_glossed(paragraphs: Sequence[Paragraph], at: int) -> bool:
    """The gloss of an example that has no number: its translation follows."""
    return at + 1 < len(paragraphs) and _is_translation(paragraphs[at + 1].text) and _is_gloss(paragraphs[at].text)


def _is_translation(text: str) -> bool:
    return not _is_long(text) and bool(_QUOTED.fullmatch(text))


def _is_gloss(text: str) -> bool:
    return not _is_long(text) and not _END.search(text) and bool(_GRAMMAR.search(text) or _SPACED.search(text))


def _is_formula(text: str) -> bool:
    if len(text) > MAX_BLOCK or not (operators := len(_OPERATOR.findall(text))):
        return False
    words = len(_WORD.findall(text)) + len(HAN.findall(text)) / 2
    return words <= (2 if text.endswith((".", "。", ":", "：")) else 3 + operators)


def _is_long(text: str) -> bool:
    return len(text) > LONG or letters(text) > LONG


def _labelled(paragraph: Paragraph) -> str:
    return f"{paragraph.label} {paragraph.text}" if paragraph.label else paragraph.text
