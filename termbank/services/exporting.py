"""Reading pairs out of the database, for files and for training."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from django.db.models import QuerySet

from mcgnn.core import pairs as core
from termbank.models import Pair
from termbank.services import merging, suggestions, taxonomy
from termbank.services.annotations import annotation_of
from termbank.services.database import chunks, snapshot

Labels = Literal["best", "reviewed"]


def records(pairs: QuerySet[Pair], labels: Labels) -> Iterator[core.Pair]:
    """Stream pairs in corpus order from one snapshot; write nothing to the database until the stream ends.

    "best" is every pair, with people's decisions and the suggestions still open. "reviewed" is reviewed pairs only.
    """
    if labels == "reviewed":
        pairs = pairs.filter(state=core.State.REVIEWED)
    rows = pairs.select_related("revision", "document").defer("search_text").order_by("corpus_id", "position")
    with snapshot():
        categories = taxonomy.load()
        for chunk in chunks(rows.iterator(chunk_size=500), 500):
            suggested = suggestions.open_for(chunk, categories)
            for pair in chunk:
                decided = annotation_of(pair.revision, categories)
                spans = [replace(span, source=merging.REVIEWED) for span in decided.spans]
                yield core.Pair(
                    zh=pair.zh,
                    en=pair.en,
                    spans=core.in_order([*spans, *suggested[pair.pk]]),
                    id=pair.key,
                    document=pair.document.name,
                    state=decided.state,
                    extra=pair.extra,
                )
