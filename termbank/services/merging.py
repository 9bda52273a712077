"""How several suggesters' proposals and people's decisions become one set of open suggestions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mcgnn.core.pairs import Span, State, groups_of, in_order
from termbank.services.annotations import Annotation

IMPORTED = "imported"
GLOSSARY = "glossary"
MODEL = "model"
STARTER = "starter"  # the source of a glossary suggestion that rests on the model-written starter alone
REVIEWED = "reviewed"  # the source that exports give to a span that a person decided on

RANKING = (IMPORTED, MODEL, GLOSSARY)


def open_suggestions(decided: Annotation, proposals: Mapping[str, Sequence[Span]]) -> tuple[Span, ...]:
    """What is left to decide. The spans overlap no decision and no other, and their links have unused numbers."""
    if decided.state is State.REVIEWED:
        return ()
    taken = list(decided.spans)
    for suggester in RANKING:
        for group in groups_of(proposals.get(suggester, ())):
            free = [
                replace(span, source=span.source or suggester)
                for span in group
                if span.place not in decided.rejected and not any(span.overlaps(other) for other in taken)
            ]
            if len(free) == len(group) or _is_link(free):
                taken += _numbered(free, taken)
    return in_order(taken[len(decided.spans) :])


def _is_link(spans: Iterable[Span]) -> bool:
    return len({span.side for span in spans}) == 2


def _numbered(group: list[Span], taken: list[Span]) -> list[Span]:
    used = {span.align_id for span in taken if span.align_id}
    if group[0].align_id not in used:
        return group
    return [replace(span, align_id=max(used) + 1) for span in group]
