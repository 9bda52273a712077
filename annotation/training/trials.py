"""Training a candidate model, or taking an uploaded one, and putting it before the gate."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import child
from annotation.models import ModelVersion
from annotation.suggesters import model_files, neural, preannotation
from annotation.training import datasets, gate, in_child, retraining, versions
from annotation.training.holding import current_spans
from annotation.training.snapshots import Snapshot
from mcgnn import devices
from mcgnn.config import Config, preset
from mcgnn.core.pairs import Pair
from termbank import taxonomy
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run

# mcgnn names these stages in English; marking them here puts them in the catalogue.
STAGES = (gettext_noop("Preparing the model"), gettext_noop("Preparing the pairs"), gettext_noop("Training"))

ENOUGH_FOR_THE_ENCODER = 100  # reviewed pairs


def retrain(run: Run) -> Outcome:
    if finished := ModelVersion.objects.filter(job=run.job).first():
        return _outcome(finished)
    run.progress(gettext_noop("Collecting the reviewed pairs"), 0, 0)
    work = _work_folder(run)
    if not Snapshot.read(work):  # after a kill the same data is used again, so that training can resume
        live = preannotation.live_model()
        datasets.take_snapshot(Snapshot.read(model_files.local_folder(live)) if live else None).write(work)
    data = Snapshot.read(work)
    assert data
    config = config_for(data)
    fingerprint = data.fingerprint(config)
    twins = ModelVersion.objects.filter(fingerprint=fingerprint).order_by("pk")
    if settled := _settled(twins, data):
        shutil.rmtree(work)
        return settled
    folder = work / "model"
    if (twin := twins.last()) and twin.files:  # refused, but against another model or on other test pairs
        run.log(_("%(model)s was trained on exactly this data, so it is only compared again.") % {"model": twin})
        shutil.copytree(model_files.local_folder(twin), folder, dirs_exist_ok=True)
        report = twin.training
    else:
        report = _train(run, data, config, folder)
    candidate = ModelVersion(
        fingerprint=fingerprint,
        last_revision=data.last_revision,
        last_decision=data.last_decision,
        data=data.counts,
        config=asdict(config),
        training=report,
    )
    return _judge(run, candidate, folder)


def adopt(run: Run, upload: str) -> Outcome:
    if finished := ModelVersion.objects.filter(job=run.job).first():
        return _outcome(finished)
    run.progress(gettext_noop("Unpacking"), 0, 0)
    work = _work_folder(run)
    retraining.unpack(upload, work / "model")
    return _judge(run, ModelVersion(uploaded=True), work / "model")


def config_for(data: Snapshot) -> Config:
    """While the starter is nearly all of the data, training more of the encoder is not worth the wait."""
    leans_on_starter = data.starter_pairs and data.counts["reviewed"] < ENOUGH_FOR_THE_ENCODER
    return preset("quick") if leans_on_starter else preset()


def _settled(twins: QuerySet[ModelVersion], data: Snapshot) -> Outcome | None:
    """Why there is nothing to do, given the models that were trained on the same data and settings."""
    live = preannotation.live_model()
    if twins.filter(live=True).exists():
        return Outcome(_("%(model)s stays live: it was trained on exactly this data.") % {"model": live})
    if replaced := twins.filter(has_been_live=True).last():
        message = _("Nothing was trained: %(model)s had exactly this data, and %(live)s was chosen in its place.")
        return Outcome(message % {"model": replaced, "live": live})
    if refused := twins.filter(last_revision=data.last_revision, last_decision=data.last_decision, rival=live).last():
        message = _("Nothing was trained: %(model)s had exactly this data.") % {"model": refused}
        return Outcome(f"{message} {gate.reason(refused)}", {"model": refused.pk})
    return None


def _train(run: Run, data: Snapshot, config: Config, folder: Path) -> dict[str, Any]:
    plan = _("Training on %(reviewed)d reviewed, %(partial)d partly known and %(starter)d starter pairs.")
    run.log(plan % data.counts)
    if problem := devices.gpu_problem():
        run.log(problem)
    neural.unload()
    arguments = (data.own, data.starter, data.dev, folder, config, data.labels, data.glossary)
    report = child.call(in_child.train_model, *arguments, progress=run.progress, check=run.check)
    run.log(_("Device: %(device)s") % report)
    data.write(folder)
    return report


def _judge(run: Run, candidate: ModelVersion, folder: Path) -> Outcome:
    rival = preannotation.live_model()
    folders = [folder, model_files.local_folder(rival)] if rival else [folder]
    exam = datasets.take_exam(list(map(Snapshot.read, folders)))
    stage = gettext_noop("Comparing with the live model")
    answers: list[list[Pair]] = [[] for _folder in folders]
    if exam.texts or candidate.uploaded:  # an upload must prove that it loads
        arguments = (folders, exam.texts, exam.glossary, stage)
        answers = child.call(in_child.predict_with_each, *arguments, progress=run.progress, check=run.check)
    categories = taxonomy.load()
    new, *old = ([p.with_spans(current_spans(p.spans, categories)) for p in each] for each in answers)
    evaluation = exam.evaluate(new, old[0] if old else None)
    candidate.rival, candidate.evaluation = rival, asdict(evaluation)
    candidate.verdict = gate.decide(evaluation, has_rival=rival is not None)

    run.progress(gettext_noop("Saving the model"), 0, 0)
    versions.add(candidate, folder, run)
    shutil.rmtree(_work_folder(run))
    return _outcome(candidate)


def _work_folder(run: Run) -> Path:
    """It outlives a cancelled or killed job, so that a retry resumes, until another job needs the room."""
    folder: Path = settings.HOME / "training" / f"{run.job.pk}-{run.job.created:%Y%m%d%H%M%S%f}"
    folder.mkdir(parents=True, exist_ok=True)
    for other in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(other, ignore_errors=True)
    return folder


def _outcome(version: ModelVersion) -> Outcome:
    return Outcome(f"{version}. {gate.reason(version)}", {"model": version.pk, "url": reverse("models")})
