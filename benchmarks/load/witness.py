"""The drill's view into the installation: it keeps the workers busy and looks for damage. Needs Django set up."""

import hashlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import close_old_connections, connection
from django.db.models import Count

from annotation.models import ModelVersion
from annotation.suggesters import model_files, preannotation
from annotation.training import retraining
from termbank.corpus.importing import reading
from termbank.db import search
from termbank.db.transactions import snapshot
from termbank.files import uploads
from termbank.jobs import queue
from termbank.models import Corpus, Import, Job, Pair, Revision, Span, Suggestion, Termbase
from termbank.suggestions import ranking


def connected(method: Callable) -> Callable:
    """The database may have been restarted since the last call."""

    @wraps(method)
    def call(*arguments: object):
        close_old_connections()
        return method(*arguments)

    return call


class Witness:
    def __init__(self, file: Path) -> None:
        lines = file.read_text(encoding="utf-8").splitlines()
        self.file, self.pairs, self.labelled = file, len(lines), sum('"side"' in line for line in lines)
        self.imports = 0
        self.failures = 0
        self.problems: set[str] = set()
        self.digests: dict[int, str] = {}
        Termbase.objects.update_or_create(pk=1, defaults={"use_starter": False})  # for trainings of a few seconds

    @connected
    def stages(self, *fed: str | None) -> dict[str, str]:
        """What each queue's job is doing, after giving work to the queues in `fed`. A failed job is tried again."""
        for job in queue.active(preannotation.PREANNOTATE):  # or the model's worker would seldom be training
            queue.cancel(job)
        for job in Job.objects.filter(status=Job.Status.FAILED):
            self.failures += 1
            print(f"{job} failed: {job.message}", flush=True)
            queue.retry(job)
        if "default" in fed and not queue.active(reading.IMPORT).exists():
            self.imports += 1
            with self.file.open("rb") as file:
                upload = uploads.receive([(self.file.name, file)], None)
            reading.start(upload, reading.Choices(f"import {self.imports}"))
        if "gpu" in fed and not queue.active(retraining.RETRAIN).exists():
            retraining.request(None)
        jobs = Job.objects.filter(status__in=Job.ACTIVE).order_by("status")
        return {job.queue: job.stage or "starting" if job.status == Job.Status.RUNNING else "" for job in jobs}

    @connected
    def end_lease(self, lane: str) -> None:
        """What would happen by itself after twenty seconds."""
        killed = Job.objects.filter(queue=lane, status=Job.Status.RUNNING)
        killed.update(crashes=0)
        queue.put_back(killed, "")

    @connected
    def inspect(self) -> None:
        with snapshot():
            for corpus in Corpus.objects.filter(name__startswith="import "):
                pairs = Pair.objects.filter(corpus=corpus)
                found = pairs.count(), Suggestion.objects.filter(pair__in=pairs, suggester=ranking.IMPORTED).count()
                if found != (self.pairs, self.labelled):
                    self.problems.add(f"{corpus} shows {found[0]} pairs, {found[1]} of them labelled")
            live = preannotation.live_model()
        if live:
            digest = hashlib.sha256()
            for name, size in sorted(live.files.items()):
                with default_storage.open(model_files.stored_name(live.folder, name)) as file:
                    digest.update(content := file.read())
                if len(content) != size:
                    self.problems.add(f"{live} is live with {len(content)} of {size} bytes of {name}")
            if self.digests.setdefault(live.pk, digest.hexdigest()) != digest.hexdigest():
                self.problems.add(f"the files of {live} changed while it was live")

    @connected
    def verdict(self, acknowledged: dict[str, dict]) -> dict:
        """Call it when no job is left."""
        self.inspect()
        spans = dict(Span.objects.values_list("pair").annotate(Count("pk")))
        for save_id, answer in acknowledged.items():
            stored = Revision.objects.filter(change_set=save_id).select_related("pair").first()
            if stored is None or (stored.pk, stored.terms) != (answer["id"], answer["terms"]):
                self.problems.add(f"the acknowledged save {save_id} is lost")
            elif stored.pair.revision_id != stored.pk or spans.get(stored.pair_id, 0) != len(stored.terms):
                self.problems.add(f"the acknowledged save {save_id} is not its pair's annotation")
        if (made := Corpus.objects.filter(name__startswith="import ").count()) != self.imports:
            self.problems.add(f"{made} of {self.imports} imports arrived")
        if Import.objects.filter(complete=False).exists() or Pair.stored.count() != Pair.objects.count():
            self.problems.add("an interrupted import left rows behind")
        if search.pairs_containing(Pair.objects.all(), f"i{self.pairs - 1}").count() != self.imports:
            self.problems.add("the search index does not match the pairs")
        if connection.vendor == "sqlite" and connection.cursor().execute("PRAGMA integrity_check").fetchone() != (
            "ok",
        ):
            self.problems.add("SQLite's integrity check fails")
        if not self.digests:
            self.problems.add("no model went live")
        return {
            "acknowledged saves": len(acknowledged),
            "imports": self.imports,
            "models trained": ModelVersion.objects.count(),
            "models that went live": ModelVersion.objects.filter(has_been_live=True).count(),
            "jobs that failed with a message and were tried again": self.failures,
            "problems": sorted(self.problems),
        }

    @connected
    def model_folders(self) -> list[Path]:
        return [model_files.local_folder(version) for version in ModelVersion.objects.filter(has_been_live=True)]
