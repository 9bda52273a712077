"""Where written bytes go: to a file that a command names, or to a download."""

import io
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole, or whatever was there stays. A pipe or device is written directly."""
    if path.exists() and not path.is_file():
        with path.open("wb") as out:
            yield out
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as out:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield out
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Pipe(io.RawIOBase):
    """Collects what a writer such as `zipfile` writes, until it is taken and sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        taken, self._parts = b"".join(self._parts), []
        return taken
