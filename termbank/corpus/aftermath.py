"""The follow-ups of changes to a corpus: its labels, the termbase and the other subjects catch up."""

from django.db import transaction
from django.utils.translation import gettext_noop

from mcgnn.core.progress import Progress
from termbank import signals
from termbank.concepts import proposing
from termbank.corpus import revisions
from termbank.corpus.importing import supplies
from termbank.db.bulk import analyse
from termbank.db.transactions import in_turns
from termbank.jobs import follow_ups
from termbank.models import Corpus, Import, Pair

LABELLING = gettext_noop("Labelling known pairs")
PROPOSING = gettext_noop("Proposing concepts and looking up terms")
MANY = 1000  # pairs: enough to change which plan is best for a query


def of_import(progress: Progress, import_id: int, unsettled: list[int]) -> None:
    if not (origin := Import.objects.filter(pk=import_id, complete=True).select_related("corpus", "user").first()):
        return
    with follow_ups.afterwards() as owe:
        for step in in_turns(unsettled, progress, LABELLING):
            with transaction.atomic():
                supplies.settle(revisions.locked(step), origin.user, owe)
    if origin.report["added"] >= MANY:
        analyse()
    if origin.report["added"]:
        progress(PROPOSING, 0, 0)
        pairs = Pair.objects.filter(origin=origin)
        proposing.follow_pairs(pairs)
        signals.pairs_added.send(Pair, corpus=origin.corpus, pairs=pairs)
    signals.corpus_changed.send(Corpus, corpus=origin.corpus)


def of_repair(progress: Progress, corpus_id: int, added: list[int], links_gone: bool) -> None:
    if not (corpus := Corpus.objects.filter(pk=corpus_id).first()):
        return
    if added:
        pairs = Pair.objects.filter(pk__in=added)
        proposing.follow_pairs(pairs)
        signals.pairs_added.send(Pair, corpus=corpus, pairs=pairs)
    if links_gone:
        proposing.withdraw_unfounded()
    signals.corpus_changed.send(Corpus, corpus=corpus)


def of_reopening(progress: Progress, corpus_id: int, pair_ids: list[int]) -> None:
    if corpus := Corpus.objects.filter(pk=corpus_id).first():
        signals.pairs_reopened.send(Pair, corpus=corpus, pairs=Pair.objects.filter(pk__in=pair_ids))


def of_removal(progress: Progress, corpus_id: int) -> None:
    proposing.withdraw_unfounded()
    if corpus := Corpus.objects.filter(pk=corpus_id).first():
        signals.corpus_changed.send(Corpus, corpus=corpus)
