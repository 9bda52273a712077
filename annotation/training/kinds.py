"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import GPU_QUEUE, Kind

RETRAIN = Kind("retrain", gettext_noop("Train a model"), "annotation.training.trials.retrain", GPU_QUEUE)
ADOPT = Kind("adopt-model", gettext_noop("Check an uploaded model"), "annotation.training.trials.adopt", GPU_QUEUE)
