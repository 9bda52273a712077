"""Loading a backup into an empty installation, whole or not at all.

The rows go into the tables as they were when the backup was made; the migrations since then run afterwards.
"""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from mcgnn.core.errors import InputError, UserError
from termbank.db import bulk
from termbank.models import AuditEntry, Corpus, Job, User
from termbank.operations import backup
from termbank.people import audit


def restore(path: Path) -> None:
    _check_whole(path)
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        wanted = {(app, name) for app, name in manifest["migrations"]}
        if manifest["format"] > backup.FORMAT or wanted - set(MigrationExecutor(connection).loader.graph.nodes):
            raise InputError("a newer version of Termbank made this backup; upgrade first", file=str(path))
        _check_empty()
        saved: list[str] = []
        try:
            apps = _migrate_to(wanted)
            for entry in archive.infolist():
                if entry.filename.startswith("files/"):
                    saved.append(name := entry.filename.removeprefix("files/"))
                    with archive.open(entry) as content:
                        file = File(content)
                        file.size = entry.file_size
                        default_storage.save(name, file)
            _load_tables(archive, apps, manifest["columns"])
        except SuspiciousFileOperation:
            _delete(saved[:-1])
            raise InputError(
                f"the backup holds a file with the impossible name {saved[-1]!r}", file=str(path)
            ) from None
        except BaseException:
            _delete(saved)
            raise
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    bulk.analyse()
    audit.record(None, "backup.restore", path.name, made=manifest["created"])


def _check_whole(path: Path) -> None:
    digest, left = hashlib.sha256(), path.stat().st_size - backup.DIGEST_LENGTH
    with path.open("rb") as file:
        while left > 0 and (block := file.read(min(left, backup.BLOCK))):
            digest.update(block)
            left -= len(block)
        if file.read() != digest.hexdigest().encode():
            raise InputError("this file is damaged, or is not a Termbank backup; nothing was restored", file=str(path))


def _check_empty() -> None:
    """Whatever else people or commands store, they leave an account, an audit entry or a job."""
    if any(model._base_manager.exists() for model in (User, Corpus, AuditEntry, Job)) or any(backup.stored_files()):
        raise UserError(
            "this installation has data, which a restore would replace. Restore into an empty TERMBANK_HOME,"
            " with an empty database and file store if you have set those."
        )


def _migrate_to(wanted: set[tuple[str, str]]) -> Apps:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    later = [(step, True) for step, _back in reversed(everything) if (step.app_label, step.name) not in wanted]
    if later:
        executor.migrate(None, plan=later)
    return executor.loader.project_state(list(wanted)).apps


def _load_tables(archive: zipfile.ZipFile, apps: Apps, columns: dict[str, list[str]]) -> None:
    """In one transaction, at whose end the foreign keys are checked. Triggers keep the search indexes."""
    tables = backup.tables(apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for label, model in tables.items():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            with archive.open(f"tables/{label}.jsonl") as lines:
                _load_rows(model, columns[label], lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _load_rows(model: type[models.Model], names: list[str], lines: Iterable[bytes]) -> None:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    for chunk in bulk.chunks(lines, 2000):
        rows = [
            [field.to_python(value) for field, value in zip(fields, json.loads(line), strict=True)] for line in chunk
        ]
        bulk.insert(model, names, rows)


def _delete(names: Iterable[str]) -> None:
    for name in names:
        default_storage.delete(name)
