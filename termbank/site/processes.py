"""Child processes that live and die with their parent."""

import os
import signal
import subprocess
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

STOP_SECONDS = 10


@contextmanager
def supervised(commands: Sequence[Sequence[str]], descriptors: Sequence[int] = ()) -> Iterator[None]:
    """Keep these termbank commands running, starting another of any that dies. They inherit the `descriptors`."""
    stop = threading.Event()
    supervisors = [threading.Thread(target=_supervise, args=(command, descriptors, stop)) for command in commands]
    for supervisor in supervisors:
        supervisor.start()
    try:
        yield
    finally:
        stop.set()
        for supervisor in supervisors:
            supervisor.join()


def _supervise(arguments: Sequence[str], descriptors: Sequence[int], stop: threading.Event) -> None:
    # The child runs this very package, installed or not, whatever the current directory holds.
    search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[2])]))
    command = [sys.executable, "-P", "-m", "termbank.site", *arguments, "--until-stdin-closes"]
    environment = {**os.environ, "PYTHONPATH": search_path}
    while not stop.is_set():
        process = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, pass_fds=descriptors)
        while process.poll() is None and not stop.wait(0.5):
            pass
        try:
            process.communicate(timeout=STOP_SECONDS)  # closes the pipe
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        stop.wait(1)


def add_child_option(parser: ArgumentParser) -> None:
    parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)


def stop_signal(until_stdin_closes: bool) -> threading.Event:
    """Set by Ctrl+C or SIGTERM, and in a supervised child when the parent's end of the pipe closes, as on a kill."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())

    def watch(pipe: int) -> None:
        os.read(pipe, 1)
        stop.set()

    if until_stdin_closes:
        threading.Thread(target=watch, args=(_take_stdin(),), daemon=True).start()
    return stop


def _take_stdin() -> int:
    """Move standard input to a descriptor that nothing else knows of.

    On Windows, whatever asks about a pipe waits for the read that is under way, and libraries such as numpy's ask
    about standard input as they load.
    """
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe
