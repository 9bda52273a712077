"""What a paragraph is, where the file's own markup does not say."""

import re

from mcgnn.core.paragraphs import Paragraph
from termbank.formats.books.lines import SENTENCE_END

_NUMBER = r"[\d一二三四五六七八九十百零〇]+"
_HEADINGS = [
    (1, re.compile(rf"(?:第 ?{_NUMBER} ?[章编篇卷回讲]|(?i:chapter|part) (?:\d+|[IVXL]+|[A-Z][a-z]+)\b).*")),
    (2, re.compile(rf"(?:第 ?{_NUMBER} ?节|(?i:section) \d|\d+(?:\.\d+)+\.?\s+[^\da-z]).*")),
]


def recognise(paragraphs: list[Paragraph]) -> list[Paragraph]:
    return [each._replace(level=each.level or _typed_level(each)) for each in paragraphs]


def _typed_level(paragraph: Paragraph) -> int:
    """Headings that were typed as plain lines: 第三章 语音, Chapter 3, 3.1 Vowels."""
    if len(paragraph.text) > 100 or paragraph.inset or paragraph.kind or SENTENCE_END.search(paragraph.text):
        return 0
    return next((level for level, pattern in _HEADINGS if pattern.fullmatch(paragraph.text)), 0)
