"""Fetching files so that no byte comes twice, whether the connection drops or the program is stopped.

The hub's own client starts afresh in each process, and its Xet transport goes round a mirror.
"""

import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import huggingface_hub as hub
from filelock import FileLock, Timeout
from huggingface_hub import constants
from huggingface_hub.errors import OfflineModeIsEnabled

from mcgnn.core.errors import UserError
from mcgnn.core.progress import Progress
from mcgnn.downloads.pins import File

MEGABYTE = 1_000_000
PAUSES = (0, 1, 2, 4, 8, 15, 30)  # seconds, after each attempt in a row that brought nothing
PAUSES_AT_FIRST = PAUSES[:2]  # a server that has never answered is more likely blocked than busy

_ADVICE = "Try again, which goes on from where it stopped; choose a mirror; or bring the models from another computer"
_BUSY = (408, 429, 500, 502, 503, 504)


def failure(name: str, address: str, cause: object) -> UserError:
    return UserError(
        f"{name} is not on this machine and could not be downloaded from {urlsplit(address).hostname}"
        f" ({str(cause).partition(chr(10))[0][:200] or 'no answer'}). {_ADVICE}: see `mcgnn download --help`."
    )


def is_failure(message: str) -> bool:
    """For a message that has crossed a process or been stored."""
    return _ADVICE in message


def megabytes(size: int) -> int:
    return -(-size // MEGABYTE)


def is_intact(path: Path, file: File) -> bool:
    if file.size is not None and path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return file.sha256 is None or hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


@contextmanager
def alone(folder: Path, stage: str, progress: Progress) -> Iterator[None]:
    """Keep other downloads out of `folder`. The wait can be cancelled."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".download.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress(stage, 0, 0)
    try:
        yield
    finally:
        lock.release()


def fetch(
    name: str,
    address: str,
    files: Sequence[File],
    folder: Path,
    stage: str,
    progress: Progress,
    headers: Mapping[str, str] | None = None,
) -> None:
    """Bring `files` from under `address` into `folder`, in order. Each gets its name once it is whole and checked."""
    folder.mkdir(parents=True, exist_ok=True)
    total = megabytes(sum(file.size or 0 for file in files)) if all(file.size for file in files) else 0
    wanted = [file for file in files if not (folder / Path(file.name).name).exists()]
    before = sum(file.size or 0 for file in files if file not in wanted)

    def report(size: int) -> None:
        progress(stage, megabytes(before + size), total)

    for file in wanted:
        target = folder / Path(file.name).name
        partial = target.with_name(f".{target.name}.partial")
        partial.touch()
        try:
            _complete(f"{address}/{file.name}", headers or {}, partial, file.size, report)
        except httpx2.HTTPStatusError as error:
            raise failure(name, address, f"the server answered {error.response.status_code}") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OfflineModeIsEnabled) as error:
            raise failure(name, address, error) from None
        if not is_intact(partial, file):
            partial.unlink()
            raise failure(name, address, f"what came is not the true {target.name}")
        before += partial.stat().st_size
        partial.replace(target)


def _complete(
    url: str, headers: Mapping[str, str], partial: Path, size: int | None, report: Callable[[int], None]
) -> None:
    pauses = iter(PAUSES_AT_FIRST)
    while True:
        report(had := partial.stat().st_size)
        if size is not None and had >= size:
            return
        try:
            _append(url, headers, partial, size, report)
            return
        except (httpx2.TransportError, httpx2.HTTPStatusError) as error:
            if isinstance(error, httpx2.HTTPStatusError) and error.response.status_code not in _BUSY:
                raise
            if partial.stat().st_size > had:
                pauses = iter(PAUSES)
            if (pause := next(pauses, None)) is None:
                raise
        for _second in range(pause):
            time.sleep(1)
            report(partial.stat().st_size)


def _append(
    url: str, headers: Mapping[str, str], partial: Path, size: int | None, report: Callable[[int], None]
) -> None:
    had = partial.stat().st_size
    headers = {**headers, "Accept-Encoding": "identity", **({"Range": f"bytes={had}-"} if had else {})}
    timeout = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 20)
    # The hub's session knows the system's proxies and certificates, and HF_HUB_OFFLINE.
    request = hub.get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True)
    with request as response, partial.open("ab") as file:
        if response.status_code == httpx2.codes.RANGE_NOT_SATISFIABLE:
            return  # there is no more
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):  # must not spoil what has come so far
            raise httpx2.DecodingError("a web page came in place of the file; the network may want a login")
        at = had if response.status_code == httpx2.codes.PARTIAL_CONTENT else 0  # some servers always begin again
        for chunk in response.iter_bytes():
            had += file.write(chunk[had - at :])
            at += len(chunk)
            if size is not None and had > size:
                return
            report(had)
        if size is not None and had < size:
            raise httpx2.ReadError("the connection ended early")
