"""Checks on the parts of an installation, for `termbank doctor` and the health endpoint."""

import shutil
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from termbank.jobs import broker as messages
from termbank.jobs import queue
from termbank.jobs.kinds import QUEUES
from termbank.jobs.tick import last_tick
from termbank.models import Category

GIB = 1 << 30
ROOM_TO_TRAIN = 5 * GIB
ROOM_TO_SAVE = GIB // 10


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str


def examine(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except Exception as error:  # whatever stops a check is what it found
        return Finding(Level.FAILED, " ".join(str(error).split()) or type(error).__name__)


def database() -> Finding:
    Category.objects.exists()
    version = ".".join(map(str, connection.get_database_version()))
    return Finding(Level.OK, f"{connection.display_name} {version}, {connection.settings_dict['NAME']}")


def storage() -> Finding:
    name = default_storage.save(f"probe-{uuid.uuid4().hex}", ContentFile(b"probe"))
    try:
        with default_storage.open(name) as stored:
            stored.read()
    finally:
        default_storage.delete(name)
    return Finding(Level.OK, f"can write and read {settings.FILES}")


def broker() -> Finding:
    if not settings.REDIS_URL:
        return Finding(Level.OK, "none is needed: workers poll the database")
    with messages.connection() as link:
        return Finding(Level.OK, link.as_uri())


def workers() -> Finding:
    if unserved := [name for name in QUEUES if not queue.is_served(name)]:
        return Finding(
            Level.WARNING, f"none for {' or '.join(unserved)} jobs; start `termbank serve` or `termbank worker`"
        )
    return Finding(Level.OK, "; ".join(f"{worker} ({', '.join(worker.queues)})" for worker in queue.live_workers()))


def scheduler() -> Finding:
    last = last_tick()
    if last is None or timezone.now() - last > 3 * queue.LEASE:
        command = "beat" if settings.REDIS_URL else "worker"
        return Finding(Level.WARNING, f"not running; start `termbank serve` or `termbank {command}`")
    return Finding(Level.OK, f"last ran at {timezone.localtime(last):%H:%M:%S}")


def disk() -> Finding:
    folders = [folder for folder in (settings.HOME, settings.MEDIA_ROOT) if folder.exists()]
    free, folder = min((shutil.disk_usage(folder).free, folder) for folder in folders)
    text = f"{free / GIB:.1f} GiB free in {folder}"
    if free < ROOM_TO_TRAIN:
        level = Level.FAILED if free < ROOM_TO_SAVE else Level.WARNING
        return Finding(level, f"{text}; keep {ROOM_TO_TRAIN // GIB} GiB free for training")
    return Finding(Level.OK, text)
