"""From a text's paragraphs to its sentences, and back to a passage."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from mcgnn.core.pairs import Side
from mcgnn.core.paragraphs import ASIDES, Mark, Paragraph, joined
from mcgnn.text.languages import LANGUAGES


def sentences_of(paragraphs: Sequence[Paragraph], side: Side) -> list[Paragraph]:
    """Each has its paragraph's `number`, its page, and the white space after it. Headings and asides stay whole."""
    sentences = []
    page: tuple[Mark, ...] = ()
    for number, paragraph in enumerate(paragraphs):
        for sentence in _cut(paragraph._replace(number=number), side):
            turns = [mark for mark in sentence.marks if mark.what == "page"]
            sentences.append(
                sentence if turns and not turns[0].start else sentence._replace(marks=page + sentence.marks)
            )
            page = (Mark("page", value=turns[-1].value),) if turns else page
    return sentences


def passage_of(sentences: Sequence[Paragraph], side: Side) -> Paragraph:
    parts = list(sentences[:1])
    for one, other in pairwise(sentences):
        parts += [Paragraph(LANGUAGES[side].space), other] if one.number != other.number else [other]
    return joined(parts).stripped()


def _cut(paragraph: Paragraph, side: Side) -> Iterator[Paragraph]:
    starts = [] if paragraph.level or paragraph.kind in ASIDES else LANGUAGES[side].sentence_starts(paragraph.text)
    return (paragraph.cut(start, end) for start, end in pairwise([0, *starts, len(paragraph.text)]))
