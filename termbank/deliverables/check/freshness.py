"""Whether a corpus's check still holds, and asking for a new one."""

import zlib
from collections.abc import Iterable

from django.db.models import Count, QuerySet, Sum

from termbank.concepts import glossary, text_index
from termbank.deliverables.kinds import CHECK
from termbank.jobs import queue
from termbank.models import Concept, Corpus, Job, Term, User
from termbank.models.deliverables import Check


def of(corpus_id: int) -> Check:
    return Check.objects.filter(pk=corpus_id).first() or Check(corpus_id=corpus_id)


def basis(check: Check, entries: QuerySet[Concept] | None = None) -> int:
    """It is a sum, so that a decision can add its own change and need no new run. `entries` are the corpus's glossary.

    Sentence review is not in it, or a check would never hold while someone reviews.
    """
    pairs = text_index.prose().filter(corpus=check.corpus_id)
    text = pairs.aggregate(count=Count("pk"), ids=Sum("pk"))
    entries = glossary.of(check.corpus_id) if entries is None else entries
    return _sum([(check.stated, *text.values())]) + terms_basis(entries)


def terms_basis(concepts: QuerySet[Concept]) -> int:
    terms = Term.objects.filter(concept__in=concepts.order_by().values("pk"))
    return _sum(terms.values_list("concept", "language", "text", "status", "kind"))


def is_behind(corpus_id: int, entries: QuerySet[Concept] | None = None) -> bool:
    check = of(corpus_id)
    return check.basis is None or check.basis != basis(check, entries)


def request(corpus: Corpus, user: User | None) -> Job:
    """A new run, whether or not the last one holds."""
    Check.objects.filter(pk=corpus.pk).update(basis=None)
    return _enqueue(corpus, user, basis(of(corpus.pk)))


def catch_up(corpus: Corpus, user: User, entries: QuerySet[Concept] | None = None) -> Job | None:
    """The job that brings the check up to date, if it needs one. One that failed or was cancelled is not repeated."""
    check = of(corpus.pk)
    if check.basis == (wanted := basis(check, entries)):
        return None
    last = Job.objects.filter(kind=CHECK.name, corpus=corpus).order_by("pk").last()
    if last and (last.is_active or (last.status != Job.Status.SUCCEEDED and last.arguments["basis"] == wanted)):
        return last
    return _enqueue(corpus, user, wanted)


def state_direction(corpus: Corpus, original: str) -> None:
    Check.objects.update_or_create(pk=corpus.pk, defaults={"stated": Check.Original(original)})


def _enqueue(corpus: Corpus, user: User | None, wanted: int) -> Job:
    arguments = {"corpus_id": corpus.pk, "basis": wanted}
    return queue.enqueue(CHECK, arguments, user=user, corpus=corpus, lock=f"check:{corpus.pk}")


def _sum(rows: Iterable[tuple[object, ...]]) -> int:
    return sum(zlib.crc32(repr(row).encode()) for row in rows)
