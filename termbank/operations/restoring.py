"""Loading a backup into an empty installation, whole or not at all.

The rows go into the tables as they were when the backup was made; the migrations since then run afterwards. All
of that is one transaction. The files cannot be part of it, so their names are noted first, in a row that the
transaction removes: while that row stands, they are what an interrupted restore left.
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
from django.core.files.utils import validate_file_name
from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor

from mcgnn.core.errors import InputError, UserError
from termbank.db import bulk
from termbank.models import AuditEntry, Corpus, Job, User
from termbank.operations import backup
from termbank.people import audit
from termbank.site import schema

_BEGUN, _DONE = "backup.restore.begin", "backup.restore"


def restore(path: Path) -> None:
    _check_whole(path)
    with zipfile.ZipFile(path) as archive, schema.alone():
        manifest = json.loads(archive.read("manifest.json"))
        wanted = {(app, name) for app, name in manifest["migrations"]}
        if manifest["format"] > backup.FORMAT or wanted - set(MigrationExecutor(connection).loader.graph.nodes):
            raise InputError("a newer version of Termbank made this backup; upgrade first", file=str(path))
        files = _files_in(archive, path)
        _check_empty(manifest["created"])
        _clear_unfinished()
        audit.record(None, _BEGUN, path.name, files=list(files))
        try:
            _store_files(archive, files)
            with schema.all_or_nothing():
                _load_tables(archive, schema.migrate_back_to(wanted), manifest["columns"])
                schema.migrate()
                bulk.analyse()
                audit.record(None, _DONE, path.name, made=manifest["created"])
        except BaseException:
            _clear_unfinished()
            raise


def _check_whole(path: Path) -> None:
    digest, left = hashlib.sha256(), path.stat().st_size - backup.DIGEST_LENGTH
    with path.open("rb") as file:
        while left > 0 and (block := file.read(min(left, backup.BLOCK))):
            digest.update(block)
            left -= len(block)
        if file.read() != digest.hexdigest().encode():
            raise InputError("this file is damaged, or is not a Termbank backup; nothing was restored", file=str(path))


def _files_in(archive: zipfile.ZipFile, path: Path) -> dict[str, zipfile.ZipInfo]:
    files = {
        one.filename.removeprefix("files/"): one for one in archive.infolist() if one.filename.startswith("files/")
    }
    for name in files:
        try:
            validate_file_name(name, allow_relative_path=True)
        except SuspiciousFileOperation:
            raise InputError(f"the backup holds a file with the impossible name {name!r}", file=str(path)) from None
    return files


def _check_empty(made: str) -> None:
    """Whatever else people or commands store, they leave an account, an audit entry or a job."""
    advice = "Restore into an empty TERMBANK_HOME, with an empty database and file store if you have set those."
    if AuditEntry.objects.filter(action=_DONE, details__made=made).exists():
        raise UserError(f"this backup has already been restored here, completely, so nothing was done. {advice}")
    if (
        any(model._base_manager.exists() for model in (User, Corpus, Job))
        or AuditEntry.objects.exclude(action=_BEGUN).exists()
        or set(backup.stored_files()) - _unfinished_files()
    ):
        raise UserError(f"this installation has data, which a restore would replace. {advice}")


def _unfinished_files() -> set[str]:
    return {name for entry in AuditEntry.objects.filter(action=_BEGUN) for name in entry.details["files"]}


def _clear_unfinished() -> None:
    for name in _unfinished_files():
        default_storage.delete(name)
    AuditEntry.objects.filter(action=_BEGUN).delete()


def _store_files(archive: zipfile.ZipFile, files: dict[str, zipfile.ZipInfo]) -> None:
    for name, entry in files.items():
        with archive.open(entry) as content:
            file = File(content)
            file.size = entry.file_size
            default_storage.save(name, file)


def _load_tables(archive: zipfile.ZipFile, apps: Apps, columns: dict[str, list[str]]) -> None:
    """Triggers keep the search indexes."""
    tables = backup.tables(apps)
    with connection.cursor() as cursor:
        for label, model in tables.items():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            with archive.open(f"tables/{label}.jsonl") as lines:
                _load_rows(model, columns[label], lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    connection.check_constraints()
    # An installation that was used after an interrupted restore keeps that row, and so do its backups.
    apps.get_model("termbank", "AuditEntry").objects.filter(action=_BEGUN).delete()


def _load_rows(model: type[models.Model], names: list[str], lines: Iterable[bytes]) -> None:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    for chunk in bulk.chunks(lines, 2000):
        rows = [
            [field.to_python(value) for field, value in zip(fields, json.loads(line), strict=True)] for line in chunk
        ]
        bulk.insert(model, names, rows)
