"""Running a suggester over stored pairs."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from annotation.suggesters.base import Suggester
from mcgnn.core import pairs as core
from mcgnn.core.progress import Progress, silent
from termbank import suggestions
from termbank.db.bulk import chunks
from termbank.models import Pair, Suggestion


def outdated(pairs: QuerySet[Pair], suggester: str, version: str) -> list[int]:
    """In reading order, the ids of the pairs that await review and lack suggestions of a version that starts so."""
    current = Suggestion.objects.filter(pair=OuterRef("pk"), suggester=suggester, version__startswith=version)
    waiting = pairs.exclude(state=core.State.REVIEWED).filter(~Exists(current))
    return list(waiting.order_by("corpus_id", "position").values_list("pk", flat=True))


def suggest(suggester: Suggester, pair_ids: Sequence[int], progress: Progress = silent, stage: str = "") -> None:
    """Results are stored as they come, so the first pairs can be reviewed while the rest are still to do."""
    done = 0
    for chunk in chunks(pair_ids):
        progress(stage, done, len(pair_ids))
        rows = list(Pair.objects.filter(pk__in=chunk).values_list("pk", "zh", "en"))
        proposals = suggester.suggest(core.Pair(zh, en, labelled=False) for _pk, zh, en in rows)
        by_id = {row[0]: proposal for row, proposal in zip(rows, proposals, strict=True)}
        suggestions.store(suggester.name, suggester.version, by_id)
        done += len(chunk)
    progress(stage, done, len(pair_ids))
