"""The parts of discovery that work pair by pair. `annotation.terms.discovering` reads the corpus as a whole."""

from importlib import import_module

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.models.discovery import WordAlignment
from mcgnn import downloads
from mcgnn.core import pairs as core
from termbank.db.bulk import chunks, insert
from termbank.db.transactions import turn
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Pair, Suggestion
from termbank.suggestions import table

STAGE = gettext_noop("Aligning words")


def run(pairs: QuerySet[Pair], run: Run) -> Outcome | None:
    """Let the encoder align the words of pairs that the model has not read. Nothing is downloaded for this."""
    name = downloads.default_encoder()
    aligned = Exists(WordAlignment.objects.filter(pair=OuterRef("pk"), encoder=name))
    read = Exists(Suggestion.objects.filter(pair=OuterRef("pk"), suggester=table.MODEL))
    waiting = pairs.filter(~aligned, ~read, aside=False).exclude(zh="").exclude(en="")
    pair_ids = list(waiting.order_by("position").values_list("pk", flat=True))
    if not pair_ids or name in downloads.missing():
        return None
    run.progress(STAGE, 0, len(pair_ids))
    aligner = import_module("mcgnn.discovery.encoder").WordAligner(downloads.encoder_path(name))
    done = 0
    for chunk in chunks(pair_ids, 100):
        rows = list(Pair.objects.filter(pk__in=chunk).values_list("pk", "zh", "en"))
        found = aligner([core.Pair(zh, en) for _pk, zh, en in rows]) if rows else []
        with turn():
            left = set(Pair.stored.filter(pk__in=chunk).select_for_update().values_list("pk", flat=True))
            WordAlignment.objects.filter(pair__in=chunk).delete()
            made = ((row[0], name, links) for row, links in zip(rows, found, strict=True) if row[0] in left)
            insert(WordAlignment, ["pair", "encoder", "links"], made)
        run.progress(STAGE, done := done + len(chunk), len(pair_ids))
    return Outcome(_("The encoder aligned the words of %(pairs)d pairs.") % {"pairs": done})
