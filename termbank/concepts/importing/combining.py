"""Putting together what a file and the termbase say about one concept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from mcgnn.core.pairs import SIDES
from termbank import taxonomy
from termbank.concepts import rules
from termbank.formats.terms.entries import Entry
from termbank.formats.terms.records import ADMITTED, PREFERRED, STATUSES, ConceptRecord, TermRecord
from termbank.keys import term_key

MAX_SENSES = 50  # of one couple of terms, that a new entry is compared with

_DETAILS = ("part_of_speech", "source", "note", "uid", "kind")


def checked(record: ConceptRecord, categories: taxonomy.Taxonomy) -> ConceptRecord:
    """As `rules.checked`, but for the categories: a file's may be unknown, or not yet added."""
    return replace(rules.checked(replace(record, categories=()), categories), categories=record.categories)


def without_repeats(entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The file's concepts, and the entries that were folded into an earlier one.

    Entries with different ids are different concepts. Without ids, a Chinese and an English term in common make one,
    unless they are two senses.
    """
    kept: list[Entry] = []
    repeats: list[Entry] = []
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    by_chinese: dict[str, list[int]] = defaultdict(list)
    by_uid: dict[str, int] = {}
    for entry in _without_copied_ids(entries):
        record = entry.record
        zh, en = (sorted(rules.keys_of(record, side)) or [""] for side in SIDES)
        at = by_uid.get(record.uid)
        if at is not None and not keys(kept[at].record) & keys(record):
            record, at = replace(record, uid=""), None
        if not record.uid:
            sharing = (at for couple in product(zh, en) for at in places[couple][:MAX_SENSES])
            at = next((at for at in sharing if _can_join(kept[at].record, record)), None)
            if at is None and record.only_forbids and len(by_chinese[zh[0]]) == 1:
                [at] = by_chinese[zh[0]]
        if at is None:
            at = len(kept)
            kept.append(replace(entry, record=record))
            for key in zh:
                by_chinese[key].append(at)
        else:
            kept[at] = replace(kept[at], record=completed(kept[at].record, record))
            repeats.append(entry)
        for couple in product(zh, en):
            if at not in places[couple][:MAX_SENSES]:
                places[couple].append(at)
        if record.uid:
            by_uid[record.uid] = at
    return kept, repeats


def _can_join(one: ConceptRecord, other: ConceptRecord) -> bool:
    return len(one.terms) + len(other.terms) <= rules.MAX_TERMS and not are_two_senses(one, other)


def are_two_senses(one: ConceptRecord, other: ConceptRecord) -> bool:
    """Whether both have definitions and categories, and they share none of either."""
    texts = [{passage.text for passage in record.definitions} for record in (one, other)]
    codes = [set(one.categories), set(other.categories)]
    return all(mine and theirs and mine.isdisjoint(theirs) for mine, theirs in (texts, codes))


def _without_copied_ids(entries: Sequence[Entry]) -> Iterator[Entry]:
    """A row of an export that was copied to make a new one still has the id. It belongs to the row least edited."""
    owners: dict[str, Entry] = {}
    for entry in entries:
        if entry.fingerprint and _edits(entry) < _edits(owners.setdefault(entry.record.uid, entry)):
            owners[entry.record.uid] = entry
    for entry in entries:
        is_copy = entry.fingerprint and (not entry.record.uid or owners[entry.record.uid] is not entry)
        yield Entry(replace(entry.record, uid=""), entry.sheet) if is_copy else entry


def _edits(entry: Entry) -> tuple[int, int]:
    return len(entry.edited & set(SIDES)), len(entry.edited)


def adopted(proposal: ConceptRecord, given: ConceptRecord) -> ConceptRecord:
    """No editor has touched the proposal, so the file's word comes first."""
    return completed(
        replace(given, uid=given.uid or proposal.uid, relations=(), categories=given.categories or proposal.categories),
        replace(proposal, categories=()),
    )


def completed(known: ConceptRecord, given: ConceptRecord, earlier: Sequence[ConceptRecord] = ()) -> ConceptRecord:
    """`known`, with whatever `given` has that it lacks. `earlier` is what editors took out, which stays out."""
    versions = [known, *earlier]
    had = set().union(*map(keys, versions))
    taken = {term.language for term in known.terms if term.status == PREFERRED}
    terms = [_with_details(term, given, earlier) for term in known.terms] + [
        replace(term, status=ADMITTED) if term.status == PREFERRED and term.language in taken else term
        for term in given.terms
        if _key(term) not in had
    ]
    terms.sort(key=lambda term: (term.language != "zh", STATUSES.index(term.status)))
    texts = {passage.text for version in versions for passage in version.definitions + version.contexts}
    codes = {code for version in versions for code in version.categories}
    return replace(
        known,
        terms=tuple(terms),
        categories=known.categories + tuple(code for code in given.categories if code not in codes),
        definitions=known.definitions + tuple(passage for passage in given.definitions if passage.text not in texts),
        contexts=known.contexts + tuple(passage for passage in given.contexts if passage.text not in texts),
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


def keys(record: ConceptRecord) -> set[tuple[str, str]]:
    return set(map(_key, record.terms))
