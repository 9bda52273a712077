"""The rows of the results, in the order in which they are run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

CHANNELS = ("semantic", "syntax", "sequence", "cooccurrence")

# Table 5's rate, with its 14 steps an epoch on this data, needs all 50 epochs. These settings learn in three.
SHORT = {
    "epochs": 3,
    "batch_size": 16,
    "accumulation": 1,
    "encoder_learning_rate": 8e-5,
    "learning_rate": 1e-3,
    "schedule": "linear",
    "frozen_embeddings": True,
}
# Without pretrained vectors, M-DGNN's rate of 0.01 for 200 epochs is too unsteady and too slow.
SHORT_MDGNN = {"epochs": 15, "batch_size": 32, "learning_rate": 3e-3, "schedule": "linear", "dropout": 0.3}
TWELVE = {"encoder_layers": 12}
NO_CHANNELS = dict.fromkeys(CHANNELS, False)
NO_TAGS = NO_CHANNELS | {"word_features": False}


@dataclass(frozen=True)
class Run:
    name: str
    table: str
    title: str
    preset: str = "cpu"
    settings: Mapping[str, Any] = field(default_factory=dict)
    data: str = "linguistics"
    starter: bool = True  # false for --no-starter


DEFAULT, ALL_OFF, BASELINES, ONE_OFF = "The default model", "All four channels off", "Baselines", "One channel off"
RESUME, XSID, PAPER = "Resume", "xSID", "The paper's settings"


def _three_seeds(name: str, table: str, title: str, settings: Mapping[str, Any]) -> list[Run]:
    return [
        Run(f"{name}-{seed}", table, f"{title}, seed {seed}", settings={**settings, "seed": seed}) for seed in range(3)
    ]


DEFAULT_SEEDS = _three_seeds("default", DEFAULT, "The default", {})
TWELVE_SEEDS = _three_seeds("twelve", BASELINES, "12 layers", TWELVE)
ALL_OFF_SEEDS = {
    title: _three_seeds(name, ALL_OFF, title, settings)
    for name, title, settings in (
        ("no-channels", "No channels", NO_CHANNELS),
        ("no-tags", "No channels or tags", NO_TAGS),
    )
}
RUNS = [
    *DEFAULT_SEEDS,
    *(run for seeds in ALL_OFF_SEEDS.values() for run in seeds),
    *TWELVE_SEEDS,
    Run("no-starter", BASELINES, "12 layers, no starter", settings=TWELVE, starter=False),
    Run("dictionary", BASELINES, "Dictionary", "dictionary"),
    Run("xrbc", BASELINES, "XRBC, 3 epochs", "xrbc", SHORT),
    *(Run(title.lower(), BASELINES, title, title.lower()) for title in ("RNN", "LSTM", "BiLSTM", "BiGRU", "TextGRU")),
    *(Run(f"without-{name}", ONE_OFF, f"Without {name}", settings=TWELVE | {name: False}) for name in CHANNELS),
    Run("resume-mdgnn", RESUME, "M-DGNN, 15 epochs, no pretrained vectors", "mdgnn", SHORT_MDGNN, "resume"),
    Run("resume-mcgnn", RESUME, "MCGNN, 12 layers", settings=TWELVE, data="resume"),
    Run("resume-mcgnn-short", RESUME, "MCGNN, 12 layers, 2 epochs", settings=TWELVE | {"epochs": 2}, data="resume"),
    Run("xsid-dictionary", XSID, "Dictionary", "dictionary", data="xsid"),
    Run("xsid-mcgnn", XSID, "MCGNN, 12 layers", settings=TWELVE, data="xsid"),
    Run("paper", PAPER, "`paper`, 3 epochs", "paper", SHORT),
    Run("paper-inductive", PAPER, "MCGNN*, 3 epochs", "paper-inductive", SHORT),
    Run("paper-composite", PAPER, "Composite labels, 3 epochs", "paper-composite", SHORT),
]
