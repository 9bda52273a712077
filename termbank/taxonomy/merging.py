"""Merging two categories. The merge holds at once; the corpora's query tables follow in a job."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mcgnn.core.errors import UserError
from termbank import suggestions, taxonomy
from termbank.concepts import storage
from termbank.db.transactions import in_turns, outlast_writers
from termbank.jobs import queue
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Category, Classification, Concept, Job, Link, Span, User
from termbank.people import access, audit
from termbank.taxonomy import editing
from termbank.taxonomy.kinds import MERGE

STAGE = gettext_noop("Moving marked terms")


def merge(code: str, into: str, user: User) -> Job:
    """Its spans, concepts and subcategories pass to the other category, and its code and names become aliases."""
    access.require_administrator(user)
    spans = Span.stored.filter(category=code).count()
    with storage.writing():
        source, target = editing.get(code), editing.get(into)
        if source == target or target.retired:
            raise UserError(_("Choose another category that is in use."))
        concepts = _move_concepts(code, into)
        if code in taxonomy.load().lineage(into):
            Category.objects.filter(pk=into).update(parent=source.parent_id)
        Category.objects.filter(parent=source).update(parent=target)
        Category.objects.filter(pk=code).update(merged_into=target)
        audit.record(user, "category.merge", code, into=into, spans=spans, concepts=concepts)
        suggestions.request_update(user, merge_again=True)
        return queue.enqueue(MERGE, user=user, lock="taxonomy")


def run_merge(run: Run) -> Outcome:
    """It moves the rows of every merged category, so it also makes up for a run that was cancelled."""
    outlast_writers()  # they may have read the categories before the merge
    for old, new in taxonomy.load().current.items():
        if old != new:
            for table in (Span.stored, Link.stored):
                rows = table.filter(category=old)
                for step in in_turns(list(rows.values_list("pk", flat=True)), run.progress, STAGE):
                    with transaction.atomic():
                        rows.filter(pk__in=step).update(category=new)
            with storage.writing():  # a proposal may have taken its category from a link that had yet to move
                _move_concepts(old, new)
    return Outcome(_("The categories are merged."))


def _move_concepts(old: str, new: str) -> int:
    having = Classification.objects.filter(category=old)
    both = having.filter(concept__in=Concept.stored.filter(classifications__category=new).values("pk"))
    return both.delete()[0] + having.update(category=new)
