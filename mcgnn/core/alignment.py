"""Word alignment that travels with a model's suggestions, so the editor can propose a counterpart for any span."""

from typing import NamedTuple


class Alignment(NamedTuple):
    """A stretch of Chinese and the stretch of English that probably translates it; `score` is from 0 to 1."""

    zh_start: int
    zh_end: int
    en_start: int
    en_end: int
    score: float
