"""Finds the encoder and the parsers in the user's cache, and fetches them on first need."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mcgnn.alignment import encoder_name
from mcgnn.config import DEFAULT_ENCODER
from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.progress import Progress, silent
from mcgnn.downloads import pins, transfer
from mcgnn.downloads.encoders import encoder_path, find_encoder
from mcgnn.downloads.parsers import find_parser, parser_path

__all__ = [
    "Need",
    "default_encoder",
    "download_all",
    "download_parsers",
    "encoder_names",
    "encoder_path",
    "missing",
    "needs",
    "parser_path",
]


@dataclass(frozen=True)
class Need:
    """The download's size and the licence are unknown for an encoder of the user's choice."""

    name: str
    purpose: Literal["encoder"] | Side
    megabytes: int | None
    licence: str | None
    is_here: bool


def default_encoder() -> str:
    return os.environ.get("MCGNN_ENCODER") or DEFAULT_ENCODER


def encoder_names() -> list[str]:
    """The model's and the sentence aligner's, which by default are one."""
    return list(dict.fromkeys([default_encoder(), encoder_name()]))


def needs() -> list[Need]:
    """Everything that the defaults need. Makes no network call."""
    found = []
    for name in encoder_names():
        size = _megabytes(*pins.ENCODERS[name].files) if name in pins.ENCODERS else None
        found.append(Need(name, "encoder", size, pins.LICENCES.get(name), bool(find_encoder(name))))
    for side in SIDES:
        name, package = pins.PARSERS[side].name, pins.PARSERS[side].package
        found.append(Need(name, side, _megabytes(package), pins.LICENCES[name], bool(find_parser(side))))
    return found


def _megabytes(*files: pins.File) -> int:
    return transfer.megabytes(sum(file.size or 0 for file in files))


def missing() -> list[str]:
    """The names of what the defaults need and this machine lacks."""
    return [need.name for need in needs() if not need.is_here]


def download_all(progress: Progress = silent) -> list[Path]:
    return [*(encoder_path(name, progress) for name in encoder_names()), *download_parsers(progress)]


def download_parsers(progress: Progress = silent) -> list[Path]:
    return [parser_path(side, progress) for side in SIDES]
