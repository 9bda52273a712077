"""PDF with a text layer. It holds only letters and their places, so paragraphs, headings and notes are inferred."""

from collections import Counter
from collections.abc import Iterator
from typing import IO

from mcgnn.core.paragraphs import Paragraph
from termbank.formats.books.lines import Joiner
from termbank.formats.books.pdf import flow, layer, margins, notes
from termbank.formats.notes import Notes


def read(file: IO[bytes], left_out: Notes) -> Iterator[Paragraph]:
    pages = layer.pages_of(file, left_out)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text.text)
    body_size = sizes.most_common(1)[0][0]
    pages = margins.trimmed(pages, body_size, left_out)
    join = Joiner([line.text.text for page in pages for line in page.lines])
    pages, footnotes = notes.at_the_foot(pages, body_size, join)
    return notes.linked([*flow.paragraphs(pages, body_size, join), *footnotes])
