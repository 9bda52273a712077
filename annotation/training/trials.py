"""Training a candidate model, or taking an uploaded one, and putting it before the gate."""

import shutil
import uuid
from dataclasses import asdict
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import child
from annotation.models import ModelVersion
from annotation.suggesters import model_files, neural, preannotation
from annotation.training import datasets, gate, versions
from annotation.training.datasets import Snapshot
from mcgnn.config import preset
from termbank import taxonomy
from termbank.jobs.kinds import Outcome
from termbank.jobs.running import Run

# mcgnn names these stages in English; marking them here puts them in the catalogue.
STAGES = (gettext_noop("Preparing the model"), gettext_noop("Preparing the pairs"), gettext_noop("Training"))


def retrain(run: Run) -> Outcome:
    if finished := ModelVersion.objects.filter(job=run.job).first():
        return _outcome(finished)
    run.progress(gettext_noop("Collecting the reviewed pairs"), 0, 0)
    work = _work_folder(run)
    if not Snapshot.read(work):  # after a kill the same data is used again, so that training can resume
        datasets.take_snapshot().write(work)
    data = Snapshot.read(work)
    assert data
    config = preset()
    fingerprint = data.fingerprint(config)
    if (live := preannotation.live_model()) and live.fingerprint == fingerprint:
        shutil.rmtree(work)
        return Outcome(_("%(model)s stays live: it was trained on exactly this data.") % {"model": live})
    same_trial = ModelVersion.objects.filter(fingerprint=fingerprint, last_revision=data.last_revision, rival=live)
    if live and (refused := same_trial.filter(has_been_live=False).last()):
        shutil.rmtree(work)
        return _outcome(refused)

    run.log(_("Training on %(reviewed)d reviewed and %(starter)d starter pairs; %(dev)d dev pairs.") % data.counts)
    neural.unload()
    folder = work / "model"
    arguments = (data.train, data.dev, folder, config, data.labels, data.glossary)
    report = child.call(child.train_model, *arguments, progress=run.progress, check=run.check)
    run.log(_("Device: %(device)s") % report)
    data.write(folder)
    candidate = ModelVersion(
        fingerprint=fingerprint,
        last_revision=data.last_revision,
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
    if default_storage.exists(upload):
        try:
            with default_storage.open(upload) as archive:
                model_files.unzip(archive, work / "model")
        finally:
            default_storage.delete(upload)
    return _judge(run, ModelVersion(uploaded=True), work / "model")


def _judge(run: Run, candidate: ModelVersion, folder: Path) -> Outcome:
    rival = preannotation.live_model()
    folders = [folder, model_files.local_folder(rival)] if rival else [folder]
    exam = datasets.take_exam(map(Snapshot.read, folders))
    stage = gettext_noop("Comparing with the live model")
    answers = child.call(
        child.predict_with_each, folders, exam.pairs, exam.glossary, stage, progress=run.progress, check=run.check
    )
    categories = taxonomy.load()
    new, *old = ([p.with_spans(datasets.current_spans(p.spans, categories)) for p in each] for each in answers)
    evaluation = gate.evaluate(exam.pairs, new, old[0] if old else None, scarce=exam.scarce, blind=exam.blind)
    candidate.job, candidate.rival, candidate.evaluation = run.job, rival, asdict(evaluation)
    candidate.verdict = gate.decide(evaluation, has_rival=rival is not None)

    run.progress(gettext_noop("Saving the model"), 0, 0)
    # Named after the job, so that a second attempt overwrites what a killed one left.
    candidate.folder = uuid.uuid5(uuid.NAMESPACE_OID, f"{run.job.pk} {run.job.created.timestamp()}")
    candidate.files = model_files.put(folder, candidate.folder)
    with transaction.atomic():  # the row comes after the files, so a half-written model is never live
        run.confirm()
        candidate.save()
        if candidate.passed:
            versions.activate(candidate.pk, run.job.user)
    shutil.rmtree(_work_folder(run))
    versions.prune_old_refusals()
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
