"""A corpus's index: each entry of its glossary with the sections or pages where it stands."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES, Side
from termbank.concepts import browsing, places, rules, storage
from termbank.db.transactions import snapshot
from termbank.deliverables import locating
from termbank.files import downloads
from termbank.formats.printing import index as writers
from termbank.formats.printing.document import DOCX_TYPE
from termbank.formats.printing.index import Entry
from termbank.formats.printing.ordering import LEADING_SIDE, headword, usable
from termbank.formats.spreadsheets import CSV_TYPE
from termbank.formats.terms.records import APPROVED, BROADER, ConceptRecord
from termbank.keys import term_key
from termbank.models import Corpus, Pair

BOTH = "both"
ORDERS = (BOTH, *LEADING_SIDE)

_NEGATIONS = ("不", "非", "无", "non ")  # 不及物动词 is no kind of 及物动词


@dataclass(frozen=True)
class Format(downloads.Format):
    write: Callable[[IO[bytes], Sequence[Entry], Sequence[Side], str], None]


FORMATS = {
    "docx": Format(gettext_lazy("Word index (DOCX)"), "docx", DOCX_TYPE, writers.write_docx),
    "csv": Format("CSV", "csv", CSV_TYPE, writers.write_csv),
    "automark": Format(gettext_lazy("Concordance file for Word's AutoMark"), "docx", DOCX_TYPE, writers.write_automark),
}


class _Spot(NamedTuple):
    order: int
    book: str
    section: str
    pages: Mapping[Side, str]


def write(
    corpus: Corpus,
    format_name: str,
    out: IO[bytes],
    order: str = BOTH,
    *,
    every_state: bool = False,
    category: str = "",
) -> list[str]:
    """Returns what to tell the user. The caller has checked the person's role in the corpus."""
    with snapshot():
        every = dict(storage.stream(browsing.find(None, corpus=corpus.pk, category=category)))
        records = {pk: record for pk, record in every.items() if every_state or record.state == APPROVED}
        records = {pk: record for pk, record in records.items() if usable(record, "zh") or usable(record, "en")}
        entries = _entries(corpus.pk, records, spelt=format_name == "automark")
    if not entries:
        raise UserError(_("Nothing to index: no approved entry stands in this corpus. Accept terms on its Terms page."))
    FORMATS[format_name].write(out, entries, SIDES if order == BOTH else [LEADING_SIDE[order]], corpus.name)
    notes = {
        _("Entries in the index: %(count)d"): len(entries),
        _("Left out, since they stand nowhere in the text: %(count)d"): len(records) - len(entries),
        _("Left out, since they are not approved: %(count)d"): len(every) - len(records),
    }
    return [line % {"count": count} for line, count in notes.items() if count]


def _entries(corpus_id: int, records: Mapping[int, ConceptRecord], *, spelt: bool) -> list[Entry]:
    spots, marked = _spots(corpus_id)
    found = {}
    for pk, ids in places.pair_ids(corpus_id, records).items():
        ids += (at for side in SIDES for key in rules.keys_of(records[pk], side) for at in marked.get((side, key), ()))
        if ids:
            found[pk] = sorted({spots[at].order: spots[at] for at in ids}.values(), key=lambda spot: spot.order)
    listed = {pk: records[pk] for pk in found}
    parents = {side: _parents(listed, side) for side in SIDES}
    spellings = _spellings(corpus_id, listed) if spelt else {}
    paged = {side: 2 * sum(bool(spot.pages[side]) for spot in spots.values()) > len(spots) for side in SIDES}
    with_books = _needs_books(spots.values())
    return [
        Entry(
            record,
            {side: _locators(found[pk], side if paged[side] else None, with_books) for side in SIDES},
            {side: parents[side][pk] for side in SIDES if pk in parents[side]},
            spellings.get(pk, {}),
        )
        for pk, record in listed.items()
    ]


def _spots(corpus_id: int) -> tuple[dict[int, _Spot], dict[tuple[str, str], list[int]]]:
    """Where each pair stands, and the pairs at which the author's own index marks name each term."""
    spots: dict[int, _Spot] = {}
    marked: dict[tuple[str, str], list[int]] = defaultdict(list)
    pairs = Pair.objects.filter(corpus=corpus_id).order_by("position")
    for pk, document, extra in pairs.values_list("pk", "document__name", "extra").iterator():
        pages = {side: locating.page_of(extra, side) for side in SIDES}
        spots[pk] = _Spot(len(spots), document.partition(" / ")[0], locating.section_of(extra, document), pages)
        for mark in extra["index"] if isinstance(extra.get("index"), list) else ():
            match mark:
                case ["zh" | "en" as side, str(entry)]:
                    main, _colon, below = entry.partition(":")
                    marked[side, term_key(side, f"{below} {main}")].append(pk)
    return spots, marked


def _needs_books(spots: Iterable[_Spot]) -> bool:
    """Whether two files of the corpus have a section or a page of the same number."""
    books: dict[tuple[object, str], str] = {}
    return any(
        books.setdefault(name, spot.book) != spot.book
        for spot in spots
        for name in (("section", spot.section), *spot.pages.items())
        if name[1]
    )


def _locators(spots: Sequence[_Spot], paged: Side | None, with_books: bool) -> list[str]:
    """Pages in the edition of that side, or else sections. A place that has no page goes by its section."""
    by_book: dict[str, list[_Spot]] = defaultdict(list)
    for spot in spots:
        by_book[spot.book * with_books].append(spot)
    found = []
    for book, own in by_book.items():
        pages = locating.with_ranges(spot.pages[paged] for spot in own if spot.pages[paged]) if paged else []
        sections = dict.fromkeys(spot.section for spot in own if not (paged and spot.pages[paged]))
        names = pages + ["§" * bool(paged) + section for section in sorted(sections, key=_in_order)]
        found += [name if name.startswith(book) else f"{book} {name}" for name in names]
    return found


def _in_order(section: str) -> list[int]:
    """By number, since a note stands after its chapter. Titles keep the order of the book."""
    return list(map(int, section.split("."))) if re.fullmatch(r"\d{1,6}(\.\d{1,6})*", section) else []


def _parents(records: Mapping[int, ConceptRecord], side: Side) -> dict[int, ConceptRecord]:
    """An entry's broader concept, or else the longest entry that its headword ends in, as "noun phrase" in "phrase"."""
    headed = {pk: record for pk, record in records.items() if headword(record, side)}
    by_uid = {record.uid: record for record in headed.values()}
    by_key = {term_key(side, headword(record, side)): record for record in headed.values()}
    found = {}
    for pk, record in headed.items():
        key = term_key(side, headword(record, side))
        # One Chinese character ends too many unrelated words.
        starts = range(1, len(key) - 1) if side == "zh" else [space.end() for space in re.finditer(" ", key)]
        ends = (by_key.get(key[start:]) for start in starts if key[:start] not in _NEGATIONS)
        broader = (by_uid.get(uid) for kind, uid in record.relations if kind == BROADER)
        if parent := next(filter(None, [*broader, *ends]), None):
            found[pk] = parent
    return found


def _spellings(corpus_id: int, records: Mapping[int, ConceptRecord]) -> dict[int, dict[Side, list[str]]]:
    return {
        pk: {
            side: sorted({getattr(one.pair, side)[hit.start : hit.end] for one in own for hit in one.hits(side)})
            for side in SIDES
        }
        for pk, own in places.find(corpus_id, records).items()
    }
