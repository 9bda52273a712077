"""Suggesting terms for a corpus: each suggester of the table in turn, and the live model's share of that."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.models import ModelVersion
from annotation.suggesters import model_files, preannotation, running, termbase
from mcgnn import downloads
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run
from termbank.models import Corpus, Pair
from termbank.suggestions import table

if TYPE_CHECKING:
    from annotation.suggesters.neural import NeuralSuggester

STAGE = gettext_noop("Suggesting terms")


def preannotate(run: Run, corpus_id: int, only_missing: bool, download: bool = False) -> Outcome:
    """With `only_missing`, just the model runs, on the pairs that it has not seen."""
    if download:
        downloads.encoder_path(downloads.default_encoder(), run.progress)
    pairs = Pair.objects.filter(corpus=corpus_id)
    if only_missing:
        outcomes = [_predict(pairs, run, only_missing=True)]
    else:
        made = (import_string(listing.runs)(pairs, run) for listing in table.SUGGESTERS if listing.runs)
        outcomes = list(filter(None, made))
    if corpus := Corpus.objects.filter(pk=corpus_id).first():
        preannotation.request_ranking(corpus, run.job.user)
    results = {name: value for outcome in outcomes for name, value in outcome.result.items()}
    return Outcome(" ".join(outcome.message for outcome in outcomes), results)


def run(pairs: QuerySet[Pair], run: Run) -> Outcome:
    return _predict(pairs, run, only_missing=False)


def _predict(pairs: QuerySet[Pair], run: Run, *, only_missing: bool) -> Outcome:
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


def _suggester(model: ModelVersion) -> "NeuralSuggester":
    """Imported here, so that a run without a model needs no torch."""
    neural: type[NeuralSuggester] = import_string("annotation.suggesters.neural.NeuralSuggester")
    return neural(model.pk, model_files.local_folder(model), termbase.entries())


def _work(job_id: int, model: ModelVersion, suggester: "NeuralSuggester", report: Callable[[], None]) -> bool:
    """Do chunks until none is free. False if the model stopped being the live one."""
    while preannotation.live_model() == model:
        report()
        if (chunk := preannotation.claim(job_id)) is None:
            return True
        running.suggest(suggester, chunk.pair_ids)
        preannotation.finish(chunk)
    return False
