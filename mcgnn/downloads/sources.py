"""Where downloads come from. The choice is this computer's, so it is kept beside them."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from mcgnn.core.errors import UserError


@dataclass(frozen=True)
class Sources:
    """The addresses of the Hugging Face hub and of the channel conda-forge, or of mirrors of them."""

    encoders: str
    parsers: str


NAMED = {
    "none": Sources("https://huggingface.co", "https://conda.anaconda.org/conda-forge"),
    "china": Sources("https://hf-mirror.com", "https://mirrors.tuna.tsinghua.edu.cn/anaconda/cloud/conda-forge"),
}
VARIABLES = {"encoders": "HF_ENDPOINT", "parsers": "MCGNN_PARSERS_MIRROR"}


def cache_folder() -> Path:
    return user_cache_path("mcgnn", appauthor=False)


def chosen() -> Sources:
    try:
        return Sources(**json.loads(_file().read_bytes()))
    except (FileNotFoundError, ValueError):
        return NAMED["none"]


def choose(sources: Sources) -> None:
    addresses = {part: _checked(address) for part, address in asdict(sources).items()}
    cache_folder().mkdir(parents=True, exist_ok=True)
    _file().write_text(json.dumps(addresses), encoding="utf-8")


def overriding() -> list[str]:
    """The variables that are set, and so come before the choice."""
    return [variable for variable in VARIABLES.values() if os.environ.get(variable)]


def current() -> Sources:
    addresses = asdict(chosen())
    return Sources(**{part: _checked(os.environ.get(VARIABLES[part]) or addresses[part]) for part in addresses})


def _checked(address: str) -> str:
    parts = urlsplit(address := address.strip().rstrip("/"))
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise UserError(f"A mirror's address begins with https://, unlike {address!r}.")
    return address


def _file() -> Path:
    return cache_folder() / "sources.json"
