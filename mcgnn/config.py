"""Every setting of a training run, and the named presets. docs/model.md explains them."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from mcgnn.core.errors import UserError

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
PAPER_ENCODER = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class Config:
    """The defaults are the `cpu` preset."""

    seed: int = 0
    architecture: Literal["mcgnn", "mdgnn", "rnn", "lstm", "gru", "transformer", "plain", "dictionary"] = "mcgnn"

    # Embedding
    encoder: str = DEFAULT_ENCODER  # "" learns a vector for each unit instead
    encoder_layers: int = 8  # the lowest ones are kept; 0 keeps all
    frozen_share: float = 0.34  # of those layers, from the bottom
    frozen_embeddings: bool = True
    alignment_layer: int = 8
    max_length: int = 256  # pieces in one window
    embedding_size: int = 300  # without an encoder
    vectors: str = ""  # a word2vec or GloVe text file that starts those vectors off

    # Network
    hidden_size: int = 256
    heads: int = 4
    layers: int = 1  # of a recurrent or Transformer baseline
    bidirectional: bool = True
    dropout: float = 0.1
    semantic: bool = True
    syntax: bool = True
    sequence: bool = True
    cooccurrence: bool = True
    inductive: bool = False
    graph_layers: int = 2
    min_count: int = 2  # rarer units and co-occurrences stay out of the graphs
    semantic_edges: Literal["static", "across"] = "across"
    semantic_threshold: float = 0.6
    semantic_neighbours: int = 10
    cooccurrence_window: int = 5
    cooccurrence_threshold: float = 0.3
    max_relative_position: int = 8
    word_features: bool = True  # the parser's word boundaries and tags, as input
    glossary_features: bool = True
    crf: bool = True
    links: Literal["learned", "order", "composite"] = "learned"

    # Training
    epochs: int = 4
    min_steps: int = 200  # a small corpus gets more epochs, up to five times as many
    patience: int = 3  # epochs without a better dev score; 0 never stops early
    batch_size: int = 16
    accumulation: int = 1
    encoder_learning_rate: float = 1e-4
    learning_rate: float = 1e-3
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: float = 0.01
    averaging: bool = True
    glossary_dropout: float = 0.15
    unit_dropout: float = 0.05
    term_swap: float = 0.25
    mixed_precision: bool = True

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting.name, setting.type, getattr(self, setting.name))
        if self.hidden_size % (2 * self.heads):
            raise UserError("The setting hidden_size must be a multiple of twice the setting heads.")
        if self.max_length < 32:
            raise UserError("The setting max_length must be at least 32.")
        if self.vectors and self.encoder:
            raise UserError('Word vectors replace the encoder: use a preset without one, or set encoder to "".')

    @staticmethod
    def of(settings: Mapping[str, Any]) -> "Config":
        names = [setting.name for setting in fields(Config)]
        if unknown := sorted(set(settings) - set(names)):
            raise UserError(f"There is no setting {unknown[0]!r}. The settings are {', '.join(names)}.")
        return Config(**settings)

    @property
    def int8(self) -> bool:
        """Whether a CPU rounds. That tips a doubtful span now and then, which shifts all later links made by order."""
        return self.mixed_precision and self.links == "learned"

    @property
    def parses(self) -> bool:
        """Whether the model needs the dependency parsers."""
        return self.word_features or (self.syntax and self.architecture in ("mcgnn", "mdgnn"))


_COUNTS = {"hidden_size", "heads", "layers", "graph_layers", "epochs", "batch_size", "accumulation", "embedding_size"}
_KINDS: dict[object, str] = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def _check(name: str, kind: object, value: Any) -> None:
    if get_origin(kind) is Literal:
        valid, wanted = value in get_args(kind), f"one of {', '.join(get_args(kind))}"
    elif type(value) is not kind and (kind, type(value)) != (float, int):
        valid, wanted = False, _KINDS[kind]
    elif kind is int:
        valid, wanted = (name in _COUNTS) <= value < 2**32, f"from {int(name in _COUNTS)} to {2**32 - 1}"
    else:
        valid, wanted = kind is not float or 0 <= value <= 1, "from 0 to 1"
    if not valid:
        raise UserError(f"The setting {name} must be {wanted}, not {value!r}.")


# Table 5 of the MCGNN paper, with none of the default model's additions.
_PAPER: dict[str, Any] = {
    "encoder": PAPER_ENCODER,
    "encoder_layers": 0,
    "frozen_share": 0.0,
    "frozen_embeddings": False,
    "min_count": 1,
    "semantic_edges": "static",
    "word_features": False,
    "glossary_features": False,
    "links": "order",
    "epochs": 50,
    "min_steps": 0,
    "patience": 0,
    "batch_size": 64,
    "accumulation": 2,
    "encoder_learning_rate": 2e-5,
    "learning_rate": 2e-5,
    "schedule": "constant",
    "weight_decay": 0.0,
    "averaging": False,
    "glossary_dropout": 0.0,
    "unit_dropout": 0.0,
    "term_swap": 0.0,
}
_PLAIN = _PAPER | {"architecture": "plain", "crf": False}
# Table 5's rate is one for fine-tuning; a network that starts from nothing needs a larger one.
_SMALL = _PLAIN | {
    "encoder": "",
    "bidirectional": False,
    "batch_size": 32,
    "accumulation": 1,
    "learning_rate": 2e-3,
    "patience": 5,
    "dropout": 0.3,
    "unit_dropout": 0.05,
}

PRESETS: dict[str, dict[str, Any]] = {
    "cpu": {},
    "gpu": {"encoder_layers": 0, "epochs": 10, "patience": 5},
    "quick": {"frozen_share": 0.75},
    "paper": _PAPER,
    "paper-inductive": _PAPER | {"inductive": True},
    "paper-composite": _PAPER | {"links": "composite"},
    "mdgnn": _SMALL
    | {
        "architecture": "mdgnn",
        "crf": True,
        "hidden_size": 300,
        "heads": 6,
        "inductive": True,
        "cooccurrence_window": 3,
        "epochs": 200,
        "patience": 10,
        "batch_size": 64,
        "learning_rate": 0.01,
        "dropout": 0.5,
    },
    "xrbc": _PAPER | {"architecture": "lstm"},
    "xrtc": _PAPER | {"architecture": "transformer"},
    "bert": _PLAIN | {"encoder": "google-bert/bert-base-multilingual-cased"},
    "ernie": _PLAIN | {"encoder": "nghuyong/ernie-3.0-base-zh"},
    "roberta": _PLAIN,
    "rnn": _SMALL | {"architecture": "rnn"},
    "lstm": _SMALL | {"architecture": "lstm"},
    "bilstm": _SMALL | {"architecture": "lstm", "bidirectional": True},
    "bigru": _SMALL | {"architecture": "gru", "bidirectional": True},
    "textgru": _SMALL | {"architecture": "gru", "bidirectional": True, "layers": 2},
    "dictionary": _SMALL | {"architecture": "dictionary"},
}


def preset(name: str | None = None, **overrides: Any) -> Config:
    """A preset (by default, the one for this machine), then the environment's settings, then `overrides`."""
    if name is None:
        from mcgnn.devices import best_device  # imports torch, which the web process must not

        name = "gpu" if best_device().type == "cuda" else "cpu"
    if name.lower() not in PRESETS:
        raise UserError(f"There is no preset {name!r}. The presets are {', '.join(PRESETS)}.")
    settings = dict(PRESETS[name.lower()])
    if settings.get("encoder") != "" and (encoder := os.environ.get("MCGNN_ENCODER")):
        settings["encoder"] = encoder
    return Config.of(settings | _settings_file() | overrides)


def _settings_file() -> dict[str, Any]:
    if not (path := os.environ.get("MCGNN_CONFIG")):
        return {}
    try:
        settings = json.loads(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"MCGNN_CONFIG names {path}, which cannot be read as JSON: {error}") from None
    if not isinstance(settings, dict):
        raise UserError(f'MCGNN_CONFIG names {path}, which must hold one object, such as {{"epochs": 3}}.')
    return settings
