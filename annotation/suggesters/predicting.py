"""Suggesting terms for a corpus: the glossary first, since it is quick, then the live model."""

import time
from collections.abc import Callable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.models import ModelVersion
from annotation.suggesters import model_files, preannotation, running, termbase
from annotation.suggesters.neural import NeuralSuggester
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Pair

STAGE = gettext_noop("Suggesting terms")


def preannotate(run: Run, corpus_id: int, only_missing: bool) -> Outcome:
    pairs = Pair.objects.filter(corpus=corpus_id)
    if not only_missing:
        termbase.refresh_all(pairs, run.progress)
    model = preannotation.live_model()
    if model is None:
        return Outcome(_("The glossary's suggestions are up to date. Train a model to find terms that it lacks."))
    suggester = _suggester(model)
    waiting = running.outdated(pairs, suggester.name, suggester.model_prefix if only_missing else suggester.version)
    if not waiting:
        return Outcome(_("The suggestions are up to date."))
    run.progress(gettext_noop("Loading the model"), 0, 0)
    device = str(suggester.predictor.device)
    total = preannotation.share_out(run.job, waiting)

    def report() -> None:
        run.progress(STAGE, total - preannotation.chunks_left(run.job.pk), total)

    while preannotation.chunks_left(run.job.pk):
        if not _work(run.job.pk, model, suggester, report):
            return Outcome(_("Stopped, because another model went live and takes over."))
        time.sleep(0.1)  # what is left is in other workers' hands
    message = _("%(model)s suggested terms for %(pairs)d pairs, on %(device)s.")
    return Outcome(message % {"model": model, "pairs": len(waiting), "device": device}, {"pairs": len(waiting)})


def assist(run: Run, job_id: int, number: int) -> Outcome:
    """Take chunks of another worker's job. `number` only tells the helpers of one job apart."""
    if (model := preannotation.live_model()) and preannotation.chunks_left(job_id):
        suggester = _suggester(model)
        run.log(_("Device: %(device)s") % {"device": suggester.predictor.device})
        _work(job_id, model, suggester, lambda: run.progress(STAGE, 0, 0))
    return Outcome(_("No chunk is left to take."))


def _suggester(model: ModelVersion) -> NeuralSuggester:
    return NeuralSuggester(model.pk, model_files.local_folder(model), termbase.entries())


def _work(job_id: int, model: ModelVersion, suggester: NeuralSuggester, report: Callable[[], None]) -> bool:
    """Do chunks until none is free. False if the model stopped being the live one."""
    while preannotation.live_model() == model:
        report()
        if (chunk := preannotation.claim(job_id)) is None:
            return True
        running.suggest(suggester, chunk.pair_ids)
        preannotation.finish(chunk)
    return False
