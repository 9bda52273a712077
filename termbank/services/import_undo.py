"""Undoing an import, except where someone has worked on it since."""

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.fields.reverse_related import ManyToOneRel
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from termbank import signals
from termbank.jobs import queue
from termbank.jobs.kinds import Kind, Outcome
from termbank.jobs.running import Run
from termbank.models import Batch, Concept, Corpus, Document, Job, Pair, Revision, Role, Suggestion, User
from termbank.services import access, audit, importing, merging, revisions, suggestions
from termbank.services.annotations import Annotation
from termbank.services.database import chunks

UNDO = Kind(gettext_noop("Undo an import"), "termbank.services.import_undo.run_undo")
REMOVING = gettext_noop("Removing pairs")


def imports_of(corpus: Corpus) -> QuerySet[Batch]:
    return Batch.objects.filter(corpus=corpus, complete=True).select_related("user").order_by("-pk")


def start(batch: Batch, user: User) -> Job:
    access.require(user, batch.corpus_id, Role.CURATOR)
    lock = importing.lock_for(batch.corpus.name)
    return queue.enqueue(UNDO, {"batch_id": batch.pk}, user=user, corpus=batch.corpus, lock=lock)


def removable(batch: Batch) -> QuerySet[Pair]:
    """Its pairs that nobody has revised, repaired, flagged or cited, and that no later import has labelled."""
    here = OuterRef("pk")
    work = [
        Revision.objects.filter(pair=here).exclude(change_set=batch.change_set),
        Suggestion.objects.filter(pair=here, suggester=merging.IMPORTED).exclude(version=str(batch.pk)),
        Pair.predecessors.through.objects.filter(from_pair=here),
        *(model._default_manager.filter(pair=here) for model in _authored()),
    ]
    citations = (cited for each in Concept.objects.exclude(cited=[]).values_list("cited", flat=True) for cited in each)
    cited = [key for corpus_id, key in citations if corpus_id == batch.corpus_id]
    return Pair.objects.filter(*(~Exists(rows) for rows in work), ~Q(key__in=cited), batch=batch)


def run_undo(run: Run, batch_id: int) -> Outcome:
    """Each step is a short transaction that looks again for new work, so reviewers can go on meanwhile."""
    batch = Batch.objects.filter(pk=batch_id).select_related("corpus").first()
    if batch is None:
        return Outcome(_("This import has already been undone."))
    untouched = removable(batch)
    pair_ids = list(untouched.order_by("pk").values_list("pk", flat=True))
    removed = 0
    try:
        for chunk in chunks(pair_ids):
            run.progress(REMOVING, removed, len(pair_ids))
            with transaction.atomic():
                revisions.locked(chunk)
                still = list(untouched.filter(pk__in=chunk).values_list("pk", flat=True))
                Pair.stored.filter(pk__in=still).delete()
                removed += len(still)
        _withdraw_labels(batch, run.job.user)
    finally:
        signals.pairs_removed.send(Pair)
    kept = Pair.objects.filter(batch=batch).count()
    corpus_stays = _close(batch, run.job.user, removed, kept)
    lines = [_("Pairs removed: %(count)s") % {"count": f"{removed:,}"}]
    if kept:
        lines.append(_("Pairs kept, as someone has worked on them: %(count)s") % {"count": f"{kept:,}"})
    url = reverse("corpus", args=[batch.corpus_id]) if corpus_stays else reverse("home")
    return Outcome("\n".join(lines), {"url": url, "removed": removed, "kept": kept})


def _authored() -> list[type[Model]]:
    """The other tables, in any app, in which people write about a pair."""
    relations = (field for field in Pair._meta.get_fields(include_hidden=True) if isinstance(field, ManyToOneRel))
    tables = (relation.field.model for relation in relations)
    return [table for table in tables if table is not Revision and hasattr(table, "author")]


def _withdraw_labels(batch: Batch, user: User | None) -> None:
    """Those that it gave to pairs which were there before it."""
    earlier = Pair.objects.filter(corpus=batch.corpus).exclude(batch=batch)
    suggested = Suggestion.objects.filter(suggester=merging.IMPORTED, version=str(batch.pk))
    labelled = earlier.filter(Q(revision__change_set=batch.change_set) | Q(pk__in=suggested.values("pair")))
    change = revisions.new_change(user, Revision.Kind.UNDO)
    for chunk in chunks(list(labelled.values_list("pk", flat=True))):
        with transaction.atomic():
            pairs = revisions.locked(chunk)
            suggested.filter(pair__in=chunk).delete()
            if decided := [pair for pair in pairs if pair.revision and pair.revision.change_set == batch.change_set]:
                revisions.agree([(pair, Annotation()) for pair in decided], change)
            suggestions.reindex(pairs)
        signals.pairs_added.send(Pair, corpus=batch.corpus, pairs=Pair.objects.filter(pk__in=chunk))


@transaction.atomic
def _close(batch: Batch, user: User | None, removed: int, kept: int) -> bool:
    """Remove what is left empty, and tell whether the corpus stays. It goes if this import was all there was to it."""
    corpus = batch.corpus
    Document.stored.filter(~Exists(Pair.stored.filter(document=OuterRef("pk"))), corpus=corpus).delete()
    audit.record(user, "corpus.undo_import", corpus, source=batch.source, removed=removed, kept=kept)
    if Pair.stored.filter(batch=batch).exists() or Document.stored.filter(batch=batch).exists():
        Batch.objects.filter(pk=batch.pk).update(report={**batch.report, "undone": True, "kept": kept})
        return True
    Batch.objects.filter(pk=batch.pk).delete()
    if corpus.batches.exists() or corpus.memberships.exclude(user=user).exists():
        return True
    Corpus.stored.filter(pk=corpus.pk).delete()
    return False
