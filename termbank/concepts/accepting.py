"""Accepting a group of terms for a corpus's glossary, and taking that back.

A reviewer's acceptance makes or extends a proposal. Only a curator's approves, or changes an editor's concept.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from uuid import UUID

from mcgnn.core.pairs import SIDES
from termbank import taxonomy
from termbank.concepts import history, proposing, rules, storage
from termbank.formats.terms.records import ADMITTED, APPROVED, OBSOLETE, PROPOSED, ConceptRecord, TermRecord
from termbank.keys import term_key
from termbank.models import Concept, ConceptChange, ConceptComment, Role, Term, User
from termbank.models.termbase import Acceptance
from termbank.people import access

Action = ConceptChange.Action


@dataclass(frozen=True)
class Accepted:
    concept_id: int
    act: UUID  # what `take_back` needs
    state: str


@dataclass(frozen=True)
class _Brought:
    """What an acceptance changed. `state` is the one that the concept had before, if it had another."""

    concept: bool = False
    state: str = ""
    terms: list[list[str]] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    approves: bool = False


def accept(
    corpus_id: int, terms: Sequence[TermRecord], user: User | None, category: str = "", concept_id: int | None = None
) -> Accepted:
    """Each language's headword comes first in `terms`.

    They join the concept that is named or that holds a couple of them, which keeps its own headwords and category.
    """
    curates = _curates(user, corpus_id)
    with storage.writing():
        group = ConceptRecord(tuple(terms), state=APPROVED if curates else PROPOSED, categories=(category,))
        group = rules.checked(group if category else replace(group, categories=()), taxonomy.load())
        concept_id = _current(concept_id) or _holder(group)
        if concept_id is None:
            [concept_id] = storage.insert([group], from_review=True)
            history.append(storage.load([concept_id]), user, Action.ACCEPT)
            storage.note_changed((term.language, term.text) for term in group.terms)
            brought = _Brought(True, PROPOSED if curates else "", _keys(group.terms))
        elif curates or _is_open_proposal(concept_id):
            brought = _extend(concept_id, group, user)
        else:
            brought = _Brought()
        record = storage.load([concept_id])[concept_id]
        proposing.give_way(rules.couples_of(record))
        brought = replace(brought, approves=curates)
        row = Acceptance.objects.create(
            concept_id=concept_id, corpus_id=corpus_id, terms=_keys(group.terms), brought=asdict(brought)
        )
    return Accepted(concept_id, row.act, record.state)


def take_back(act: UUID, user: User | None) -> None:
    """Undo what an acceptance changed, except what another one or an editor has built on. It is safe to repeat.

    The caller decides whose acceptances a person may take back.
    """
    with storage.writing():
        for row in Acceptance.objects.filter(act=act):
            _curates(user, row.corpus_id)
            row.delete()
            brought = _Brought(**row.brought)
            if others := list(Acceptance.objects.filter(concept=row.concept_id).order_by("pk")):
                brought = _hand_on(brought, others)
            _undo(row.concept_id, brought, user)


def copy(concept_id: int, other_id: int) -> None:
    """A concept that is split off, or that takes another in, belongs to the same glossaries."""
    rows = Acceptance.objects.filter(concept=concept_id).exclude(
        act__in=Acceptance.objects.filter(concept=other_id).values("act")
    )
    Acceptance.objects.bulk_create(
        Acceptance(concept_id=other_id, corpus_id=row.corpus_id, act=row.act, terms=row.terms) for row in rows
    )


def follow_merge(target_id: int, source_ids: Collection[int]) -> None:
    """The sources keep their rows, for the day when they are restored."""
    for source_id in source_ids:
        copy(source_id, target_id)


def _curates(user: User | None, corpus_id: int) -> bool:
    if user is None:
        return True
    access.require(user, corpus_id, Role.REVIEWER)
    return (access.role_in(user, corpus_id) or Role.VIEWER) >= Role.CURATOR


def _keys(terms: Sequence[TermRecord]) -> list[list[str]]:
    return [[term.language, term_key(term.language, term.text)] for term in terms]


def _current(concept_id: int | None) -> int | None:
    rows = Concept.stored.filter(pk=concept_id).values_list("pk", "merged_into") if concept_id else ()
    return next((merged_into or pk for pk, merged_into in rows), None)


def _holder(group: ConceptRecord) -> int | None:
    """The concept that shares a term with the group in each language that both have. An editor's comes first."""
    sharing = Term.objects.filter(key__in=[key for _language, key in _keys(group.terms)])
    automatic = dict(sharing.values_list("concept", "concept__automatic"))
    heads = _keys(group.zh[:1] + group.en[:1])
    ranked = []
    for pk, record in storage.load(automatic).items():
        sides = [side for side in SIDES if group.terms_in(side) and record.terms_in(side)]
        if sides and all(rules.keys_of(group, side) & rules.keys_of(record, side) for side in sides):
            shared_heads = sum(head in _keys(record.terms) for head in heads)
            ranked.append((automatic[pk], record.state == OBSOLETE, -shared_heads, record.state != APPROVED, pk))
    return min(ranked)[-1] if ranked else None


def _is_open_proposal(concept_id: int) -> bool:
    return Concept.objects.filter(pk=concept_id, state=PROPOSED, from_review=True).exists() and _unedited(concept_id)


def _unedited(concept_id: int) -> bool:
    edits = ConceptChange.objects.filter(concept=concept_id)
    return not edits.exclude(action__in=[Action.ORIGIN, Action.ACCEPT, Action.TAKE_BACK]).exists()


def _extend(concept_id: int, group: ConceptRecord, user: User | None) -> _Brought:
    automatic = Concept.objects.filter(pk=concept_id, automatic=True).exists()
    with history.recorded([concept_id], user, Action.ACCEPT) as before:
        known = before[concept_id]
        # Nobody chose an untouched proposal's spelling or category, so the group's come first.
        base = replace(known, terms=(), categories=()) if automatic else known
        had, categories = _keys(base.terms), base.categories or group.categories or known.categories
        added = [term for term in group.terms if _keys([term])[0] not in had]
        if automatic:
            added += [term for term in known.terms if _keys([term])[0] not in _keys(group.terms)]
        terms = (*base.terms, *(replace(term, status="") for term in added))
        record = replace(known, terms=terms, state=group.state, categories=categories)
        storage.overwrite({concept_id: rules.checked(record, taxonomy.load())})
    state = known.state if known.state != group.state else ""
    return _Brought(automatic, state, _keys(added), [] if base.categories else list(categories))


def _hand_on(brought: _Brought, others: Sequence[Acceptance]) -> _Brought:
    """What the other acceptances of the concept also need becomes theirs to take back. Returns the rest."""
    left = brought
    for row in others:
        own = _Brought(**row.brought)
        row.brought = asdict(
            replace(
                own,
                concept=own.concept or left.concept,
                state=(own.approves and left.state) or own.state,
                terms=own.terms + [term for term in left.terms if term in row.terms],
                categories=own.categories + left.categories,
            )
        )
        row.save(update_fields=["brought"])
        left = _Brought(
            state="" if own.approves else left.state, terms=[term for term in left.terms if term not in row.terms]
        )
    return left


def _undo(concept_id: int, brought: _Brought, user: User | None) -> None:
    record = storage.load([concept_id])[concept_id]
    if not record.terms:  # it was merged away
        return
    unedited = _unedited(concept_id)
    if brought.concept and unedited and not record.relations and not _discussed(concept_id):
        storage.remove([concept_id])
        proposing.follow_couples(rules.couples_of(record))
        return
    going = [] if brought.concept else [term for term in record.terms if _keys([term])[0] in brought.terms]
    kept = [term for term in record.terms if term not in going or (not unedited and _has_been_worked_on(term))]
    earlier = replace(
        record,
        terms=rules.with_preferred(kept) if 0 < len(kept) < len(record.terms) else record.terms,
        state=brought.state if brought.state and record.state == APPROVED else record.state,
        categories=tuple(code for code in record.categories if brought.concept or code not in brought.categories),
    )
    with history.recorded([concept_id], user, Action.TAKE_BACK):
        storage.overwrite({concept_id: rules.checked(earlier, taxonomy.load())})


def _discussed(concept_id: int) -> bool:
    return ConceptComment.objects.filter(concept=concept_id).exists()


def _has_been_worked_on(term: TermRecord) -> bool:
    return term.status != ADMITTED or bool(term.note or term.source or term.part_of_speech)
