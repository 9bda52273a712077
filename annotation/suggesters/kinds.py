"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import GPU_QUEUE, Kind

PREANNOTATE = Kind(
    "preannotate", gettext_noop("Suggest terms"), "annotation.suggesters.predicting.preannotate", GPU_QUEUE
)
ASSIST = Kind("assist", gettext_noop("Help to suggest terms"), "annotation.suggesters.predicting.assist", GPU_QUEUE)
RANK = Kind("rank-terms", gettext_noop("Find the terms"), "annotation.terms.discovering.run_ranking", lengthy=True)
