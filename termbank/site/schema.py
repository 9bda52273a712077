"""Bringing the database up to this version's tables."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from mcgnn.core.errors import UserError

_POSTGRESQL_LOCK = 0x7465726D  # any number that other programs are unlikely to use


def prepare_database() -> None:
    with _alone():
        # No category: the first start was killed after the tables were made and before they were seeded.
        if back_up_if_outdated() or not apps.get_model("termbank", "Category").objects.exists():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def back_up_if_outdated() -> bool:
    """Whether there are migrations to apply. If so, an SQLite database that is in use has been copied."""
    executor = MigrationExecutor(connection)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    if any(app in executor.loader.migrated_apps and (app, name) not in graph.nodes for app, name in applied):
        raise UserError("a newer version of Termbank has used this database. Upgrade this one.")
    outdated = bool(executor.migration_plan(graph.leaf_nodes()))
    if outdated and applied and connection.vendor == "sqlite":
        path = settings.HOME / "backups" / f"before-upgrade-{timezone.localtime():%Y-%m-%d-%H%M%S}.sqlite3"
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name("partial.sqlite3")
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as copy:
            connection.connection.backup(copy)
        partial.replace(path)
        print(f"Upgrading the database. A copy from before is in {path}.", file=sys.stderr)
    return outdated


@contextmanager
def _alone() -> Iterator[None]:
    """The server, workers and commands may all start at once, and with PostgreSQL on several machines."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_POSTGRESQL_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_POSTGRESQL_LOCK])
