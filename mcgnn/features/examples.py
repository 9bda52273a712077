"""Turns windows of text into the arrays that the network reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mcgnn.config import Config
from mcgnn.core.pairs import SIDES, Pair, Side, Span
from mcgnn.core.units import Unit
from mcgnn.features.graphs import Cooccurrences, Edges, Indices, Vocabulary, edges_within
from mcgnn.features.labels import LabelScheme, Mention
from mcgnn.features.lexicon import Hint, Located
from mcgnn.features.parsing import Parser, Word, words_of_units
from mcgnn.features.pieces import Pieces, PieceTokenizer
from mcgnn.features.windows import Window, windows_of
from mcgnn.text.languages import LANGUAGES

SEPARATOR = Unit(0, 0, "<sep>")


class Syntax(NamedTuple):
    """Both sides' parses. The separator is a word of its own."""

    words: Indices  # [units] the word of each unit
    marks: Indices  # [units, 3] its place in that word (0 to 3), the word's tag and the word's relation
    edges: Edges  # between words, both ways; the type tells the relation and the direction


@dataclass
class Example:
    """One window as one sequence of units: the Chinese, a separator, the English."""

    window: Window
    units: list[Unit]
    separator: int
    unit_ids: Indices
    cooccurrences: Edges
    pieces: Pieces | None
    static_pieces: list[list[int]]
    syntax: Syntax | None
    hints: list[Located] = field(default_factory=list)

    def __post_init__(self) -> None:
        places = [(self.side_of(at), at, unit) for at, unit in enumerate(self.units) if at != self.separator]
        self._starts = {(side, unit.start): at for side, at, unit in places}
        self._ends = {(side, unit.end): at + 1 for side, at, unit in places}

    @property
    def size(self) -> int:
        return len(self.pieces.ids) if self.pieces else len(self.units)

    @property
    def is_bilingual(self) -> bool:
        return 0 < self.separator < len(self.units) - 1

    @property
    def mentions(self) -> list[Mention]:
        """The window's spans, less any that begins or ends inside a unit."""
        found = ((self.locate(span.side, *trimmed(span)), span) for span in self.window.pair.spans)
        return sorted(Mention(*units, span.category, span.align_id) for units, span in found if units)

    @property
    def rejected(self) -> list[tuple[int, int]]:
        return [units for place in self.window.pair.rejected if (units := self.locate(*place))]

    def side_of(self, unit: int) -> Side:
        return "zh" if unit < self.separator else "en"

    def locate(self, side: Side, start: int, end: int) -> tuple[int, int] | None:
        first, last = self._starts.get((side, start)), self._ends.get((side, end))
        return None if first is None or last is None else (first, last)

    def text(self, start: int, end: int) -> str:
        return self.window.pair.text(self.side_of(start))[self.units[start].start : self.units[end - 1].end]

    def span(self, start: int, end: int, category: str, confidence: float, link: float | None = None) -> Span:
        place = (self.side_of(start), self.units[start].start, self.units[end - 1].end)
        return Span(*place, self.text(start, end), category, confidence=confidence, link_confidence=link)

    def set_hints(self, hints: Sequence[Hint]) -> None:
        concepts = {
            side: {concept for hint in hints if hint.side != side for concept in hint.concepts} for side in SIDES
        }
        self.hints = [
            Located(*units, hint, paired=not concepts[hint.side].isdisjoint(hint.concepts))
            for hint in hints
            if (units := self.locate(hint.side, hint.start, hint.end))
        ]


def trimmed(span: Span) -> tuple[int, int]:
    """A span's offsets without the white space at its ends."""
    return span.end - len(span.text.lstrip()), span.start + len(span.text.rstrip())


def unit_names(units: Sequence[Unit]) -> list[str]:
    """The names under which units stand in the vocabulary and the graphs."""
    return [unit.text.lower() for unit in units]


@dataclass(frozen=True)
class Tables:
    """Everything that is counted from the training set before training starts."""

    scheme: LabelScheme
    units: Vocabulary
    parser_labels: Vocabulary
    cooccurrences: Cooccurrences


class Featurizer:
    def __init__(self, config: Config, tables: Tables, tokenizer: PieceTokenizer | None) -> None:
        self.config = config
        self.tables = tables
        self.tokenizer = tokenizer
        self._parsers = {side: Parser(side) for side in SIDES} if config.parses else {}

    def windows(self, pair: Pair) -> list[Window]:
        costs = self.tokenizer.costs if self.tokenizer else lambda text, units: [1] * len(units)
        return windows_of(pair, self.config.max_length, costs)

    def examples(self, windows: Sequence[Window]) -> list[Example]:
        parses = [parser.parse([one.pair.text(side) for one in windows]) for side, parser in self._parsers.items()]
        return [self._example(window, [side[at] for side in parses]) for at, window in enumerate(windows)]

    def _example(self, window: Window, parses: Sequence[list[Word]]) -> Example:
        zh, en = (LANGUAGES[side].units(window.pair.text(side)) for side in SIDES)
        units = [*zh, SEPARATOR, *en]
        names = unit_names(units)
        ids = self.tables.units.ids(names)
        reach = self.config.cooccurrence_window
        first, second = (
            edges_within(names[side], reach)
            if self.config.inductive
            else self.tables.cooccurrences.edges(ids[side], reach)
            for side in (slice(len(zh)), slice(len(zh) + 1, None))
        )
        return Example(
            window,
            units,
            separator=len(zh),
            unit_ids=ids,
            cooccurrences=Edges(
                np.hstack([first.ends, second.ends + len(zh) + 1]), np.hstack([first.values, second.values])
            ),
            pieces=self.tokenizer.encode(window.pair.zh, window.pair.en, zh, en) if self.tokenizer else None,
            static_pieces=[self.tokenizer.alone(unit.text) for unit in units] if self.tokenizer else [],
            syntax=self._syntax(parses[0], parses[1], zh, en) if parses else None,
        )

    def _syntax(self, zh_words: list[Word], en_words: list[Word], zh: list[Unit], en: list[Unit]) -> Syntax:
        shift = len(zh_words) + 1
        words = [*zh_words, Word(0, shift - 1, "", ""), *(word._replace(head=word.head + shift) for word in en_words)]
        owners = np.array(
            [*words_of_units(zh_words, zh), shift - 1, *(word + shift for word in words_of_units(en_words, en))]
        )
        changes = np.diff(owners, prepend=-1, append=-1) != 0
        tags = self.tables.parser_labels.ids(word.tag for word in words)
        relations = self.tables.parser_labels.ids(word.relation for word in words)
        heads = np.array([word.head for word in words])
        (dependents,) = np.nonzero(heads != np.arange(len(words)))
        upward = np.array([dependents, heads[dependents]])
        return Syntax(
            words=owners,
            marks=np.stack([2 * changes[:-1] + changes[1:], tags[owners], relations[owners]], axis=1),
            edges=Edges(
                np.hstack([upward, upward[::-1]]), np.hstack([2 * relations[dependents], 2 * relations[dependents] + 1])
            ),
        )
