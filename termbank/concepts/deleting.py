"""Deleting concepts for good. The sentences and their confirmed links stay."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.progress import Progress, silent
from termbank.concepts import history, proposing, relations, rules, storage
from termbank.db.bulk import chunks
from termbank.db.transactions import in_turns
from termbank.jobs.kinds import Outcome
from termbank.jobs.run import Run
from termbank.models import Concept, ConceptChange, ConceptComment, Relation, Term, User
from termbank.models.termbase import Acceptance
from termbank.people import access, audit


@dataclass(frozen=True)
class Loss:
    """What would go."""

    concepts: int = 0
    approved: int = 0
    terms: int = 0
    definitions: int = 0
    relations: int = 0
    comments: int = 0
    versions: int = 0
    glossaries: int = 0  # the corpora for which any of them was accepted


def loss(concept_ids: Collection[int]) -> Loss:
    counts: Counter[str] = Counter()
    corpora: set[int] = set()
    related: set[int] = set()
    for ids in chunks(concept_ids, 2000):
        for state, definitions in Concept.objects.filter(pk__in=ids).values_list("state", "definitions"):
            counts.update(concepts=1, approved=int(state == Concept.State.APPROVED), definitions=len(definitions))
        with_absorbed = Concept.stored.filter(Q(pk__in=ids) | Q(merged_into__in=ids))
        counts.update(
            terms=Term.objects.filter(concept__in=ids).count(),
            comments=ConceptComment.objects.filter(concept__in=with_absorbed).count(),
            versions=ConceptChange.objects.filter(concept__in=with_absorbed).count(),
        )
        related.update(Relation.objects.filter(Q(concept__in=ids) | Q(target__in=ids)).values_list("pk", flat=True))
        corpora.update(Acceptance.objects.filter(concept__in=ids).values_list("corpus", flat=True))
    return Loss(**counts, relations=len(related), glossaries=len(corpora))


def delete(concept_ids: Collection[int], user: User | None, progress: Progress = silent) -> int:
    """Returns how many there were. Their links do not propose them again."""
    if user:
        access.require_editor(user)
    deleted = 0
    for step in in_turns(concept_ids, progress, gettext_noop("Deleting")):
        with storage.writing():
            if records := {pk: record for pk, record in storage.load(step).items() if record.terms}:
                history.touch(
                    relations.ids_of(uid for one in records.values() for _kind, uid in one.relations).values()
                )
                storage.remove(list(records))
                proposing.bar({couple for record in records.values() for couple in rules.couples_of(record)})
                titles = [record.title for record in records.values()]
                audit.record(user, "concepts.delete", "; ".join(titles[:3]), concepts=titles)
                deleted += len(records)
    return deleted


def run_delete(run: Run, concepts: list[int]) -> Outcome:
    count = delete(concepts, run.job.user, run.progress)
    return Outcome(_("Concepts deleted: %(count)d") % {"count": count}, {"url": reverse("termbase")})
