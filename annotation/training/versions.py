"""Adding a model, changing which one is live, and removing the files of others."""

import uuid
from pathlib import Path

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from annotation.models import ModelVersion
from annotation.suggesters import model_files, preannotation
from mcgnn.core.errors import UserError
from termbank.jobs.running import Run
from termbank.models import Corpus, User
from termbank.people import audit


def add(candidate: ModelVersion, folder: Path, run: Run) -> None:
    """Store a model that the gate has judged, and make it live if it passed."""
    candidate.job = run.job
    # Named after the job, so that a second attempt overwrites what a killed one left.
    candidate.folder = uuid.uuid5(uuid.NAMESPACE_OID, f"{run.job.pk} {run.job.created.timestamp()}")
    candidate.files = model_files.put(folder, candidate.folder)
    with transaction.atomic():  # the row comes after the files, so a half-written model is never live
        run.confirm()
        candidate.save()
        if candidate.passed:
            activate(candidate.pk, run.job.user)
    _prune_old_refusals()


@transaction.atomic
def activate(version_id: int, user: User | None) -> ModelVersion:
    """Make it live, and refresh the suggestions on every pair that still awaits review."""
    version = _locked(version_id)
    if not version.files:
        raise UserError(_("This model has been pruned, so it cannot go live."))
    ModelVersion.objects.filter(live=True).update(live=False)
    version.live = version.has_been_live = True
    version.save(update_fields=["live", "has_been_live"])
    audit.record(user, "model.activate", version)
    for corpus in Corpus.objects.alias(last=Max("imports")).order_by("-last"):  # someone is waiting for the newest
        preannotation.request(corpus, user)
    return version


def prune(version_id: int, user: User | None) -> None:
    """Free its disk space. Its scores and verdict stay."""
    with transaction.atomic():
        version = _locked(version_id)
        if version.live:
            raise UserError(_("The live model cannot be pruned. Make another one live first."))
        names, version.files = list(version.files), {}
        version.save(update_fields=["files"])
        audit.record(user, "model.prune", version)
    model_files.remove(version.folder, names)


def _prune_old_refusals() -> None:
    """A schedule would otherwise fill the disk with models that were never used. The newest of them is kept."""
    refused = ModelVersion.objects.filter(has_been_live=False, uploaded=False).order_by("-pk")
    for version in refused[1:]:
        if version.files:
            prune(version.pk, None)


def _locked(version_id: int) -> ModelVersion:
    """Every row is locked, so that two administrators' clicks take turns."""
    list(ModelVersion.objects.select_for_update().order_by("pk").values_list("pk"))
    return ModelVersion.objects.get(pk=version_id)
