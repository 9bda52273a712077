"""The running texts of an upload, each with its translation if it has one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import InputError
from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.paragraphs import ASIDES, BIBLIOGRAPHY, CODE, EXAMPLE, FORMULA, NOTE, Paragraph
from termbank.corpus.importing.matching import MAX_SIDE, Source
from termbank.formats import books
from termbank.formats.books.pairs import Sides, pairs_of
from termbank.formats.notes import Notes

_KINDS = {
    "": gettext_noop("Sentences and headings"),
    NOTE: gettext_noop("Sentences in notes"),
    EXAMPLE: gettext_noop("Examples, set aside"),
    FORMULA: gettext_noop("Formulas, set aside"),
    CODE: gettext_noop("Code and addresses, set aside"),
    BIBLIOGRAPHY: gettext_noop("Bibliography entries, set aside"),
}


@dataclass(frozen=True)
class Text:
    """One file. Its `language` is a side, or `books.BOTH`; `notes` says what was not read."""

    name: str
    paragraphs: list[Paragraph]
    language: str
    notes: Notes


@dataclass(frozen=True)
class Book:
    """The sentences of a text and of its translation. One side has none if there is no translation."""

    texts: list[Text]  # the Chinese first
    zh: list[Paragraph]
    en: list[Paragraph]

    @property
    def name(self) -> str:
        return self.texts[0].name

    @property
    def is_translated(self) -> bool:
        return bool(self.zh and self.en)

    @property
    def has_asides(self) -> bool:
        return any(sentence.kind in ASIDES for sentence in (*self.zh, *self.en))

    def counts(self) -> list[tuple[str, int, int]]:
        """How much of each kind the Chinese and the English have, for the preview."""
        zh, en = (Counter(sentence.kind for sentence in own) for own in (self.zh, self.en))
        return [(_(title), zh[kind], en[kind]) for kind, title in _KINDS.items() if zh[kind] or en[kind]]


def read(name: str, file: IO[bytes]) -> Text:
    paragraphs = books.read(name, file, notes := Notes())
    return Text(name, paragraphs, books.language_of(paragraphs), notes)


def books_of(texts: Sequence[Text], *, translated: bool = False) -> list[Book]:
    """`translated` says that someone gave the texts as each other's translations."""
    languages = [text.language for text in texts]
    if translated and languages == [books.BOTH] * 2:
        languages = list(SIDES)
    if not translated and set(languages) in ({"zh"}, {"en"}):
        in_order = sorted(texts, key=lambda text: _natural(text.name))
        return [_book([text], *(text.paragraphs * (side == text.language) for side in SIDES)) for text in in_order]
    return [
        _book([texts[zh]], *books.separate(texts[zh].paragraphs))
        if zh == en
        else _book([texts[zh], texts[en]], texts[zh].paragraphs, texts[en].paragraphs)
        for zh, en in pair_up([(text.name, language) for text, language in zip(texts, languages, strict=True)])
    ]


def source_of(book: Book, rows: Sequence[Sides], scores: Sequence[float] = ()) -> Source:
    """`rows` are the book's sentences in pairs, and `scores` the aligner's."""
    notes = Notes()
    for text in book.texts:
        notes.include(text.notes, "" if text.name == book.name else text.name)
    pairs = pairs_of(book.name, rows)
    return Source(book.name, pairs, notes, dict(enumerate(scores, 1)), untranslated=not book.is_translated)


def untranslated(book: Book) -> Source:
    return source_of(book, [*(([each], []) for each in book.zh), *(([], [each]) for each in book.en)])


def pair_up(texts: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    """Match texts, given by name and language, with their translations: the positions of the Chinese and the English.

    Several are matched in the order of their names, which are likely to be numbered alike.
    """
    by_name = sorted(range(len(texts)), key=lambda at: _natural(texts[at][0]))
    zh, en, both = ([at for at in by_name if texts[at][1] == language] for language in (*SIDES, books.BOTH))
    if len(both) == abs(len(zh) - len(en)):  # a text with many examples in the other language looks like both
        fewer = min(zh, en, key=len)
        fewer[:], both = sorted(fewer + both, key=by_name.index), []
    if len(zh) != len(en):
        cause = _(
            "each text needs its translation, but these files hold %(zh)d in Chinese and %(en)d in English: %(names)s."
            " Import the texts that have no translation by themselves"
        )
        raise InputError(cause % {"zh": len(zh), "en": len(en), "names": ", ".join(texts[at][0] for at in zh + en)})
    return sorted([*zip(zh, en, strict=True), *zip(both, both, strict=True)], key=lambda two: by_name.index(two[0]))


def _natural(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", PurePath(name).stem.lower())]


def _book(texts: list[Text], zh: list[Paragraph], en: list[Paragraph]) -> Book:
    return Book(texts, _sentences(texts[0].name, zh, "zh"), _sentences(texts[-1].name, en, "en"))


def _sentences(name: str, paragraphs: list[Paragraph], side: Side) -> list[Paragraph]:
    sentences = books.sentences_of(paragraphs, side)
    if long := next((sentence.text for sentence in sentences if len(sentence.text) > MAX_SIDE), None):
        cause = _("the sentence that begins “%(start)s” has more than %(limit)d characters")
        raise InputError(cause % {"start": long[:30], "limit": MAX_SIDE}, file=name)
    return sentences
