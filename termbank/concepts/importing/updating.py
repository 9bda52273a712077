"""What an entry does to the concept that it turned out to be."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from termbank import taxonomy
from termbank.concepts.importing import changes, combining
from termbank.concepts.importing.matching import Known
from termbank.concepts.importing.supplies import Step
from termbank.formats.terms import fields
from termbank.formats.terms.entries import Choices, Entry
from termbank.formats.terms.records import ConceptRecord

APPLIED, NOT_APPLIED, CONFLICT = "applied", "not applied", "conflict"

RelationChange = tuple[str, str, bool]  # the kind, the other concept's uid, and whether the relation is removed


@dataclass(frozen=True)
class Update:
    step: Step
    outcomes: list[tuple[changes.Change, str]]
    relations: list[RelationChange]


def plan(
    entry: Entry, pk: int, known: Known, choices: Choices, categories: taxonomy.Taxonomy, *, by_id: bool
) -> Update:
    """Another tool's file adds what it can. In Termbank's own spreadsheet even an addition is a change to apply."""
    old, is_own, is_automatic = known.records[pk], by_id and bool(entry.columns), pk in known.automatic
    updates = is_own if choices.update is None else choices.update
    meant, found = entry.record, []
    if by_id and (entry.edited if entry.fingerprint else is_own or not is_automatic):
        meant = changes.meant(entry, old)
        found = [one for one in changes.between(old, entry, meant, known.edits[pk]) if is_own or not one.only_adds]
    differing = [change.field for change in found]
    applied = [one.field for one in found if updates and (choices.overwrite or not one.is_conflict)]
    new = (
        old if is_own else _added_to(pk, changes.taken(entry.record, old, differing) if found else entry.record, known)
    )
    if applied:
        new = changes.taken(new, meant, applied)
    if new != old:
        new = combining.checked(new, categories)
    replaced = [*applied, *_agreed(entry, new)] if updates and by_id else []
    return Update(
        Step(entry.record, old, replace(new, relations=old.relations), replaced, is_automatic),
        [(one, APPLIED if one.field in applied else CONFLICT if updates else NOT_APPLIED) for one in found],
        list(_relations(entry.record, old, applied, adds=lambda kind: not is_own and kind not in differing)),
    )


def _agreed(entry: Entry, new: ConceptRecord) -> list[str]:
    """An edit that an earlier import has applied already is this file's word too."""
    if entry.fingerprint and not entry.edited:
        return []
    theirs, ours = fields.cells(entry.record), fields.cells(new)
    named = entry.edited if entry.fingerprint else entry.columns or [name for name in theirs if theirs[name]]
    return [name for name in fields.FIELDS if name in named and not fields.differ(name, theirs, ours)]


def _added_to(pk: int, given: ConceptRecord, known: Known) -> ConceptRecord:
    if pk in known.automatic:
        return combining.adopted(known.records[pk], replace(given, uid="") if given.uid in known.by_uid else given)
    return combining.completed(known.records[pk], given, [edit.overruled for edit in known.edits[pk]])


def _relations(
    given: ConceptRecord, old: ConceptRecord, applied: list[str], adds: Callable[[str], bool]
) -> Iterator[RelationChange]:
    yield from ((kind, uid, False) for kind, uid in given.relations if kind in applied or adds(kind))
    yield from (
        (kind, uid, True) for kind, uid in old.relations if kind in applied and (kind, uid) not in given.relations
    )
