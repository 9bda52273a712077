"""What `annotation.child` does for a training job. The child imports this module, so there is no Django in it."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mcgnn.config import Config
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.core.progress import Progress
from mcgnn.inference import Predictor
from mcgnn.training import train


def train_model(
    own: Sequence[Pair],
    starter: Sequence[Pair],
    dev: Sequence[Pair],
    out: Path,
    config: Config,
    labels: Sequence[str],
    glossary: Sequence[Entry],
    progress: Progress,
) -> dict[str, Any]:
    report = train(
        own, dev, out, config=config, labels=labels, glossary=glossary, background=starter, progress=progress
    )
    return asdict(report)


def predict_with_each(
    folders: Sequence[Path], pairs: Sequence[Pair], glossary: Sequence[Entry], stage: str, progress: Progress
) -> list[list[Pair]]:
    results: list[list[Pair]] = []
    for number, folder in enumerate(folders):
        results.append([])
        for prediction in Predictor.load(folder, glossary=glossary, progress=progress).predict(pairs):
            results[-1].append(prediction.pair)
            progress(stage, number * len(pairs) + len(results[-1]), len(folders) * len(pairs))
    return results
