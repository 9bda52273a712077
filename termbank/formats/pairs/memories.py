"""What TMX and XLIFF have in common: texts that are tagged with their language."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from mcgnn.core.pairs import SIDES, Pair, Side
from termbank.formats import languages
from termbank.formats.notes import Notes

CODES = frozenset({"bpt", "ept", "ph", "it", "ut"})  # what these hold is another format's markup


@dataclass(frozen=True, slots=True)
class Unit:
    texts: list[tuple[str, str]]  # language tag and text
    line: int | None
    id: str = ""
    document: str = ""


def pairs_of(units: Iterable[Unit], notes: Notes) -> Iterator[Pair]:
    """Where a unit has two kinds of Chinese or English, the kind that the file used first is taken."""
    seen: dict[str, int] = {}
    for unit in units:
        tagged = [(tag or languages.side_of_text(text) or "", text) for tag, text in unit.texts]
        for tag, _text in tagged:
            if len(seen) < 1000:
                seen.setdefault(tag.lower(), len(seen))
        texts: dict[Side, list[str]] = {"zh": [], "en": []}
        for tag, text in sorted(tagged, key=lambda each: seen.get(each[0].lower(), len(seen))):
            if text.strip() and (side := languages.side_of_tag(tag)):
                texts[side].append(text)
        if any(len(texts[side]) > 1 for side in SIDES):
            notes.add(_("Units with two texts in one language, of which one was taken"), unit.line)
        if any(texts.values()):
            zh, en = (texts[side][0] if texts[side] else "" for side in SIDES)
            yield Pair(zh, en, id=unit.id, document=unit.document, labelled=False, line=unit.line)
        else:
            notes.add(_("Units left out, as they have no Chinese or English text"), unit.line)
    if seen and not set(map(languages.side_of_tag, seen)) >= set(SIDES):
        raise languages.wrong_languages(seen)
