"""Runs the experiments that have no result yet, and draws docs/model-results.md from all results.

    python -m benchmarks.model.experiments DATA [NAME ...]

DATA holds linguistics/, resume/ and xsid/. Stop it at any time: the same command carries on, within a run too.
A result counts only while its settings are the preset's, so changing a default puts its rows back in the queue.
"""

import argparse
import json
import resource
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, astuple
from multiprocessing import get_context
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.model.runs import RUNS, Run
from benchmarks.model.splits import DATASETS
from benchmarks.model.tables import RESULTS, draw, result_of
from mcgnn.config import preset
from mcgnn.core import starter
from mcgnn.core.errors import UserError
from mcgnn.core.metrics import score_pair
from mcgnn.display import progress_bars
from mcgnn.evaluation import evaluate


def perform(run: Run, data: Path, models: Path) -> None:
    from mcgnn.inference import Predictor
    from mcgnn.training import train

    splits, config = DATASETS[run.data](data), preset(run.preset, **run.settings)
    glossary = starter.additions([], splits.train) if run.starter and config.glossary_features else []
    with progress_bars() as progress:
        report = train(splits.train, splits.dev, models / run.name, config=config, glossary=glossary, progress=progress)
    predicted = [prediction.pair for prediction in Predictor.load(models / run.name).predict(splits.test)]
    found = evaluate(splits.test, predicted, splits.train)
    result = {
        "config": asdict(config),
        "device": report.device,
        "curve": [{"loss": round(epoch.loss, 3), "dev": epoch.dev} for epoch in report.curve],
        "best_epoch": report.best_epoch,
        "peak_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10),
        **{name: value for name, value in found.items() if name not in ("errors", "categories")},
        "errors": {kind: own["count"] for kind, own in found["errors"].items()},
        # For the bootstrap: hits, predicted and reference counts of zh, en and link, for each pair.
        "counts": [astuple(scores) for scores in map(score_pair, splits.test, predicted)],
    }
    lines = (f'"{name}": {json.dumps(value, separators=(",", ":"))}' for name, value in result.items())
    partial = RESULTS / f".{run.name}"
    partial.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    partial.replace(RESULTS / f"{run.name}.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", help="leave out to redraw only")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(run.name for run in RUNS)}")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the trained models here")
    options = parser.parse_args()
    if unknown := set(options.names) - {run.name for run in RUNS}:
        parser.error(f"there is no run called {min(unknown)}")
    models = options.keep or user_cache_path("mcgnn", appauthor=False) / "experiments"
    for run in RUNS if options.data else ():
        if (not options.names or run.name in options.names) and result_of(run) is None:
            print(f"== {run.name}", file=sys.stderr)
            # A process for each run gives its memory back, and makes the peak its own.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(perform, run, options.data, models).result()
            if not options.keep:
                shutil.rmtree(models / run.name)
            draw()
    draw()
    print("Still to run:", ", ".join(run.name for run in RUNS if result_of(run) is None) or "nothing")


if __name__ == "__main__":
    try:
        main()
    except (UserError, OSError) as error:
        sys.exit(str(error))
