"""Putting together what a file and the termbase say about one concept."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from termbank.concepts import rules
from termbank.formats.terms.records import ADMITTED, PREFERRED, STATUSES, ConceptRecord, TermRecord
from termbank.keys import term_key

_DETAILS = ("part_of_speech", "source", "note", "uid")


def without_repeats(records: Iterable[ConceptRecord]) -> tuple[list[ConceptRecord], list[ConceptRecord]]:
    """The file's concepts, and the entries that were folded into an earlier one.

    Entries with different ids are different concepts. Without ids, a Chinese and an English term in common make one.
    """
    kept: list[ConceptRecord] = []
    repeats: list[ConceptRecord] = []
    places: dict[tuple[str, str], int] = {}
    by_chinese: dict[str, list[int]] = {}
    by_uid: dict[str, int] = {}
    for record in records:
        zh, en = (sorted(rules.keys_of(record, side)) or [""] for side in ("zh", "en"))
        at = by_uid.get(record.uid)
        if at is not None and not _keys(kept[at]) & _keys(record):
            record, at = replace(record, uid=""), None
        if not record.uid:
            at = next((places[couple] for couple in product(zh, en) if couple in places), None)
            if at is None and record.only_forbids and len(by_chinese.get(zh[0], ())) == 1:
                [at] = by_chinese[zh[0]]
        if at is None:
            at = len(kept)
            kept.append(record)
            for key in zh:
                by_chinese.setdefault(key, []).append(at)
        else:
            kept[at] = completed(kept[at], record)
            repeats.append(record)
        for couple in product(zh, en):
            places.setdefault(couple, at)
        if record.uid:
            by_uid[record.uid] = at
    return kept, repeats


def adopted(proposal: ConceptRecord, given: ConceptRecord) -> ConceptRecord:
    """No editor has touched the proposal, so the file's word comes first."""
    return completed(
        replace(given, uid=given.uid or proposal.uid, relations=(), categories=given.categories or proposal.categories),
        replace(proposal, categories=()),
    )


def completed(known: ConceptRecord, given: ConceptRecord, earlier: Sequence[ConceptRecord] = ()) -> ConceptRecord:
    """`known`, with whatever `given` has that neither it nor an `earlier` version of it ever had."""
    versions = [known, *earlier]
    had = set().union(*map(_keys, versions))
    taken = {term.language for term in known.terms if term.status == PREFERRED}
    terms = [_with_details(term, given, earlier) for term in known.terms] + [
        replace(term, status=ADMITTED) if term.status == PREFERRED and term.language in taken else term
        for term in given.terms
        if _key(term) not in had
    ]
    terms.sort(key=lambda term: (term.language != "zh", STATUSES.index(term.status)))
    texts = {passage.text for version in versions for passage in version.definitions + version.contexts}
    # Its contexts may be citations that were exported from here, and those are for members of their corpus only.
    contexts = () if any(version.cited for version in versions) else given.contexts
    codes = {code for version in versions for code in version.categories}
    return replace(
        known,
        terms=tuple(terms),
        categories=known.categories + tuple(code for code in given.categories if code not in codes),
        definitions=known.definitions + tuple(passage for passage in given.definitions if passage.text not in texts),
        contexts=known.contexts + tuple(passage for passage in contexts if passage.text not in texts),
        note=known.note if any(version.note for version in versions) else given.note,
        source=known.source if any(version.source for version in versions) else given.source,
        everyday=known.everyday if any(version.everyday for version in versions) else given.everyday,
    )


def _with_details(term: TermRecord, given: ConceptRecord, earlier: Sequence[ConceptRecord]) -> TermRecord:
    other = next((one for one in given.terms if (one.language, one.text) == (term.language, term.text)), None)
    if other is None:
        return term
    own = [term, *(one for version in earlier for one in version.terms if _key(one) == _key(term))]
    gaps = [name for name in _DETAILS if not any(getattr(one, name) for one in own)]
    return replace(term, **{name: getattr(other, name) for name in gaps})


def _key(term: TermRecord) -> tuple[str, str]:
    return term.language, term_key(term.language, term.text)


def _keys(record: ConceptRecord) -> set[tuple[str, str]]:
    return set(map(_key, record.terms))
