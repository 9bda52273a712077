"""Undoing an import, except where someone has worked on it since."""

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.fields.reverse_related import ManyToOneRel
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from termbank import signals, suggestions
from termbank.annotations import Annotation
from termbank.concepts import proposing
from termbank.corpus import revisions
from termbank.corpus.importing import store
from termbank.corpus.kinds import UNDO
from termbank.db.bulk import chunks
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Concept, Corpus, Document, Import, Job, Pair, Revision, Role, Suggestion, User
from termbank.people import access, audit
from termbank.suggestions import ranking

REMOVING = gettext_noop("Removing pairs")


def imports_of(corpus: Corpus) -> QuerySet[Import]:
    return Import.objects.filter(corpus=corpus, complete=True).select_related("user").order_by("-pk")


def start(origin: Import, user: User) -> Job:
    access.require(user, origin.corpus_id, Role.CURATOR)
    lock = store.lock_for(origin.corpus.name)
    return queue.enqueue(UNDO, {"import_id": origin.pk}, user=user, corpus=origin.corpus, lock=lock)


def removable(origin: Import) -> QuerySet[Pair]:
    """Its pairs that nobody has revised, repaired, flagged or cited, and that no later import has labelled."""
    here = OuterRef("pk")
    work = [
        Revision.objects.filter(pair=here).exclude(change_set=origin.change_set),
        Suggestion.objects.filter(pair=here, suggester=ranking.IMPORTED).exclude(version=str(origin.pk)),
        Pair.predecessors.through.objects.filter(from_pair=here),
        *(model._default_manager.filter(pair=here) for model in _authored()),
    ]
    citations = (cited for each in Concept.objects.exclude(cited=[]).values_list("cited", flat=True) for cited in each)
    cited = [key for corpus_id, key in citations if corpus_id == origin.corpus_id]
    return Pair.objects.filter(*(~Exists(rows) for rows in work), ~Q(key__in=cited), origin=origin)


def run_undo(run: Run, import_id: int) -> Outcome:
    """Each step is a short transaction that looks again for new work, so reviewers can go on meanwhile."""
    origin = Import.objects.filter(pk=import_id).select_related("corpus").first()
    if origin is None:
        return Outcome(_("This import has already been undone."))
    untouched = removable(origin)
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
        _withdraw_labels(origin, run.job.user)
    finally:
        proposing.withdraw_unfounded()
        signals.corpus_changed.send(Corpus, corpus=origin.corpus)
    kept = Pair.objects.filter(origin=origin).count()
    corpus_stays = _close(origin, run.job.user, removed, kept)
    lines = [_("Pairs removed: %(count)s") % {"count": f"{removed:,}"}]
    if kept:
        lines.append(_("Pairs kept, as someone has worked on them: %(count)s") % {"count": f"{kept:,}"})
    url = reverse("corpus", args=[origin.corpus_id]) if corpus_stays else reverse("home")
    return Outcome("\n".join(lines), {"url": url, "removed": removed, "kept": kept})


def _authored() -> list[type[Model]]:
    """The other tables, in any app, in which people write about a pair."""
    relations = (field for field in Pair._meta.get_fields(include_hidden=True) if isinstance(field, ManyToOneRel))
    tables = (relation.field.model for relation in relations)
    return [table for table in tables if table is not Revision and hasattr(table, "author")]


def _withdraw_labels(origin: Import, user: User | None) -> None:
    """Those that it gave to pairs which were there before it."""
    earlier = Pair.objects.filter(corpus=origin.corpus).exclude(origin=origin)
    suggested = Suggestion.objects.filter(suggester=ranking.IMPORTED, version=str(origin.pk))
    labelled = earlier.filter(Q(revision__change_set=origin.change_set) | Q(pk__in=suggested.values("pair")))
    change = revisions.new_change(user, Revision.Kind.UNDO)
    for chunk in chunks(list(labelled.values_list("pk", flat=True))):
        with transaction.atomic():
            pairs = revisions.locked(chunk)
            suggested.filter(pair__in=chunk).delete()
            if decided := [pair for pair in pairs if pair.revision and pair.revision.change_set == origin.change_set]:
                revisions.agree([(pair, Annotation()) for pair in decided], change)
            suggestions.reindex(pairs)
        signals.pairs_added.send(Pair, corpus=origin.corpus, pairs=Pair.objects.filter(pk__in=chunk))


@transaction.atomic
def _close(origin: Import, user: User | None, removed: int, kept: int) -> bool:
    """Remove what is left empty, and tell whether the corpus stays. It goes if this import was all there was to it."""
    corpus = origin.corpus
    Document.stored.filter(~Exists(Pair.stored.filter(document=OuterRef("pk"))), corpus=corpus).delete()
    audit.record(user, "corpus.undo_import", corpus, source=origin.source, removed=removed, kept=kept)
    if Pair.stored.filter(origin=origin).exists() or Document.stored.filter(origin=origin).exists():
        Import.objects.filter(pk=origin.pk).update(report={**origin.report, "undone": True, "kept": kept})
        return True
    Import.objects.filter(pk=origin.pk).delete()
    if corpus.imports.exists() or corpus.memberships.exclude(user=user).exists():
        return True
    Corpus.stored.filter(pk=corpus.pk).delete()
    return False
