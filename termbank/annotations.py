"""An annotation as a value, and how it is read from stored rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mcgnn.core.pairs import Side, Span, State
from termbank.keys import term_key
from termbank.models import Revision
from termbank.taxonomy import Taxonomy

Place = tuple[Side, int, int]


@dataclass(frozen=True, slots=True)
class Annotation:
    """All that people decided about a pair. Rejections are kept by position, so they outlive any model."""

    spans: tuple[Span, ...] = ()
    state: State = State.UNREVIEWED
    rejected: frozenset[Place] = frozenset()


def annotation_of(revision: Revision | None, taxonomy: Taxonomy) -> Annotation:
    if revision is None:
        return Annotation()
    return Annotation(
        spans=stored_spans(revision.terms, taxonomy),
        state=State(revision.state),
        rejected=frozenset((side, start, end) for side, start, end in revision.rejected),
    )


def stored_spans(terms: Iterable[Mapping[str, Any]], taxonomy: Taxonomy) -> tuple[Span, ...]:
    return taxonomy.update(Span(**term) for term in terms)


def term_columns(group: Iterable[Span]) -> dict[str, str]:
    """The texts and keys under which a link or lone span stands in a query table."""
    columns = {"zh_text": "", "en_text": "", "zh_key": "", "en_key": ""}
    for span in group:
        if not columns[f"{span.side}_text"]:
            columns[f"{span.side}_text"] = span.text
            columns[f"{span.side}_key"] = term_key(span.side, span.text)
    return columns
