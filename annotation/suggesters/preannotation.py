"""Asking for a corpus's suggestions, and sharing that work out in chunks."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.models import ModelVersion, SuggestionChunk
from annotation.suggesters.kinds import ASSIST, PREANNOTATE, RANK
from termbank.db.bulk import CHUNK, chunks
from termbank.jobs import queue
from termbank.jobs.kinds import GPU_QUEUE
from termbank.models import Corpus, Job, User

# A chunk that outlasts its claim is done twice, with the same result.
CLAIM = timedelta(minutes=1)


def live_model() -> ModelVersion | None:
    return ModelVersion.objects.filter(live=True).first()


def request(corpus: Corpus, user: User | None, *, only_missing: bool = False, download: bool = False) -> Job:
    """With `only_missing`, pairs that the live model has seen are not done again for a changed glossary.

    `download` is someone's consent to fetch the encoder, which is otherwise used only if it is here.
    """
    arguments = {"corpus_id": corpus.pk, "only_missing": only_missing, "download": download}
    return queue.enqueue(PREANNOTATE, arguments, user=user, corpus=corpus, lock=f"suggest:{corpus.pk}")


def request_ranking(corpus: Corpus, user: User | None = None, **kwargs: Any) -> Job:
    """Make the corpus's list of terms again."""
    return queue.enqueue(RANK, {"corpus_id": corpus.pk}, user=user, corpus=corpus, lock=f"rank:{corpus.pk}")


def suggest_for_new_pairs(corpus: Corpus, **kwargs: Any) -> None:
    if live_model():
        request(corpus, None, only_missing=True)


@transaction.atomic
def share_out(job: Job, pair_ids: Sequence[int]) -> int:
    """Cut the job's work into chunks, ask the other workers to help, and return the number of chunks."""
    SuggestionChunk.objects.filter(job__lock=job.lock).delete()
    made = SuggestionChunk.objects.bulk_create(SuggestionChunk(job=job, pair_ids=c) for c in chunks(pair_ids, CHUNK))
    workers = sum(GPU_QUEUE in worker.queues for worker in queue.live_workers())
    for number in range(1, min(workers, len(made))):
        queue.enqueue(ASSIST, {"job_id": job.pk, "number": number}, corpus=job.corpus)
    return len(made)


def claim(job_id: int) -> SuggestionChunk | None:
    """The first chunk that nobody is working on, as long as the job runs."""
    while True:
        now = timezone.now()
        free = SuggestionChunk.objects.filter(job=job_id, claimed_until__lte=now)
        chunk = free.filter(job__status=Job.Status.RUNNING).order_by("pk").first()
        if chunk is None or free.filter(pk=chunk.pk).update(claimed_until=now + CLAIM):
            return chunk


def finish(chunk: SuggestionChunk) -> None:
    SuggestionChunk.objects.filter(pk=chunk.pk).delete()


def chunks_left(job_id: int) -> int:
    return SuggestionChunk.objects.filter(job=job_id).count()
