"""spaCy's pipelines for the two sides."""

import importlib.util
import os
import shutil
import tarfile
import zipfile
from pathlib import Path, PurePosixPath

import zstandard

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import Side
from mcgnn.core.progress import Progress, silent
from mcgnn.downloads import pins, sources, transfer

STAGES: dict[Side, str] = {"zh": "Downloading the Chinese parser (MB)", "en": "Downloading the English parser (MB)"}


def parser_path(side: Side, progress: Progress = silent) -> Path:
    """The folder of the spaCy pipeline for one side."""
    if find_parser(side) is None and not os.environ.get("MCGNN_PARSERS"):
        with transfer.alone(parser_folder(), STAGES[side], progress):
            if find_parser(side) is None:  # another process may have finished first
                _download(pins.PARSERS[side], STAGES[side], progress)
    if found := find_parser(side):
        return found
    raise UserError(
        f"The parser {pins.PARSERS[side].name} is not in {parser_folder()}. Put it there, or unset MCGNN_PARSERS"
        " and run `mcgnn download`."
    )


def parser_folder() -> Path:
    return Path(os.environ.get("MCGNN_PARSERS") or sources.cache_folder() / "parsers").expanduser()


def find_parser(side: Side) -> Path | None:
    name = pins.PARSERS[side].name
    packages = [parser_folder() / name]
    if not os.environ.get("MCGNN_PARSERS") and (installed := importlib.util.find_spec(name)) and installed.origin:
        packages.append(Path(installed.origin).parent)
    for package in packages:
        for folder in (package, *package.glob(f"{name}-*"), *package.parent.glob(f"{name}-*")):
            if (folder / "config.cfg").is_file():
                return folder
    return None


def _download(parser: pins.Parser, stage: str, progress: Progress) -> None:
    """Unpack in a scratch folder and then rename, so that a half-finished copy is never found."""
    scratch, target = parser_folder() / f".{parser.name}", parser_folder() / parser.name
    transfer.fetch(f"The parser {parser.name}", sources.current().parsers, [parser.package], scratch, stage, progress)
    _unpack(scratch / Path(parser.package.name).name, scratch)
    shutil.rmtree(target, ignore_errors=True)
    (scratch / "site-packages" / parser.name).rename(target)
    shutil.rmtree(scratch)


def _unpack(package: Path, folder: Path) -> None:
    """A conda package is a zip around two compressed tar files. This one has passed its checksum."""
    with (
        zipfile.ZipFile(package) as outer,
        outer.open(f"pkg-{package.stem}.tar.zst") as packed,
        tarfile.open(fileobj=zstandard.ZstdDecompressor().stream_reader(packed), mode="r|") as inner,
    ):
        for member in inner:
            if member.isfile() and (content := inner.extractfile(member)):
                path = folder / PurePosixPath(member.name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
