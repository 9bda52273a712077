"""Undoing an import, except where someone has worked on it since, or another import has the same pairs."""

from dataclasses import dataclass
from functools import partial

from django.apps import apps
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from termbank import suggestions
from termbank.concepts import citations
from termbank.corpus import lineage, removing
from termbank.corpus.corpora import lock_for
from termbank.corpus.importing import store
from termbank.corpus.kinds import UNDO
from termbank.db.transactions import turn
from termbank.jobs import follow_ups, queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Corpus, Import, Job, Pair, Revision, Role, Suggestion, User
from termbank.models.corpus import PairSupply, Work
from termbank.people import access, audit
from termbank.suggestions import ranking


@dataclass(frozen=True)
class Forecast:
    """What would become of an import's pairs."""

    removed: int
    shared: int
    kept: int


def imports_of(corpus: Corpus) -> QuerySet[Import]:
    return Import.objects.filter(corpus=corpus, complete=True).select_related("user").order_by("-pk")


def forecast(origin: Import) -> Forecast:
    others = PairSupply.objects.filter(pair=OuterRef("pk"), origin__complete=True).exclude(origin=origin)
    own = Pair.objects.filter(Q(origin=origin) | Q(pk__in=PairSupply.objects.filter(origin=origin).values("pair")))
    alone = own.filter(~Exists(others))
    kept = alone.filter(_worked_on(origin.corpus_id)).count()
    return Forecast(alone.count() - kept, own.count() - alone.count(), kept)


def start(origin: Import, user: User) -> Job:
    access.require(user, origin.corpus_id, Role.CURATOR)
    lock = lock_for(origin.corpus.name)
    return queue.enqueue(UNDO, {"import_id": origin.pk}, user=user, corpus=origin.corpus, lock=lock)


def run_undo(run: Run, import_id: int) -> Outcome:
    origin = Import.objects.filter(pk=import_id, complete=True).select_related("corpus").first()
    if origin is None:
        return Outcome(_("This import has already been undone."))
    store.clear_leftovers(origin.corpus.name)
    shared, user = forecast(origin).shared, run.job.user
    pairs, supplied = Pair.stored.filter(origin=origin), PairSupply.objects.filter(origin=origin)
    with follow_ups.afterwards(run) as owe:
        removed = removing.withdraw(pairs, supplied, user, run.progress, owe, partial(_staying, origin.corpus_id))
        _withdraw_carried_labels(origin)
        with turn():
            kept = Pair.objects.filter(origin=origin).count()
            audit.record(user, "corpus.undo_import", origin.corpus, source=origin.source, removed=removed, kept=kept)
            if not (corpus_stays := _close(origin, user, kept)):
                removing.drop_corpus(origin.corpus_id, owe)
            page = ["corpus", origin.corpus_id] if corpus_stays else ["home"]
            lines = [_("Pairs removed: %(count)s") % {"count": f"{removed:,}"}]
            if shared:
                lines.append(_("Pairs kept, as another import has them too: %(count)s") % {"count": f"{shared:,}"})
            if kept:
                lines.append(_("Pairs kept, as someone has worked on them: %(count)s") % {"count": f"{kept:,}"})
            outcome = Outcome("\n".join(lines), {"page": page, "removed": removed, "shared": shared, "kept": kept})
            run.confirm(outcome)
    return outcome


def _worked_on(corpus_id: int) -> Q:
    """Revised, repaired, flagged or cited. An undo is no work of its own: what it takes back may be."""
    here = OuterRef("pk")
    worked_on = Q(key__in=citations.keys_in(corpus_id))
    for rows in (
        Revision.objects.filter(pair=here).exclude(kind__in=[Revision.Kind.IMPORT, Revision.Kind.UNDO]),
        Pair.predecessors.through.objects.filter(from_pair=here),
        *_work_about(Pair, here),
    ):
        worked_on |= Q(Exists(rows))
    return worked_on


def _work_about(subject: type[Model], pk: int | OuterRef) -> list[QuerySet[Model]]:
    return [
        table._base_manager.filter(**{field.name: pk})
        for table in apps.get_models()
        if issubclass(table, Work)
        for field in table._meta.fields
        if field.related_model is subject
    ]


def _staying(corpus_id: int, pairs: list[Pair]) -> set[int]:
    """A hidden pair stays only as the past of one that is visible. Whoever left a pair out has given it up."""
    visible = Pair.stored.filter(_worked_on(corpus_id), pk__in=[pair.pk for pair in pairs if not pair.superseded])
    return {*visible.values_list("pk", flat=True), *lineage.living_on([pair.pk for pair in pairs if pair.superseded])}


def _withdraw_carried_labels(origin: Import) -> None:
    """Its suggestions on another import's pairs, where a repair has passed them on to successors."""
    carried = Suggestion.objects.filter(suggester=ranking.IMPORTED, version=str(origin.pk))
    heirs = Pair.objects.filter(corpus=origin.corpus, supplies=None, predecessors__isnull=False).exclude(origin=origin)
    pair_ids = carried.filter(pair__in=heirs).values_list("pair", flat=True)
    suggestions.store(ranking.IMPORTED, "", dict.fromkeys(pair_ids, suggestions.Proposal(())))


def _close(origin: Import, user: User | None, kept: int) -> bool:
    """Remove what is left empty, and tell whether the corpus stays. It goes if this import was all there was to it."""
    corpus = origin.corpus
    Import.objects.filter(pk=origin.pk).update(report={**origin.report, "undone": True, "kept": kept})
    removing.tidy(corpus.pk, corpus.imports.filter(report__has_key="undone"))
    others = (corpus.imports.all(), corpus.memberships.exclude(user=user), *_work_about(Corpus, corpus.pk))
    return any(rows.exists() for rows in others)
