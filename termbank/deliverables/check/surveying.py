"""Every place of a glossary's terms in the original, and the listed rendering that stands there, if one does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from mcgnn.core.pairs import Side
from termbank.concepts.places import Finder, Hit
from termbank.formats.printing.ordering import OTHER, headword
from termbank.formats.terms.records import ConceptRecord, TermRecord
from termbank.models import Pair

Stretch = tuple[int, int]
Hits = Mapping[int, Mapping[Side, Sequence[Hit]]]  # by concept


@dataclass(frozen=True, slots=True)
class Text:
    """A pair, with the Chinese and English stretches that the glossary explains."""

    pair_id: int
    zh: str
    en: str
    explained: Sequence[tuple[Stretch, Stretch]]

    def side(self, side: Side) -> str:
        return self.zh if side == "zh" else self.en


@dataclass(frozen=True, slots=True)
class Use:
    """One place of a term in the original, which is on `side`. Without a `rendering`, it has yet to be named.

    `listed` is the glossary's spelling of the rendering. A term is `repeated` if the pair also has its usual rendering,
    in some form. From 0 to 1, `confidence` says how sure it is that no other phrase is the rendering, and `fit`
    how well this one suits.
    """

    text: Text
    concept: int
    side: Side
    term: Stretch
    rendering: Stretch | None = None
    listed: str = ""
    repeated: bool = False
    confidence: float = 1.0
    fit: float = 1.0

    @property
    def spelling(self) -> str:
        return self.text.side(OTHER[self.side])[slice(*self.rendering)] if self.rendering else ""


def survey(
    pairs: Iterable[Pair], records: Mapping[int, ConceptRecord], originals: Sequence[Side]
) -> tuple[list[Text], list[Use]]:
    """Each of `records` has a usable term in both languages."""
    finder = Finder(records)
    texts: list[Text] = []
    uses: list[Use] = []
    for pair in pairs:
        if pair.zh.strip() and pair.en.strip():
            hits: Hits = {pk: {"zh": zh, "en": en} for pk, (zh, en) in finder.hits_in(pair).items()}
            explained = [(zh[:2], en[:2]) for own in hits.values() for zh in own["zh"] for en in own["en"]]
            texts.append(Text(pair.pk, pair.zh, pair.en, explained))
            uses += (use for side in originals for use in _uses(texts[-1], hits, side, records))
    return texts, _one_entry_each(uses)


def is_short(term: TermRecord) -> bool:
    """An abbreviation is translated in its own way, and may stand for its term anywhere."""
    return bool(term.kind) or (term.text.isascii() and (term.text.isupper() or term.language == "zh"))


def _uses(text: Text, hits: Hits, side: Side, records: Mapping[int, ConceptRecord]) -> Iterator[Use]:
    """A term inside a longer one is left to the longer."""
    other = OTHER[side]
    terms = [hit for own in hits.values() for hit in own[side]]
    renderings = [hit for own in hits.values() if own[side] for hit in own[other]]
    for pk, own in hits.items():
        free = [hit for hit in own[side] if not is_short(hit.term) and not _is_inside(hit, terms)]
        if not free:
            continue
        found = [hit for hit in own[other] if not _is_inside(hit, renderings)]
        for hit in found:
            yield Use(text, pk, side, _nearest(free, hit, text, side)[:2], hit[:2], hit.term.text)
        if len(own[other]) < len(own[side]) and not _is_kept(text, free[0], side):
            for hit in found[: len(free) - 1]:
                free.remove(_nearest(free, hit, text, side))
            has_usual = own[other] or forms_of(other, headword(records[pk], other)).search(text.side(other))
            yield Use(text, pk, side, free[0][:2], repeated=bool(has_usual))


def _is_inside(hit: Hit, others: Iterable[Hit]) -> bool:
    return any(one.start <= hit.start and hit.end <= one.end and one[:2] != hit[:2] for one in others)


def _nearest(terms: Sequence[Hit], rendering: Hit, text: Text, side: Side) -> Hit:
    along = rendering.start / len(text.side(OTHER[side])) * len(text.side(side))
    return min(terms, key=lambda term: abs(term.start - along))


def _is_kept(text: Text, hit: Hit, side: Side) -> bool:
    """Whether the translation has the term as it is, as in a title or a quotation, and not as a bracketed gloss."""
    translation, term = text.side(OTHER[side]), text.side(side)[hit.start : hit.end]
    return term in translation and not re.search(rf"[(（]\s*{re.escape(term)}", translation)


@lru_cache(maxsize=16384)
def forms_of(side: Side, term: str) -> re.Pattern[str]:
    """What grammar makes of a term: 动词的位置 of 动词位置, or semantic of semantics. Another noun is another term."""
    if side == "zh":
        return re.compile(r"\W?的?".join(re.findall(r"[^\W的]", term)) or re.escape(term), re.IGNORECASE)
    stems = (re.escape(word[: max(4, len(word) - 3)]) + r"\w{0,7}" * (len(word) > 3) for word in term.split())
    return re.compile(r"(?i)\b" + r"[-\s]".join(stems) + r"\b(?<!ion)(?<!nce)(?<!ity)(?<!ism)(?<!ogy)(?<!ics)(?<!eme)")


def _one_entry_each(uses: Sequence[Use]) -> list[Use]:
    """Where entries share a term, its places belong to the one whose rendering the text uses most."""
    counts = Counter((use.concept, use.side) for use in uses if use.rendering)
    shared: dict[tuple[int, Side, Stretch], list[Use]] = defaultdict(list)
    for use in uses:
        shared[use.text.pair_id, use.side, use.term].append(use)
    kept = []
    for rivals in shared.values():
        main = max(rivals, key=lambda use: (counts[use.concept, use.side], -use.concept)).concept
        own = [use for use in rivals if use.concept == main]
        other = next((use for use in rivals if use.concept != main and use.rendering), None)
        kept += [replace(other, concept=main)] if other and not any(use.rendering for use in own) else own
    return kept
