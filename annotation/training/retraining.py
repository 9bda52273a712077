"""Asking for a new model: now, on a schedule, or by upload."""

import uuid
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.models import ModelVersion, Schedule
from annotation.suggesters import model_files
from annotation.training import news
from annotation.training.kinds import ADOPT, RETRAIN
from termbank.jobs import queue
from termbank.models import Job, User
from termbank.people import audit

LOCK = "training"


def request(user: User | None) -> Job:
    return queue.enqueue(RETRAIN, user=user, lock=LOCK)


def upload(archive: "File[bytes]", user: User) -> Job:
    stored = default_storage.save(f"uploads/{uuid.uuid4()}.zip", archive)
    audit.record(user, "model.upload", archive.name)
    return queue.enqueue(ADOPT, {"upload": stored}, user=user, lock=LOCK)


def unpack(stored: str, folder: Path) -> None:
    """Move an upload into `folder`, unless an earlier attempt has."""
    if default_storage.exists(stored):
        try:
            with default_storage.open(stored) as archive:
                model_files.unzip(archive, folder)
        finally:
            default_storage.delete(stored)


def jobs_to_show() -> list[Job]:
    """Those that are waiting or running; or else the last one, unless a model stands for its outcome."""
    jobs = Job.objects.filter(lock=LOCK).order_by("-pk")
    return list(jobs.filter(status__in=Job.ACTIVE)) or [
        job for job in jobs[:1] if not ModelVersion.objects.filter(job=job).exists()
    ]


def schedule() -> Schedule:
    return Schedule.objects.first() or Schedule(pk=1)


def set_schedule(plan: Schedule, user: User) -> None:
    plan.next_run = next_run(plan, timezone.now())
    plan.save()
    audit.record(user, "model.schedule", plan.frequency, at=str(plan.at), weekday=plan.weekday, minimum=plan.minimum)


def next_run(plan: Schedule, after: datetime) -> datetime | None:
    """By the clock on the wall, so that a change to summer time does not move it."""
    local = timezone.localtime(after)
    moment = local.replace(minute=plan.at.minute, second=0, microsecond=0)
    match plan.frequency:
        case Schedule.Frequency.HOURLY:
            step = timedelta(hours=1)
        case Schedule.Frequency.DAILY:
            step, moment = timedelta(days=1), moment.replace(hour=plan.at.hour)
        case Schedule.Frequency.WEEKLY:
            step = timedelta(weeks=1)
            moment = moment.replace(hour=plan.at.hour) + timedelta(days=plan.weekday - local.weekday())
        case _:
            return None
    return moment if moment > local else moment + step


def start_if_due(**kwargs: Any) -> None:
    """However many runs were missed, one starts, and the next is counted from now."""
    now = timezone.now()
    due = Schedule.objects.filter(next_run__lte=now)
    if plan := due.first():
        with transaction.atomic():
            is_mine = due.update(next_run=next_run(plan, now))  # several workers may tick at once
            if is_mine and not queue.active(RETRAIN).exists() and news.count() >= plan.minimum:
                request(None)
