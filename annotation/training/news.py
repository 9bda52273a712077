"""How much people have done that no model has learnt yet."""

from django.db.models import Max, Q

from annotation.models import Batch, ModelVersion
from mcgnn.core.pairs import State
from termbank.models import Pair, Revision
from termbank.models.decisions import Decision


def count() -> int:
    """Since the last training took its data: pairs reviewed in whole or in part, and decisions about terms.

    A decision counts once, however many sentences it marked.
    """
    marks = ModelVersion.objects.aggregate(revision=Max("last_revision"), decision=Max("last_decision"))
    revisions = Revision.objects.filter(pk__gt=marks["revision"] or 0, standing=Revision.Standing.AGREED)
    by_hand = revisions.exclude(kind__in=[Revision.Kind.BULK, Revision.Kind.UNDO]).values("pair")
    finished = Q(state=State.REVIEWED, revision__gt=marks["revision"] or 0)
    pairs = Pair.objects.filter(finished | Q(state=State.PARTLY_REVIEWED, pk__in=by_hand))
    decisions = Decision.objects.filter(pk__gt=marks["decision"] or 0, undone=False)
    batches = Batch.objects.filter(pk__in=revisions.values("change_set"), undone=False)
    return pairs.count() + decisions.count() + batches.exclude(pk__in=decisions.values("change_set")).count()
