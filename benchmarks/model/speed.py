"""Measures the model's speed and memory, each beside its baseline in one run.

python -m benchmarks.model.speed predict MODEL PAIRS.jsonl    against a bare XLM-RoBERTa-base forward pass
python -m benchmarks.model.speed start MODEL EARLIER PAIRS.jsonl    `mcgnn predict` on one pair, against a checkout
python -m benchmarks.model.speed precision MODEL LABELLED.jsonl    F1 in int8 against F1 in float32
python -m benchmarks.model.speed memory MODEL PAIRS.jsonl    the peak after a tenth of --pairs and after all
python -m benchmarks.model.speed train LABELLED.jsonl    a training step with and without the graph channels
python -m benchmarks.model.speed match PAIRS.jsonl    the glossary matcher with 100,000 entries
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.model.runs import NO_TAGS
from mcgnn.config import PAPER_ENCODER, preset
from mcgnn.core.glossary import Entry
from mcgnn.core.metrics import score
from mcgnn.core.pairs import SIDES, Pair
from mcgnn.core.progress import silent
from mcgnn.downloads import encoder_path
from mcgnn.files import read_pairs, write_pairs
from mcgnn.inference import Predictor
from mcgnn.text.matching import Matcher
from mcgnn.training.building import build
from mcgnn.training.data import Folds, TrainingSet
from mcgnn.training.optimizer import Optimizer


def timed(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def peak_mib() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def predict(model: Path, pairs: list[Pair], count: int) -> None:
    pairs = pairs[: count or 400]
    folder = encoder_path(PAPER_ENCODER)
    tokenizer, bare = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder, dtype=torch.float32)
    rows = sorted((tokenizer(pair.zh, pair.en, truncation=True)["input_ids"] for pair in pairs), key=len)
    batches = [tokenizer.pad({"input_ids": rows[at : at + 16]}, return_tensors="pt") for at in range(0, len(rows), 16)]
    predictor = Predictor.load(model)
    list(predictor.predict(pairs[:16]))
    with torch.inference_mode():
        bare(**batches[0])
        baseline = timed(lambda: [bare(**batch).last_hidden_state.shape for batch in batches])
    ours = timed(lambda: list(predictor.predict(pairs)))
    print(f"{len(pairs)} pairs, {torch.get_num_threads()} threads")
    print(f"bare XLM-RoBERTa-base forward pass  {len(pairs) / baseline:6.1f} pairs/s")
    print(f"pre-annotation from raw text        {len(pairs) / ours:6.1f} pairs/s, {baseline / ours:.2f} times as fast")


def start(model: Path, earlier: Path, pairs: list[Pair], count: int) -> None:
    """From the command's start to its end. The two take turns, and the median of three counts."""
    seconds: dict[Path, list[float]] = {earlier: [], Path(__file__).parents[2]: []}
    with tempfile.TemporaryDirectory() as folder:
        write_pairs(pairs[: count or 1], given := Path(folder, "pairs.jsonl"))
        program = "import sys; from mcgnn.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", program, "predict", model.resolve(), given, "--out", Path(folder, "out.jsonl")]
        for code in [*seconds] * 3:
            seconds[code].append(
                timed(lambda cwd: subprocess.run(command, cwd=cwd, check=True, capture_output=True), code)
            )
    before, now = map(statistics.median, seconds.values())
    print(f"earlier {before:.1f} s, now {now:.1f} s: {now / before:.0%}")


def precision(model: Path, pairs: list[Pair], count: int) -> None:
    pairs = pairs[: count or None]
    for full in (True, False):
        found = score(pairs, (one.pair for one in Predictor.load(model, full_precision=full).predict(pairs)))
        print("float32" if full else "default", {name: round(100 * (f1 or 0), 2) for name, f1 in found.f1().items()})


def memory(model: Path, pairs: list[Pair], count: int) -> None:
    count = count or 30_000
    # Numbering the copies gives the parsers and the caches new strings throughout, as a real corpus would.
    corpus = (replace(pair, zh=f"{pair.zh}{at}", en=f"{pair.en} {at}") for at, pair in enumerate(cycle(pairs)))
    for done, _ in enumerate(Predictor.load(model).predict(islice(corpus, count)), 1):
        if done % (count // 10) == 0:
            print(f"peak after {done} pairs: {peak_mib()} MiB", flush=True)


def train(pairs: list[Pair], count: int) -> None:
    """The two models take the same steps in turn. Parsing and building the graphs are counted."""
    whole, pairs = len(pairs), random.Random(0).sample(pairs, min(count or 256, len(pairs)))
    labels, folds = sorted({span.category for pair in pairs for span in pair.spans}), Folds(pairs, [])
    runs, seconds = [], []
    for config in (preset("cpu"), preset("cpu", **NO_TAGS)):
        model = build(pairs, labels, folds.whole, [], config, silent)
        assert model.network
        began = time.perf_counter()
        data = TrainingSet(pairs, folds, model, silent)
        prepared = time.perf_counter()
        steps = data.epoch(0)
        seconds.append((prepared - began) / config.epochs + time.perf_counter() - prepared)
        runs.append((Optimizer(model.network, config, 1000), steps))
    for optimizer, steps in runs:
        optimizer.step(max(steps, key=lambda step: step[-1].size), 1)  # the first step also allocates
    for number in range(len(runs[0][1])):
        for at in (0, 1) if number % 2 else (1, 0):  # the second to meet a shape finds its kernels ready
            seconds[at] += timed(runs[at][0].step, runs[at][1][number], number + 1)
    print(f"{len(pairs)} pairs, {torch.get_num_threads()} threads")
    print(f"without the channels {seconds[1]:.1f} s, with them {seconds[0]:.1f} s: {seconds[0] / seconds[1] - 1:+.1%}")
    print(f"at that rate, an epoch of {whole} pairs takes {seconds[0] * whole / len(pairs):.0f} s")


def match(pairs: list[Pair], count: int) -> None:
    """The entries are made of the text's own characters and words, so that many of them match."""
    chance = random.Random(0)
    text, words = "".join(pair.zh for pair in pairs), " ".join(pair.en for pair in pairs).split()
    entries = [
        Entry(("".join(chance.choices(text, k=size + 1)),), (" ".join(chance.choices(words, k=size)),))
        for size in chance.choices((1, 2, 3), k=count or 100_000)
    ]
    for size in (len(entries) // 100, len(entries)):
        matcher = Matcher(entries[:size])
        seconds = timed(lambda own: [own.matches(pair.text(side), side) for pair in pairs for side in SIDES], matcher)
        print(f"{size} entries: {len(pairs) / seconds:.0f} pairs/s")


if __name__ == "__main__":
    measures: dict[str, Callable[..., None]] = {
        one.__name__: one for one in (predict, start, precision, memory, train, match)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--pairs", type=int, default=0, metavar="N", help="how many pairs (for match, entries)")
    options = parser.parse_args()
    measures[options.measure](*options.paths[:-1], list(read_pairs(options.paths[-1])), options.pairs)
