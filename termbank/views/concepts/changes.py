"""The differences between two versions of a concept, in words."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from termbank.concepts import relations
from termbank.formats.terms.records import ConceptRecord
from termbank.models import Concept, Term


class Difference(NamedTuple):
    field: str
    removed: list[str]
    added: list[str]


def between(old: ConceptRecord, new: ConceptRecord) -> list[Difference]:
    before, after = _described(old), _described(new)
    return [
        Difference(
            field, [one for one in was if one not in after[field]], [one for one in after[field] if one not in was]
        )
        for field, was in before.items()
        if set(was) != set(after[field])
    ]


def _described(record: ConceptRecord) -> dict[str, list[str]]:
    """Citations are only counted, since their sentences are for members of their corpus."""
    terms = [
        (
            *(t.text, t.status and Term.Status(t.status).label, t.kind and Term.Kind(t.kind).label),
            *(t.pinyin, t.traditional, t.part_of_speech, t.source, t.note),
        )
        for t in record.terms
    ]
    described = {
        _("Terms"): [" · ".join(map(str, filter(None, parts))) for parts in terms],
        _("State"): [record.state and str(Concept.State(record.state).label)],
        _("Categories"): [", ".join(record.categories)],
        _("Definitions"): [" · ".join(filter(None, (one.text, one.source))) for one in record.definitions],
        _("Contexts"): [" · ".join(filter(None, (one.text, one.source))) for one in record.contexts],
        _("Cited occurrences"): [str(len(record.cited) or "")],
        _("Note"): [record.note],
        _("Source"): [record.source],
        _("Everyday word"): [_("yes") * record.everyday],
        _("Relations"): [f"{one.label}: {one.title}" for one in relations.of(record)],
    }
    return {field: list(filter(None, values)) for field, values in described.items()}
