"""What undoing an import and deleting share: taking pairs out, and tidying up after them."""

import uuid
from collections.abc import Callable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_noop

from mcgnn.core.progress import Progress
from termbank.corpus import revisions
from termbank.corpus.importing import supplies
from termbank.corpus.kinds import AFTER_REMOVAL, PURGE_CORPUS
from termbank.db.bulk import chunks
from termbank.db.transactions import in_turns
from termbank.models import Corpus, Document, Import, Job, Pair, Repair, User
from termbank.models.corpus import PairSupply

REMOVING = gettext_noop("Removing pairs")


def withdraw(
    pairs: QuerySet[Pair],
    supplied: QuerySet[PairSupply],
    user: User | None,
    progress: Progress,
    owe: Callable[..., None],
    staying: Callable[[list[Pair]], set[int]] = lambda pairs: set(),
) -> int:
    """Take back these supplies. Of `pairs`, those that another file holds go to its place, and the rest are removed.

    `staying` is asked in each turn, with the pairs locked, so a save that comes first is seen. Returns how many
    visible pairs went. Predecessors come first, as they may take their successors along.
    """
    pair_ids = sorted({*pairs.values_list("pk", flat=True), *supplied.values_list("pair", flat=True)})
    removed = 0
    for step in in_turns(pair_ids, progress, REMOVING):
        with transaction.atomic():
            if not (locked := revisions.locked(step)):
                continue
            supplied.filter(pair__in=step).delete()
            supplies.settle(locked, user, owe)
            unheld = set(pairs.filter(pk__in=step, supplies=None).values_list("pk", flat=True))
            going = unheld - staying([pair for pair in locked if pair.pk in unheld])
            Pair.stored.filter(pk__in=going).only("pk").delete()
            removed += sum(pair.pk in going and not pair.superseded for pair in locked)
            owe(AFTER_REMOVAL, corpus_id=locked[0].corpus_id)
    return removed


def drop_corpus(corpus_id: int, owe: Callable[..., None]) -> None:
    """The caller's transaction hides it and frees its name. Its rows go afterwards, in turns."""
    Corpus.stored.filter(pk=corpus_id).update(ready=False, deleted=True, name=uuid.uuid4().hex)
    Import.objects.filter(corpus=corpus_id).update(complete=False)
    Job.objects.filter(corpus=corpus_id).update(corpus=None)  # so that their owners can follow them to the end
    owe(PURGE_CORPUS, corpus_id=corpus_id)


def tidy(corpus_id: int, emptied: QuerySet[Import]) -> None:
    """Drop the repairs, documents and those of the imports that have nothing left. Call it inside a transaction."""
    for some in chunks(Repair.objects.filter(corpus=corpus_id).values_list("pk", "before", "after")):
        named = {pk for _repair, before, after in some for pk in before + after}
        gone = named - set(Pair.stored.filter(pk__in=named).values_list("pk", flat=True))
        Repair.objects.filter(pk__in=[pk for pk, before, after in some if gone & {*before, *after}]).delete()
    documents, held = Document.stored.filter(corpus=corpus_id), Pair.stored.filter(document=OuterRef("pk"))
    documents.filter(~Exists(held)).delete()
    documents.filter(origin__in=emptied).update(origin=Subquery(held.order_by("pk").values("origin")[:1]))
    in_use = (rows.filter(origin=OuterRef("pk")) for rows in (Pair.stored, PairSupply.objects))
    emptied.filter(*(~Exists(rows) for rows in in_use)).delete()
