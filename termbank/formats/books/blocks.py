"""What the reader of a document gives: paragraphs and tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mcgnn.core.paragraphs import Paragraph

MAX_COLUMNS = 200

Cell = list[Paragraph] | None  # None where the cell above reaches down


@dataclass(frozen=True)
class Grid:
    """A table. A cell that is merged across is followed by empty ones."""

    rows: list[list[Cell]]
    lines: list[int]  # of the rows, in a text file; otherwise their numbers


Block = Paragraph | Grid


def paragraphs_of(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    for number, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            yield block
            continue
        cells = [cell for row in block.rows for cell in row if cell]
        inset = f"table {number}" if len(cells) > 1 else ""  # one cell is a frame around running text
        yield from (each._replace(inset=each.inset or inset) for cell in cells for each in cell)


def span(declared: str | None, limit: int = MAX_COLUMNS) -> int:
    """How many rows or columns a cell says that it covers."""
    return min(max(int(declared), 1), limit) if declared and declared.isdecimal() and len(declared) < 9 else 1
