"""One file that carries every model from a connected computer to another.

It is a zip of `encoders/REVISION/FILE` and `parsers/NAME/...`, with `models.json` to name each revision's encoder.
"""

import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from mcgnn import downloads
from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES
from mcgnn.core.progress import Progress, silent
from mcgnn.downloads import encoders, licences, parsers, pins, sources, transfer

NAME = "termbank-models.pack"  # not .zip, which Safari would unpack
PACKING, UNPACKING = "Packing the models (MB)", "Unpacking the models (MB)"
MAX_BYTES = 8 << 30

_INDEX = "models.json"
_NOT_A_PACK = f"This is not a whole file of models. Make {NAME} again on the connected computer, and copy all of it."


def written(output: Any) -> Iterator[tuple[int, int]]:
    """Write a pack to a stream, yielding megabytes done and in all. An encoder in a folder of one's own is left out."""
    folders = {name: encoders.encoder_path(name) for name in downloads.encoder_names() if not encoders.is_folder(name)}
    files = {
        f"encoders/{folder.name}/{file}": folder / file
        for folder in folders.values()
        for file in encoders.FILE_NAMES
        if (folder / file).is_file()
    }
    for side in SIDES:
        folder = parsers.parser_path(side)
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            files[f"parsers/{pins.PARSERS[side].name}/{path.relative_to(folder).as_posix()}"] = path
    done, total = 0, sum(path.stat().st_size for path in files.values())
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(_INDEX, json.dumps({"encoders": {name: folder.name for name, folder in folders.items()}}))
        archive.writestr(licences.FILE, licences.of_pack([*folders, *(one.name for one in pins.PARSERS.values())]))
        for name, path in files.items():
            with path.open("rb") as content, archive.open(name, "w", force_zip64=True) as member:
                while chunk := content.read(transfer.MEGABYTE):
                    done += member.write(chunk)
                    yield transfer.megabytes(done), transfer.megabytes(total)


def save(path: Path, progress: Progress = silent) -> None:
    if path.is_dir():
        path /= NAME
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            for done, total in written(file):
                progress(PACKING, done, total)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def install(content: IO[bytes], progress: Progress = silent) -> None:
    """Adds what this computer lacks, and nothing unless the whole file is sound."""
    folder = sources.cache_folder() / "unpacking"
    with transfer.alone(folder, UNPACKING, progress):
        for left in folder.glob("tmp*"):  # by a process that was killed
            shutil.rmtree(left)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for name, commit in _unpack(content, Path(scratch), progress).items():
                _add_encoder(name, Path(scratch, "encoders", commit))
            for side in SIDES:
                if not parsers.find_parser(side):
                    name = pins.PARSERS[side].name
                    _move(Path(scratch, "parsers", name), parsers.parser_folder() / name)


def _unpack(content: IO[bytes], folder: Path, progress: Progress) -> dict[str, str]:
    """Returns each encoder's revision."""
    try:
        with zipfile.ZipFile(content) as archive:
            commits: dict[str, str] = dict(json.loads(archive.read(_INDEX))["encoders"])
            done, total = 0, sum(member.file_size for member in archive.infolist())
            if total > MAX_BYTES or not all(map(_is_revision, commits, commits.values())):
                raise UserError(_NOT_A_PACK)
            for member in archive.infolist():
                archive.extract(member, folder)
                progress(UNPACKING, transfer.megabytes(done := done + member.file_size), transfer.megabytes(total))
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
        raise UserError(_NOT_A_PACK) from None
    has_parsers = all((folder / "parsers" / one.name / "config.cfg").is_file() for one in pins.PARSERS.values())
    if not has_parsers or not all(_is_sound(name, folder / "encoders" / commit) for name, commit in commits.items()):
        raise UserError(_NOT_A_PACK)
    return commits


def _is_revision(name: str, commit: str) -> bool:
    """Both become names of folders."""
    return bool(re.fullmatch(r"([\w.-]+/)?[\w.-]+", name) and re.fullmatch("[0-9a-f]{40}", commit))


def _is_sound(name: str, folder: Path) -> bool:
    if not (folder.is_dir() and encoders.find_encoder(str(folder))):
        return False
    if not (pin := pins.ENCODERS.get(name)):
        return True
    if pin.commit != folder.name:
        raise UserError(f"This file holds another version of {name}. Make it with the same version of Termbank.")
    return all((folder / file.name).is_file() and transfer.is_intact(folder / file.name, file) for file in pin.files)


def _add_encoder(name: str, unpacked: Path) -> None:
    if not encoders.find_encoder(name):
        target = encoders.snapshot(name, unpacked.name)
        with transfer.alone(target, UNPACKING, silent):
            for file in encoders.FILE_NAMES:
                if (unpacked / file).is_file():
                    _move(unpacked / file, target / file)
        encoders.set_current(name, unpacked.name)


def _move(source: Path, target: Path) -> None:
    """Between disks this is a copy, which must not be found half done. It replaces a download that was begun."""
    partial = target.with_name(f".{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    for old in (partial, target):
        shutil.rmtree(old, ignore_errors=True)
    Path(shutil.move(source, partial)).replace(target)
