"""What the two languages' modules make of a sentence: its words, and the runs of words that could be terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

HYPHENS = "-\u2010\u2011\u2013"


class Word(NamedTuple):
    """`kind` is one letter, so that a sentence's kinds are a string that regular expressions can search."""

    start: int
    end: int
    key: str
    kind: str


class Phrase(NamedTuple):
    """`words[first:last]`. `form` is from 0 to 1: how far it is built like a term."""

    first: int
    last: int
    key: str
    form: float


class Kinds(NamedTuple):
    """Of a language's kinds of word, those that often lengthen a term at either end, and those that may."""

    modifiers: str
    heads: str
    possible: str


_EDGE = Word(0, 0, "", ".")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    words: Sequence[Word]
    phrases: Sequence[Phrase]
    kinds: Kinds

    def place(self, phrase: Phrase) -> tuple[int, int]:
        return self.words[phrase.first].start, self.words[phrase.last - 1].end

    def spelling(self, phrase: Phrase) -> str:
        start, end = self.place(phrase)
        return self.text[start:end]

    def within(self, start: int, end: int) -> range:
        """The numbers of the words that these characters touch."""
        inside = [at for at, word in enumerate(self.words) if word.start < end and start < word.end]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def neighbours(self, phrase: Phrase) -> tuple[Word, Word]:
        before = self.words[phrase.first - 1] if phrase.first else _EDGE
        return before, self.words[phrase.last] if phrase.last < len(self.words) else _EDGE

    def is_whole(self, phrase: Phrase) -> bool:
        """Whether it has no neighbour that looks like more of the same term."""
        before, after = self.neighbours(phrase)
        return before.kind not in self.kinds.modifiers and after.kind not in self.kinds.heads
