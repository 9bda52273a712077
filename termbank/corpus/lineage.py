"""Which pairs came of which, through repairs."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import QuerySet

from termbank.models import Pair, Repair

LEAVE_OUT = "leave out"


def heirs_of(pair_ids: Collection[int]) -> dict[int, list[Pair]]:
    """The successors of up to a few hundred pairs, theirs in turn, and so on. Undone repairs leave none."""
    heirs: dict[int, dict[int, Pair]] = defaultdict(dict)
    ancestors = {pk: {pk} for pk in pair_ids}
    while ancestors:
        steps = Pair.predecessors.through.objects.filter(to_pair__in=ancestors).select_related("from_pair")
        later: dict[int, set[int]] = defaultdict(set)
        for step in steps:
            later[step.from_pair_id] |= ancestors[step.to_pair_id]
            for ancestor in ancestors[step.to_pair_id]:
                heirs[ancestor][step.from_pair_id] = step.from_pair
        ancestors = later
    return {pk: list(found.values()) for pk, found in heirs.items()}


def living_on(pair_ids: Collection[int]) -> dict[int, list[Pair]]:
    """Those superseded pairs whose text still stands in the corpus, each with the pairs that hold it now."""
    visible = {pk: [heir for heir in heirs if not heir.superseded] for pk, heirs in heirs_of(pair_ids).items()}
    return {pk: heirs for pk, heirs in visible.items() if heirs}


def omissions(corpus_id: int) -> QuerySet[Repair]:
    """Each has left out the one pair of its `before`."""
    return Repair.objects.filter(corpus=corpus_id, action=LEAVE_OUT, undone=False)
