"""The one interface of suggesters."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from mcgnn.core.pairs import Pair
from termbank.suggestions import Proposal


class Suggester(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the same pair could get another proposal."""

    def suggest(self, pairs: Iterable[Pair]) -> Iterator[Proposal]:
        """One proposal per pair, in order."""
