"""Encoders, kept in the Hugging Face cache, where other programs find them too."""

from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress, silent
from mcgnn.downloads import pins, sources, transfer
from mcgnn.downloads.pins import File, Revision

STAGE = "Downloading the encoder (MB)"

# One file of each group is needed, the earliest that the model has. The weights come last, so they mark a whole copy.
_NEEDED = (("config.json",), ("tokenizer.json", "vocab.txt"), ("model.safetensors", "pytorch_model.bin"))
_OPTIONAL = ("tokenizer_config.json", "special_tokens_map.json")
_TIMEOUT = 10

FILE_NAMES = (*_OPTIONAL, *(name for group in _NEEDED for name in group))


def encoder_path(name: str, progress: Progress = silent) -> Path:
    """The folder of an encoder, given as a folder or as a name on the Hugging Face hub."""
    if found := find_encoder(name):
        return found
    if is_folder(name):
        wanted = ", ".join(" or ".join(group) for group in _NEEDED)
        raise UserError(f"{name} is not the folder of an encoder, which holds {wanted}.")
    address = sources.current().encoders
    # The user's token is for the hub that it was made for, and not for a mirror.
    token = None if address == constants.ENDPOINT else False
    revision = pins.ENCODERS.get(name) or _newest(name, address, token)
    folder = snapshot(name, revision.commit)
    with transfer.alone(folder, STAGE, progress):
        url, headers = f"{address}/{name}/resolve/{revision.commit}", build_hf_headers(token=token)
        transfer.fetch(f"The encoder {name}", url, revision.files, folder, STAGE, progress, headers)
    set_current(name, revision.commit)
    return folder


def find_encoder(name: str) -> Path | None:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        commit = pins.ENCODERS[name].commit if name in pins.ENCODERS else None
        try:
            config = hub.try_to_load_from_cache(name, "config.json", revision=commit)
        except HFValidationError:
            return None
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
    return folder if all(any((folder / file).is_file() for file in group) for group in _NEEDED) else None


def is_folder(name: str) -> bool:
    return Path(name).expanduser().exists() or Path(name).is_absolute() or name.startswith((".", "~"))


def snapshot(name: str, commit: str) -> Path:
    return _repository(name) / "snapshots" / commit


def set_current(name: str, commit: str) -> None:
    """Let the bare name mean this revision. A pinned encoder is looked up by its pin."""
    if name not in pins.ENCODERS:
        (_repository(name) / "refs").mkdir(exist_ok=True)
        (_repository(name) / "refs" / "main").write_text(commit, encoding="ascii")


def _repository(name: str) -> Path:
    return Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))


def _newest(name: str, address: str, token: bool | None) -> Revision:
    try:
        model = hub.HfApi(address, token).model_info(name, timeout=_TIMEOUT, files_metadata=True)
    except (HFValidationError, RepositoryNotFoundError):
        raise UserError(f"The encoder {name} is neither a folder nor a model on the Hugging Face hub.") from None
    except Exception as error:  # the hub's client passes on whatever its HTTP library raises
        raise transfer.failure(f"The encoder {name}", address, error) from None
    if not (model.sha and model.sha.isalnum()):
        raise transfer.failure(f"The encoder {name}", address, "the server names no revision")
    available = {
        one.rfilename: File(one.rfilename, one.size, one.lfs.sha256 if one.lfs else None)
        for one in model.siblings or ()
    }
    files = [available[file] for file in _OPTIONAL if file in available]
    for group in _NEEDED:
        if not (found := [available[file] for file in group if file in available]):
            raise UserError(f"{name} cannot be an encoder: it has no {' or '.join(group)}.")
        files.append(found[0])
    return Revision(model.sha, tuple(files))
