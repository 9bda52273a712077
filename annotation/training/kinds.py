"""This subject's jobs."""

from django.utils.translation import gettext_noop

from termbank.jobs.kinds import GPU_QUEUE, Kind

RETRAIN = Kind("retrain", gettext_noop("Train a model"), "annotation.training.trials.retrain", GPU_QUEUE)
DOWNLOAD = Kind(
    "download-models", gettext_noop("Download the models"), "annotation.training.fetching.download", GPU_QUEUE
)
UNPACK = Kind(
    "unpack-models", gettext_noop("Take the models from a file"), "annotation.training.fetching.unpack", GPU_QUEUE
)
ADOPT = Kind("adopt-model", gettext_noop("Check an uploaded model"), "annotation.training.trials.adopt", GPU_QUEUE)
