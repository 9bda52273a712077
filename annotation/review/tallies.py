"""Counting what people do with suggestions."""

from collections.abc import Iterable, Sequence

from annotation.models import Batch, Tally
from mcgnn.core.pairs import Span, groups_of
from termbank.suggestions import ranking


class Tallies:
    """Collects verdicts by suggester and version. A term pair counts once, however many spans it has."""

    def __init__(self, corpus_id: int, batch: Batch | None = None) -> None:
        self.corpus_id = corpus_id
        self.batch = batch
        self.rows: dict[tuple[str, str], Tally] = {}

    def add(self, suggested: Iterable[Span], decided: Sequence[Span], model_version: str) -> None:
        """Accepted if it stands as shown, changed if some of its text is still marked, and otherwise rejected."""
        kept = {_content(group) for group in groups_of(decided)}
        for group in groups_of(suggested):
            source = group[0].source
            version = model_version.partition("/")[0] if source == ranking.MODEL else ""
            row = self.rows.setdefault(
                (source, version),
                Tally(corpus_id=self.corpus_id, batch=self.batch, source=source, version=version),
            )
            if _content(group) in kept:
                row.accepted += 1
            elif any(span.overlaps(other) for span in group for other in decided):
                row.changed += 1
            else:
                row.rejected += 1

    def save(self) -> None:
        Tally.objects.bulk_create(self.rows.values())


def _content(group: Iterable[Span]) -> frozenset[object]:
    return frozenset((span.place, span.category) for span in group)
