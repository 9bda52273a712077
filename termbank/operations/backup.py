"""Writing a backup: a zip of every table as JSON lines and every stored file, for either database.

The zip's comment, its last 64 bytes, is the SHA-256 of all that comes before it.
"""

import base64
import hashlib
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.apps import apps as installed
from django.apps.registry import Apps
from django.core.files.storage import default_storage
from django.db import connection, models
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.duration import duration_iso_string
from django.utils.translation import gettext as _

from mcgnn.core.errors import UserError
from termbank.db.bulk import chunks
from termbank.db.transactions import snapshot
from termbank.formats.outputs import Pipe

FORMAT = 1
DIGEST_LENGTH = 64
BLOCK = 1 << 20
MODELS_FOLDER = "models/"
_PASSING = {"axes", "sessions", "termbank.worker", "termbank.tick"}  # logins and heartbeats mean nothing elsewhere


def tables(apps: Apps) -> dict[str, type[models.Model]]:
    return {
        meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if (meta := model._meta).managed and not meta.proxy and not {meta.app_label, meta.label_lower} & _PASSING
    }


def stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(folders):
        yield from stored_files(f"{folder}{name}/")


def write(path: Path) -> None:
    """An older backup at `path` stays until the new one is whole. Only its owner can read it."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path}: name a file in a folder that exists")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".termbank-") as folder:
        partial = Path(folder, "backup")
        partial.touch(mode=0o600)
        with partial.open("wb") as out:
            out.writelines(stream())
            out.flush()
            os.fsync(out.fileno())
        partial.replace(path)


def stream() -> Iterator[bytes]:
    """The backup's bytes, as of one moment. People go on working meanwhile."""
    digest, pipe = hashlib.sha256(), Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = b"0" * DIGEST_LENGTH
        for _step in _fill(archive):
            if block := pipe.take():
                digest.update(block)
                yield block
    block = pipe.take()[:-DIGEST_LENGTH]
    digest.update(block)
    yield block + digest.hexdigest().encode()


def _fill(archive: zipfile.ZipFile) -> Iterator[None]:
    """Yields whenever there may be bytes to pass on."""
    # A file is stored before the row that names it and deleted after it, so the rows need no file outside these lists.
    names = set(stored_files())
    with snapshot():
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        names |= set(stored_files())
        columns = {}
        for label, model in tables(installed).items():
            columns[label] = [field.attname for field in model._meta.local_concrete_fields if not field.generated]
            rows = model._base_manager.order_by("pk").values_list(*columns[label])
            with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as out:
                for chunk in chunks(rows.iterator(chunk_size=1000), 1000):
                    out.write("".join(_ENCODER.encode(row) + "\n" for row in chunk).encode())
                    yield
    for name in sorted(names):
        try:
            # Stored as they are: weights hardly shrink.
            entry = zipfile.ZipInfo(f"files/{name}", timezone.localtime().timetuple()[:6])
            with default_storage.open(name) as file, archive.open(entry, "w", force_zip64=True) as out:
                while block := file.read(BLOCK):
                    out.write(block)
                    yield
        except FileNotFoundError:
            if name.startswith(MODELS_FOLDER):
                raise UserError(_("A model was deleted while the backup was being made. Make it again.")) from None
    manifest = {"format": FORMAT, "created": timezone.now(), "migrations": migrations, "columns": columns}
    archive.writestr("manifest.json", _ENCODER.encode(manifest))


def _as_text(value: object) -> str:
    """Times, UUIDs and decimals, in the form that their fields read back."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text)
