"""A concept belongs to every import that supplied it. Without one of them, it is what the others make of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from termbank import taxonomy
from termbank.concepts import storage
from termbank.concepts.importing import changes, combining, parts
from termbank.formats.terms.records import ConceptRecord
from termbank.models.glossary_files import Supply, TermImport


@dataclass(frozen=True)
class Step:
    """What one entry did to its concept. See `Supply`."""

    given: ConceptRecord
    before: ConceptRecord | None
    after: ConceptRecord
    replaced: Sequence[str] = ()
    was_automatic: bool = False


@dataclass(frozen=True)
class Remainder:
    """A concept without one import: None if nothing is left of it. `steps` are the other imports', by `Supply` id."""

    record: ConceptRecord | None
    is_automatic: bool
    steps: dict[int, Step]


def add(batch: TermImport, steps: Iterable[tuple[int, Step]]) -> None:
    Supply.objects.bulk_create(Supply(term_import=batch, concept_id=pk, **_columns(step)) for pk, step in steps)


def rewrite(steps: dict[int, Step]) -> None:
    for pk, step in steps.items():
        Supply.objects.filter(pk=pk).update(**_columns(step))


def of(concept_ids: Collection[int]) -> dict[int, list[Supply]]:
    found: dict[int, list[Supply]] = defaultdict(list)
    for supply in Supply.objects.filter(concept__in=concept_ids).order_by("pk"):
        found[supply.concept_id].append(supply)
    return found


def without(
    batch: TermImport, chain: Sequence[Supply], now: ConceptRecord, categories: taxonomy.Taxonomy, *, is_touched: bool
) -> Remainder:
    """Goes through the concept's supplies again from this import's first. What changed between two is an editor's."""
    chain = chain[next(at for at, supply in enumerate(chain) if supply.term_import_id == batch.pk) :]
    first = _step(chain[0], categories)
    state, left, is_automatic = first.before, first.after, first.was_automatic
    steps: dict[int, Step] = {}
    for supply in chain[1:]:
        step = _step(supply, categories)
        if step.before is not None and step.before != left:
            state = _carried(state, left, step.before, is_touched=is_touched)
        left = step.after
        if supply.term_import_id != batch.pk:
            after = _replayed(state, step, is_automatic=is_automatic and not is_touched)
            steps[supply.pk] = Step(step.given if state else after, state, after, step.replaced, is_automatic)
            state, is_automatic = after, is_automatic and after == state
    record = _carried(state, left, replace(now, relations=()), is_touched=is_touched)
    return Remainder(record, is_automatic and not is_touched, steps)


def _carried(
    state: ConceptRecord | None, left: ConceptRecord, found: ConceptRecord, *, is_touched: bool
) -> ConceptRecord | None:
    """`state`, with whatever turned `left` into `found`. A new concept that an editor worked on stays whole."""
    if state is None:
        return found if is_touched else None
    return parts.overlaid(state, found, parts.differing(left, found))


def _replayed(state: ConceptRecord | None, step: Step, *, is_automatic: bool) -> ConceptRecord:
    if state is None or step.before is None:
        return storage.completed(replace(step.given, uid=step.after.uid))
    if is_automatic:
        return storage.completed(combining.adopted(state, replace(step.given, uid="")))
    again = changes.taken(combining.completed(state, step.given), step.after, step.replaced)
    return storage.completed(parts.overlaid(step.after, again, parts.differing(state, step.before)))


def _columns(step: Step) -> dict[str, Any]:
    def stored(record: ConceptRecord) -> dict[str, Any]:
        return replace(record, relations=()).to_json()

    return {
        "given": stored(step.given),
        "before": step.before and stored(step.before),
        "after": None if step.before in (None, step.after) else stored(step.after),
        "replaced": list(step.replaced),
        "was_automatic": step.was_automatic,
    }


def _step(supply: Supply, categories: taxonomy.Taxonomy) -> Step:
    def loaded(data: dict[str, Any]) -> ConceptRecord:
        record = ConceptRecord.from_json(data)
        return replace(record, categories=tuple(dict.fromkeys(categories.current[one] for one in record.categories)))

    after = loaded(supply.after or supply.before or supply.given)
    return Step(
        loaded(supply.given), supply.before and loaded(supply.before), after, supply.replaced, supply.was_automatic
    )
