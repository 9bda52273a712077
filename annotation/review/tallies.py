"""Counting what people do with suggestions."""

from collections.abc import Iterable, Sequence

from annotation.models import Batch, Tally
from annotation.suggesters.cover import Cover
from mcgnn.core.pairs import Span, State, groups_of
from termbank import taxonomy
from termbank.annotations import Annotation, Place, stored_spans
from termbank.models import Pair
from termbank.suggestions import ranking

_KEPT = ("side", "start", "end", "text", "category", "align_id")


class Tallies:
    """Collects verdicts by pair, suggester and version. A term pair counts once, however many spans it has."""

    def __init__(self, corpus_id: int, batch: Batch | None = None) -> None:
        self.corpus_id = corpus_id
        self.batch = batch
        self.rows: list[Tally] = []

    def add(self, suggested: Iterable[Span], decided: Sequence[Span], model_version: str, pair_id: int) -> None:
        by_source: dict[str, list[Span]] = {}
        for group in groups_of(suggested):
            by_source.setdefault(group[0].source, []).extend(group)
        for source, spans in by_source.items():
            row = Tally(
                corpus_id=self.corpus_id,
                batch=self.batch,
                pair_id=pair_id,
                source=source,
                version=model_version.partition("/")[0] if source == ranking.MODEL else "",
                terms=[{name: getattr(span, name) for name in _KEPT} for span in spans],
            )
            self.rows.append(_counted(row, spans, decided))

    def save(self) -> None:
        Tally.objects.bulk_create(self.rows)


def count_save(
    pair: Pair, shown: Sequence[Span], model_version: str, saved: Annotation, categories: taxonomy.Taxonomy, again: bool
) -> None:
    """A suggestion counts once, as it stands after the last save. `again` says that the pair was saved before."""
    earlier = Tally.objects.filter(pair=pair) if again else Tally.objects.none()
    if saved.state is State.UNREVIEWED:
        earlier.delete()
        return
    counted: set[Place] = set()
    for row in earlier:
        spans = stored_spans(row.terms, categories)
        counted.update(span.place for span in spans)
        _counted(row, spans, saved.spans).save(update_fields=["accepted", "changed", "rejected"])
    marked = Cover(saved.spans)
    decided = [
        span
        for group in groups_of(categories.update(shown))
        if not counted.issuperset(span.place for span in group)
        if saved.state is State.REVIEWED or any(span.place in saved.rejected or marked.touches(span) for span in group)
        for span in group
    ]
    tallies = Tallies(pair.corpus_id)
    tallies.add(decided, saved.spans, model_version, pair.pk)
    tallies.save()


def _counted(row: Tally, suggested: Iterable[Span], decided: Sequence[Span]) -> Tally:
    """Accepted if it stands as shown, changed if some of its text is still marked, and otherwise rejected."""
    kept, marked = {_content(group) for group in groups_of(decided)}, Cover(decided)
    row.accepted = row.changed = row.rejected = 0
    for group in groups_of(suggested):
        if _content(group) in kept:
            row.accepted += 1
        elif any(map(marked.touches, group)):
            row.changed += 1
        else:
            row.rejected += 1
    return row


def _content(group: Iterable[Span]) -> frozenset[object]:
    return frozenset((span.place, span.category) for span in group)
