"""A model on disk: JSON and safetensors, with no pickle. The folder is a model once its manifest is there."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from mcgnn.config import Config
from mcgnn.core.errors import UserError
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Pair
from mcgnn.core.progress import Progress, silent
from mcgnn.decoding.calibration import Calibration
from mcgnn.downloads import licences, parser_path
from mcgnn.features.examples import Featurizer, Tables
from mcgnn.features.graphs import Cooccurrences, Vocabulary
from mcgnn.features.labels import LabelScheme
from mcgnn.features.lexicon import Lexicon, usages_from_json, usages_to_json
from mcgnn.features.pieces import PieceTokenizer
from mcgnn.model import Model
from mcgnn.nn.encoder import Encoder
from mcgnn.nn.network import Network
from mcgnn.text.matching import Matcher

FORMAT = 1
MANIFEST = "manifest.json"

_TABLES = "tables.json"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = "weights.safetensors"
_FILES = (_TABLES, _TOKENIZER, _WEIGHTS, licences.FILE, MANIFEST)
_WORKSPACE = ".training"
_UNUSED = "embedding.encoder.transformer.embeddings.word_embeddings.weight"  # zeros, in models of 0.2.0 and before
_LARGE = 100_000  # numbers in a tensor, from which it is stored at half precision


def open_workspace(directory: Path) -> Path:
    """The place for checkpoints, which `save` removes. Refuses a folder where saving would overwrite other files."""
    workspace = directory / _WORKSPACE
    if directory.is_file():
        raise UserError(f"{directory} is a file. A model needs a folder.")
    clashes = [name for name in _FILES if (directory / name).exists()]
    if clashes and not workspace.is_dir():
        try:
            _manifest(directory)
        except UserError:
            raise UserError(f"{directory} holds a {clashes[0]} that is not a model's. Choose another folder.") from None
    workspace.mkdir(parents=True, exist_ok=True)
    return workspace


def write_tensors(tensors: dict[str, torch.Tensor], path: Path, notes: dict[str, str] | None = None) -> None:
    """A full disk is an `OSError`, as for any other file."""
    try:
        save_file(tensors, path, notes)
    except SafetensorError as error:
        raise OSError(f"{path} could not be written: {error}") from None


def save(model: Model, directory: Path, report: dict[str, Any], fingerprint: str) -> None:
    workspace = open_workspace(directory)
    tables, network = model.featurizer.tables, model.network
    tensors = {name: _stored(tensor) for name, tensor in network.state_dict().items()} if network else {}
    tensors |= {f"graph.{name}": torch.from_numpy(array) for name, array in asdict(tables.cooccurrences).items()}
    write_tensors(tensors, workspace / _WEIGHTS)
    texts = {
        licences.FILE: licences.of_model(model.config.encoder),
        _TOKENIZER: model.featurizer.tokenizer.definition if model.featurizer.tokenizer else "null",
        _TABLES: json.dumps(
            {
                "units": tables.units.items,
                "parser_labels": tables.parser_labels.items,
                "usages": usages_to_json(model.lexicon.usages),
                "glossary": [[entry.zh, entry.en, entry.category, entry.everyday] for entry in model.glossary],
            },
            ensure_ascii=False,
        ),
        MANIFEST: json.dumps(
            {
                "format": FORMAT,
                "labels": model.labels,
                "link_numbers": tables.scheme.numbers,
                "config": asdict(model.config),
                "calibration": asdict(model.calibration),
                "encoder": network.embedding.encoder.description if network and network.embedding.encoder else None,
                "report": report,
                "fingerprint": fingerprint,
            },
            ensure_ascii=False,
            indent=1,
        ),
    }
    for name, text in texts.items():
        (workspace / name).write_text(text, encoding="utf-8")
    shutil.copymode(workspace / MANIFEST, workspace / _WEIGHTS)  # safetensors lets only its owner read it
    for name in _FILES:
        with (workspace / name).open("r+b") as file:
            os.fsync(file.fileno())
    (directory / MANIFEST).unlink(missing_ok=True)
    for name in _FILES:
        (workspace / name).replace(directory / name)
    shutil.rmtree(workspace)


def finished_report(directory: Path, fingerprint: str) -> dict[str, Any] | None:
    """The report of the model in `directory`, if it is sound and was trained from the inputs with this fingerprint."""
    try:
        manifest = _manifest(directory)
        if manifest.get("fingerprint") != fingerprint:
            return None
        load(directory)
    except UserError:
        return None
    shutil.rmtree(directory / _WORKSPACE, ignore_errors=True)
    report: dict[str, Any] = manifest["report"]
    return report


def round_as_stored(network: Network) -> None:
    """Give up the precision that saving would, so that a model in memory and its saved copy are the same."""
    for tensor in network.state_dict().values():
        tensor.copy_(_stored(tensor))


def load(directory: Path, progress: Progress = silent) -> Model:
    manifest = _manifest(directory)
    if manifest["format"] != FORMAT:
        raise UserError(f"The model in {directory} has format {manifest['format']}, not {FORMAT}. Train it again.")
    with _blamed_on(directory):
        config = Config.of(manifest["config"])
    if config.parses:
        for side in SIDES:
            parser_path(side, progress)
    with _blamed_on(directory):
        model = _load(directory, manifest, config)
        model.predict([Pair("语", "word")])  # parts that do not fit together fail here, and not in the middle of a job
    return model


@contextmanager
def _blamed_on(directory: Path) -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:  # each file format has its own errors, and the tokenizer raises Exception itself
        raise UserError(f"The model in {directory} is damaged ({str(error)[:200]}). Train it again.") from None


def _load(directory: Path, manifest: dict[str, Any], config: Config) -> Model:
    stored = json.loads((directory / _TABLES).read_bytes())
    tensors = load_file(directory / _WEIGHTS)
    tables = Tables(
        LabelScheme(tuple(manifest["labels"]), manifest["link_numbers"]),
        Vocabulary(tuple(stored["units"])),
        Vocabulary(tuple(stored["parser_labels"])),
        Cooccurrences(tensors.pop("graph.keys").numpy().copy(), tensors.pop("graph.weights").numpy().copy()),
    )
    network = tokenizer = None
    if manifest["encoder"]:
        tokenizer = PieceTokenizer((directory / _TOKENIZER).read_text(encoding="utf-8"))
    if config.architecture != "dictionary":
        network = Network(config, tables, Encoder(manifest["encoder"], config) if tokenizer else None)
        if _UNUSED not in network.state_dict():
            tensors.pop(_UNUSED, None)
        network.load_state_dict(tensors)
    glossary = [Entry(tuple(zh), tuple(en), category, everyday) for zh, en, category, everyday in stored["glossary"]]
    return Model(
        config,
        Featurizer(config, tables, tokenizer),
        network,
        Lexicon(usages_from_json(stored["usages"]), [Matcher(glossary)]),
        glossary,
        Calibration(**{name: tuple(weights) for name, weights in manifest["calibration"].items()}),
    )


def _manifest(directory: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((directory / MANIFEST).read_bytes())
    except (OSError, ValueError):
        manifest = None
    if not isinstance(manifest, dict) or not {"format", "labels", "config"} <= manifest.keys():
        unfinished = (directory / _WORKSPACE).is_dir()
        advice = (
            "Its training has not finished; start it again to resume." if unfinished else "`mcgnn train` makes one."
        )
        raise UserError(f"There is no model in {directory}. {advice}")
    return manifest


def _stored(tensor: Tensor) -> Tensor:
    is_large = tensor.is_floating_point() and tensor.dim() > 1 and tensor.numel() >= _LARGE
    return (tensor.half() if is_large else tensor).detach().cpu().contiguous()
