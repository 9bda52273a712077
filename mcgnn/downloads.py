"""Finds the encoder and the parsers in the user's cache, and fetches them on first need."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils.tqdm import tqdm
from platformdirs import user_cache_path

from mcgnn.alignment import encoder_name
from mcgnn.config import DEFAULT_ENCODER
from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES, Side
from mcgnn.core.progress import Progress, silent

PARSERS: dict[Side, str] = {"zh": "zh_core_web_sm", "en": "en_core_web_sm"}
PARSER_VERSION = "3.8.0"

# One file of each group is needed, the earliest that the model has. The weights come last, so they mark a whole copy.
_NEEDED = (("config.json",), ("tokenizer.json", "vocab.txt"), ("model.safetensors", "pytorch_model.bin"))
_OPTIONAL = ("tokenizer_config.json", "special_tokens_map.json")
_TIMEOUT = 10


def default_encoder() -> str:
    return os.environ.get("MCGNN_ENCODER") or DEFAULT_ENCODER


def missing() -> list[str]:
    """The names of what the defaults need and this machine lacks. Makes no network call."""
    names = [PARSERS[side] for side in SIDES if _find_parser(side) is None]
    return names if _find_encoder(default_encoder()) else [default_encoder(), *names]


def download_all(progress: Progress = silent) -> list[Path]:
    """What `missing` names, and the sentence aligner's encoder, which by default is the same one."""
    encoders = [encoder_path(name, progress) for name in dict.fromkeys([default_encoder(), encoder_name()])]
    return [*encoders, *(parser_path(side, progress) for side in SIDES)]


def encoder_path(name: str, progress: Progress = silent) -> Path:
    """The folder of an encoder, given as a folder or as a name on the Hugging Face hub."""
    if found := _find_encoder(name):
        return found
    if Path(name).expanduser().exists() or Path(name).is_absolute() or name.startswith((".", "~")):
        wanted = ", ".join(" or ".join(group) for group in _NEEDED)
        raise UserError(f"{name} is not the folder of an encoder, which holds {wanted}.")
    try:
        available = {file.rfilename for file in hub.model_info(name, timeout=_TIMEOUT).siblings or ()}
    except (HFValidationError, RepositoryNotFoundError):
        raise UserError(f"The encoder {name} is neither a folder nor a model on the Hugging Face hub.") from None
    except Exception as error:  # the hub's client passes on whatever its HTTP library raises
        raise _no_encoder(name, error) from None
    needed = [next((file for file in group if file in available), None) for group in _NEEDED]
    if None in needed:
        raise UserError(f"{name} cannot be an encoder: it has no {' or '.join(_NEEDED[needed.index(None)])}.")
    for file in [*available.intersection(_OPTIONAL), *filter(None, needed)]:
        folder = _fetch(name, file, progress).parent
    return folder


def parser_path(side: Side, progress: Progress = silent) -> Path:
    """The folder of the spaCy pipeline for one side."""
    if _find_parser(side) is None and not os.environ.get("MCGNN_PARSERS"):
        stage = f"Downloading {PARSERS[side]}"
        progress(stage, 0, 0)
        _install_parser(PARSERS[side])
        progress(stage, 1, 1)
    if found := _find_parser(side):
        return found
    raise UserError(
        f"The parser {PARSERS[side]} is not in {_parser_folder()}. Put it there, or unset MCGNN_PARSERS"
        " and run `mcgnn download`."
    )


def _find_encoder(name: str) -> Path | None:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        try:
            config = hub.try_to_load_from_cache(name, "config.json")
        except HFValidationError:
            return None
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
    return folder if all(any((folder / file).is_file() for file in group) for group in _NEEDED) else None


def _fetch(name: str, file: str, progress: Progress) -> Path:
    cancelled: list[Exception] = []

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            try:
                if megabytes := int(self.total or 0) >> 20:
                    progress(f"Downloading {name} ({file}, MB)", min(int(self.n) >> 20, megabytes), megabytes)
            except Exception as error:
                cancelled.append(error)
                raise

    try:
        return Path(hub.hf_hub_download(name, file, tqdm_class=Bar))
    except Exception as error:
        raise (cancelled[0] if cancelled else _no_encoder(name, error)) from None


def _no_encoder(name: str, error: Exception) -> UserError:
    return UserError(
        f"The encoder {name} is not on this machine and could not be downloaded ({_last_line(str(error))})."
        " Run `mcgnn download` with a network connection, or set MCGNN_ENCODER to a folder that holds a copy."
    )


def _parser_folder() -> Path:
    return Path(os.environ.get("MCGNN_PARSERS") or user_cache_path("mcgnn", appauthor=False) / "parsers").expanduser()


def _find_parser(side: Side) -> Path | None:
    name = PARSERS[side]
    packages = [_parser_folder() / name]
    if not os.environ.get("MCGNN_PARSERS") and (installed := importlib.util.find_spec(name)) and installed.origin:
        packages.append(Path(installed.origin).parent)
    for package in packages:
        for folder in (package, *package.glob(f"{name}-*"), *package.parent.glob(f"{name}-*")):
            if (folder / "config.cfg").is_file():
                return folder
    return None


def _install_parser(name: str) -> None:
    """Install into a scratch folder and then rename, so that a half-finished download is never found."""
    folder = _parser_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
        target = Path(scratch) / "packages"
        if micromamba := shutil.which("micromamba"):
            command = [micromamba, "create", "--yes", "--quiet", "--prefix", str(target), "--no-deps"]
            command += ["--channel", "conda-forge", f"spacy-model-{name}={PARSER_VERSION}"]
        else:
            command = [sys.executable, "-m", "spacy", "download", f"{name}-{PARSER_VERSION}", "--direct"]
            command += ["--no-deps", "--target", str(target), "--retries", "1", "--timeout", str(_TIMEOUT)]
        # Without these, micromamba tries an unreachable server for minutes.
        patience = {"MAMBA_MAX_RETRIES": "1", "MAMBA_RETRY_TIMEOUT": "1"}
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", env=patience | dict(os.environ), check=False
        )
        if result.returncode or not (target / name).is_dir():
            raise UserError(
                f"The parser {name} is not on this machine and could not be downloaded"
                f" ({_last_line(result.stderr or result.stdout)}). Run `mcgnn download` with a network connection,"
                f" or set MCGNN_PARSERS to a folder that holds spaCy's {' and '.join(PARSERS.values())}."
            )
        if not any((folder / name).glob("*/config.cfg")):  # another process may have finished first
            shutil.rmtree(folder / name, ignore_errors=True)
            (target / name).rename(folder / name)


def _last_line(output: str) -> str:
    return (output.strip().splitlines() or ["no answer"])[-1].strip()[:200]
