"""A model's files in Django's storage, which workers on other machines share."""

import json
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils.translation import gettext as _

from annotation.models import ModelVersion
from mcgnn.core.errors import UserError
from mcgnn.downloads import licences
from termbank.formats.outputs import Pipe

MAX_BYTES = 4 << 30
MAX_FILES = 200


def put(source: Path, folder: uuid.UUID) -> dict[str, int]:
    """Copy a finished model into the storage, over whatever an interrupted attempt left. Returns sizes by name."""
    sizes = {path.relative_to(source).as_posix(): path.stat().st_size for path in source.rglob("*") if path.is_file()}
    for name in sizes:
        default_storage.delete(stored_name(folder, name))
        with (source / name).open("rb") as content:
            default_storage.save(stored_name(folder, name), File(content))
    return sizes


def remove(folder: uuid.UUID, names: list[str]) -> None:
    for name in names:
        default_storage.delete(stored_name(folder, name))


def local_folder(version: ModelVersion) -> Path:
    """Where this machine can load it from. Of a remote storage, the last model asked for is kept on disk."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(stored_name(version.folder, "")))
    cache: Path = settings.HOME / "model-cache"
    target = cache / str(version.folder)
    if not target.exists():
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=cache))
        for name in version.files:
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            with (
                default_storage.open(stored_name(version.folder, name)) as content,
                (partial / name).open("wb") as copy,
            ):
                shutil.copyfileobj(content, copy)
        partial.rename(target)
    return target


def zipped(version: ModelVersion) -> Iterator[bytes]:
    """Unpacked, it is a folder that `mcgnn predict` takes."""
    pipe = Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        if licences.FILE not in version.files:  # a model of version 0.1.0
            archive.writestr(licences.FILE, licences.of_model(_encoder_of(version)))
        for name in version.files:
            with (
                default_storage.open(stored_name(version.folder, name)) as content,
                archive.open(name, "w", force_zip64=True) as member,
            ):
                for chunk in content.chunks(1 << 20):
                    member.write(chunk)
                    yield pipe.take()
    yield pipe.take()


def _encoder_of(version: ModelVersion) -> str:
    with default_storage.open(stored_name(version.folder, "manifest.json")) as manifest:
        return str(json.load(manifest)["config"]["encoder"])


def unzip(content: IO[bytes], target: Path) -> None:
    """It makes no difference whether the model's folder was zipped or its files."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        unpacked = Path(scratch, "unpacked")
        unpacked.mkdir()
        try:
            with zipfile.ZipFile(content) as archive:
                members = [member for member in archive.infolist() if not member.filename.startswith("__MACOSX/")]
                if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
                    raise UserError(_("A model has at most %(files)d files and 4 GiB.") % {"files": MAX_FILES})
                archive.extractall(unpacked, members)
        except zipfile.BadZipFile:
            raise UserError(_("This is not a whole zip file. Upload a zipped model folder.")) from None
        inside = list(unpacked.iterdir())
        shutil.rmtree(target, ignore_errors=True)
        (inside[0] if len(inside) == 1 and inside[0].is_dir() else unpacked).rename(target)


def stored_name(folder: uuid.UUID, name: str) -> str:
    return f"models/{folder}/{name}"
