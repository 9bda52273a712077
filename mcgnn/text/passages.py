"""From a text's paragraphs to its sentences, and back to a passage."""

from collections.abc import Sequence
from itertools import pairwise

from mcgnn.core.pairs import Side
from mcgnn.core.paragraphs import ASIDES, Mark, Paragraph, joined
from mcgnn.text.languages import LANGUAGES


def sentences_of(paragraphs: Sequence[Paragraph], side: Side) -> list[Paragraph]:
    """Each has its paragraph's `number`, its page, and the white space after it. Headings and asides stay whole."""
    sentences = []
    page: tuple[Mark, ...] = ()
    for number, paragraph in enumerate(paragraphs):
        starts = [] if paragraph.level or paragraph.kind in ASIDES else LANGUAGES[side].sentence_starts(paragraph.text)
        for sentence in paragraph._replace(number=number).cut(starts):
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
