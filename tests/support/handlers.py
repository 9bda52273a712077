"""Job handlers whose behaviour a test controls. Real workers import them too."""

import multiprocessing
import os
import time
from pathlib import Path

from django.db import OperationalError
from django.utils.translation import get_language

from mcgnn.core.errors import UserError
from termbank.jobs.kinds import GPU_QUEUE, Kind, Outcome

NOTE = Kind("note", "Note", f"{__name__}.note")
HOLD = Kind("hold", "Hold", f"{__name__}.hold")
HOLD_GPU = Kind("hold_gpu", "Hold", f"{__name__}.hold", GPU_QUEUE)
HOLD_LONG = Kind("hold_long", "Hold", f"{__name__}.hold", lengthy=True)
FAIL = Kind("fail", "Fail", f"{__name__}.fail")
TRAIN = Kind("train", "Train", f"{__name__}.train", GPU_QUEUE)

_kept = []


def note(run, path):
    """Adds a line to the file each time it runs."""
    with Path(path).open("a") as out:
        out.write(f"{os.getpid()}\n")
    run.log("noted")
    return Outcome("done", {"language": get_language()})


def hold(run, path):
    """Runs until a file named like `path`, but ending in .go, exists."""
    note(run, path)
    step = 0
    while not Path(path).with_suffix(".go").exists():
        step += 1
        run.progress("holding", step, 10_000)
        time.sleep(0.02)
    run.confirm()
    return Outcome("released")


def fail(run, how):
    raise {"user": UserError("bad file"), "bug": KeyError("x"), "database": OperationalError("gone away")}[how]


def train(run, number):
    _kept.append(number)
    child = multiprocessing.get_context("spawn").Process(target=os.getpid)
    child.start()
    child.join()
    return Outcome("trained", {"kept": _kept, "child": child.exitcode})


def runs(path):
    """The id of the process, for each time that a job noted itself."""
    return [int(line) for line in path.read_text().split()] if path.exists() else []
