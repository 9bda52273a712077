"""Chinese and English, and the one rule for "the same term": two texts are the same if their keys are equal.

Stored keys, the glossary's matcher and the model's memory all follow it. A change to it needs a migration.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mcgnn.core import han
from mcgnn.core.pairs import Side, Span
from mcgnn.core.units import Unit, units_of
from mcgnn.text import sentences
from mcgnn.text.folding import english_key, search_key

_UNSEEN = "\u00ad\u200b-\u200d\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"  # they choose a glyph or a line break
_MARKS = f"\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff{_UNSEEN}"
_LETTER = f"[^\\W_{han.RANGES}]"
_LATIN = "[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u1e00-\u1eff\uff21-\uff3a\uff41-\uff5a]"
_DROP_UNSEEN = re.compile(f"[{_UNSEEN}]")


class Keyed(NamedTuple):
    """A text's key. `starts` and `ends` lead from the edges of its tokens, as offsets in the key, into the text."""

    key: str
    starts: dict[int, int]
    ends: dict[int, int]

    def place(self, start: int, end: int) -> tuple[int, int] | None:
        """Where `key[start:end]` stands in the text, unless it cuts a token."""
        return (self.starts[start], self.ends[end]) if start in self.starts and end in self.ends else None


@dataclass(frozen=True)
class Language:
    side: Side
    token: re.Pattern[str]  # the stretches that no term begins or ends inside
    fold_token: Callable[[str], str]
    space: str  # what stands between two words
    sentence_starts: Callable[[str], list[int]]  # where each sentence but the first begins

    def key(self, text: str) -> str:
        """Equal for 韻書 and 韵书, X 杠 and X杠, "Morphemes" and "morpheme", "[+voice]" and "[+ voice]"."""
        return self.space.join(filter(None, map(self.fold_token, self.token.findall(text))))

    def keyed(self, text: str) -> Keyed:
        parts, starts, ends, at = [], {}, {}, 0
        for token in self.token.finditer(text):
            if part := self.fold_token(token[0]):
                parts.append(part)
                starts[at], ends[at + len(part)] = token.span()
                at += len(part) + len(self.space)
        return Keyed(self.space.join(parts), starts, ends)

    def holds(self, text: str, key: str) -> bool:
        """Whether some stretch of the text has this key."""
        keyed = self.keyed(text)
        return any(keyed.key.startswith(key, at) and at + len(key) in keyed.ends for at in keyed.starts)

    def units(self, text: str, spans: Iterable[Span] = ()) -> list[Unit]:
        """What the model labels: Chinese characters, English words."""
        return units_of(text, self.side, spans)


@lru_cache(maxsize=65536)
def _chinese_token(token: str) -> str:
    return search_key(_DROP_UNSEEN.sub("", token)).replace(" ", "")


@lru_cache(maxsize=65536)
def _english_token(token: str) -> str:
    return english_key(_DROP_UNSEEN.sub("", token)).replace(" ", "")


# A word in Latin letters, or any other character.
CHINESE = Language(
    "zh", re.compile(rf"{_LATIN}(?:{_LATIN}|[{_MARKS}])*|\S[{_MARKS}]*"), _chinese_token, "", sentences.chinese_starts
)
# A word, or any other character except a hyphen that joins two words: "-ing" is not "ing".
ENGLISH = Language(
    "en",
    re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*|(?!(?<=\w)[-\u2010\u2011\u2013]\w)\S[{_MARKS}]*"),
    _english_token,
    " ",
    sentences.english_starts,
)
LANGUAGES: dict[Side, Language] = {"zh": CHINESE, "en": ENGLISH}
