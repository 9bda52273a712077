"""Reading pairs out of the database, for files and for training."""

from collections.abc import Generator
from contextlib import closing
from typing import Any, Literal, cast

from django.db.models import Q, QuerySet

from mcgnn.core import pairs as core
from termbank import suggestions, taxonomy
from termbank.db.bulk import chunks
from termbank.db.transactions import snapshot
from termbank.models import Pair
from termbank.suggestions import ranking

Labels = Literal["best", "reviewed"]
NOTHING = Q(pk__in=[])


def records(pairs: QuerySet[Pair], labels: Labels, hidden: Q = NOTHING) -> Generator[core.Pair, None, None]:
    """Stream pairs in corpus order from one snapshot; write nothing to the database until the stream ends.

    "best" is every pair, with people's decisions and the suggestions still open. "reviewed" is reviewed pairs only.
    The pairs that `hidden` picks come without their suggestions.
    """
    if labels == "reviewed":
        pairs = pairs.filter(state=core.State.REVIEWED)
    # Plain values, since making model instances would take longer than all the rest.
    rows = pairs.order_by("corpus_id", "position").values_list(
        "pk", "state", "revision__terms", "zh", "en", "key", "document__name", "extra"
    )
    with snapshot(), closing(cast("Generator[Any, None, None]", rows.iterator(chunk_size=500))) as cursor:
        categories = taxonomy.load()
        for chunk in chunks(cursor, 500):
            waiting = Pair.stored.filter(pk__in=[row[0] for row in chunk if row[1] != core.State.REVIEWED])
            suggested = suggestions.open_for(
                list(waiting.exclude(hidden).select_related("revision").only("state", "revision")), categories
            )
            for pk, state, terms, zh, en, key, document, extra in chunk:
                decided = categories.update([core.Span(**term, source=ranking.REVIEWED) for term in terms or ()])
                spans = core.in_order(decided + suggested.get(pk, ()))
                yield core.Pair(zh, en, spans, id=key, document=document, state=core.State(state), extra=extra)
