"""Bringing the database up to this version's tables."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands.migrate import Command as MigrateCommand
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from mcgnn.core.errors import UserError

_POSTGRESQL_LOCK = 0x7465726D  # any number that other programs are unlikely to use


def prepare_database() -> None:
    with alone():
        # No category: `termbank migrate` was killed after the tables were made and before they were seeded.
        if back_up_if_outdated() or not apps.get_model("termbank", "Category").objects.exists():
            with all_or_nothing():
                migrate()


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """One transaction, in which tables may change.

    Left to itself, Django commits a migration and then notes it, and a kill in between leaves unusable tables.
    """
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def migrate() -> None:
    call_command(_Migrate(), interactive=False, verbosity=0, skip_checks=True)


def migrate_back_to(wanted: set[tuple[str, str]]) -> Apps:
    """Undo every migration but these, and return the models as they then are."""
    executor = MigrationExecutor(connection, _Migrate().migration_progress_callback)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    if later := [(step, True) for step, _back in reversed(everything) if (step.app_label, step.name) not in wanted]:
        executor.migrate(None, plan=later)
    return executor.loader.project_state(list(wanted)).apps


class _Migrate(MigrateCommand):
    def migration_progress_callback(self, action: str, migration: object = None, fake: bool | None = False) -> None:
        """PostgreSQL alters no table while checks on its rows are put off until the commit."""
        if action in ("apply_success", "unapply_success"):
            connection.check_constraints()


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
def alone() -> Iterator[None]:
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
