"""Model work in a process of its own: CUDA does not survive a fork, a cancel is a kill, and memory is given back.

The child imports this module, so there is no Django in it, and nothing that is slow to load.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress

_T = TypeVar("_T")

NICENESS = 5  # reviewers on the same laptop come first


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
