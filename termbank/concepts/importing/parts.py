"""A concept in parts that change apart from each other, and what editors have changed in them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from itertools import pairwise

from mcgnn.core.pairs import SIDES
from termbank.formats.terms.records import ConceptRecord
from termbank.models import ConceptChange

NOT_BY_EDITORS = (ConceptChange.Action.ORIGIN, ConceptChange.Action.IMPORT, ConceptChange.Action.RELATE)

Part = tuple[str, str]  # a field of the record, and a language if the field has both

_SIDED = ("terms", "definitions", "contexts")
_PLAIN = [field.name for field in fields(ConceptRecord) if field.compare and field.name not in _SIDED]
_PARTS: list[Part] = [*((name, side) for name in _SIDED for side in SIDES), *((name, "") for name in _PLAIN)]


@dataclass(frozen=True)
class Edit:
    """One step of a concept's history. What an import or its undo changed is not `by_editor`."""

    before: ConceptRecord
    after: ConceptRecord
    by_editor: bool

    @property
    def overruled(self) -> ConceptRecord:
        """Only the parts that an editor changed, as they were."""
        return overlaid(ConceptRecord(()), self.before, differing(self.before, self.after) * self.by_editor)


def differing(one: ConceptRecord, other: ConceptRecord) -> list[Part]:
    return [part for part in _PARTS if _value(one, part) != _value(other, part)]


def overlaid(record: ConceptRecord, other: ConceptRecord, parts: Collection[Part]) -> ConceptRecord:
    """The record, with these parts of the other."""
    values = {name: getattr(other, name) for name, side in parts if not side}
    for name in {name for name, side in parts if side}:
        sources = {side: other if (name, side) in parts else record for side in SIDES}
        values[name] = tuple(one for side in SIDES for one in getattr(sources[side], name) if one.language == side)
    return replace(record, **values)


def edits(concept_ids: Collection[int]) -> dict[int, list[Edit]]:
    rows = ConceptChange.objects.filter(concept__in=concept_ids).order_by("concept", "pk")
    found: dict[int, list[Edit]] = defaultdict(list)
    for (pk, _action, before), (same, action, after) in pairwise(rows.values_list("concept", "action", "record")):
        if pk == same:
            versions = ConceptRecord.from_json(before), ConceptRecord.from_json(after)
            found[pk].append(Edit(*versions, by_editor=action not in NOT_BY_EDITORS))
    return found


def _value(record: ConceptRecord, part: Part) -> object:
    name, side = part
    return [one for one in getattr(record, name) if one.language == side] if side else getattr(record, name)
