"""Model work in a process of its own: CUDA does not survive a fork, a cancel is a kill, and memory is given back.

The child imports this module, so there is no Django in it.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Sequence
from dataclasses import asdict
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from mcgnn.config import Config
from mcgnn.core.errors import UserError
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.core.progress import Progress
from mcgnn.inference import Predictor
from mcgnn.training import train

_T = TypeVar("_T")

NICENESS = 5  # reviewers on the same laptop come first


def train_model(
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    out: Path,
    config: Config,
    labels: Sequence[str],
    glossary: Sequence[Entry],
    progress: Progress,
) -> dict[str, Any]:
    return asdict(train(pairs, dev, out, config=config, labels=labels, glossary=glossary, progress=progress))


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


def call(function: Callable[..., _T], *arguments: object, progress: Progress, check: Callable[[], None]) -> _T:
    """`function(*arguments, progress)` in a child, which is killed if `progress` or `check` raises."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_main, args=(sender, function, arguments))
    process.start()
    sender.close()
    try:
        while True:
            check()
            if not receiver.poll(0.5):
                continue
            kind, value = receiver.recv()
            if kind == "progress":
                progress(*value)
            elif kind == "result":
                result: _T = value
                return result
            else:
                raise UserError(value) if kind == "refusal" else RuntimeError(value)
    except (EOFError, BrokenPipeError):  # the second is what `poll` raises on Windows
        raise UserError("The model's process was killed. The machine may be out of memory.") from None
    finally:
        process.kill()
        process.join()
        receiver.close()


def _main(sender: Connection, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the parent decides what it means
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        sender.send(("result", function(*arguments, lambda *report: sender.send(("progress", report)))))
    except (UserError, OSError) as error:
        sender.send(("refusal", str(error)))
    except Exception as error:
        sender.send(("crash", "".join(traceback.format_exception_only(error)).strip()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
