"""Discovery as a child process does it, so there is no Django here. The passages reach it through a file."""

import pickle
from collections.abc import Iterable
from pathlib import Path

from mcgnn.core.progress import Progress
from mcgnn.discovery import listing
from mcgnn.discovery.linking import Passage


def write(passages: Iterable[Passage], path: Path) -> int:
    """Returns how many there are."""
    count = 0
    with path.open("wb") as file:
        for passage in passages:
            pickle.dump(passage, file)
            count += 1
    return count


def discover(path: Path, count: int, stage: str, progress: Progress) -> list[listing.Term]:
    done, total = 0, count * listing.PASSES

    def advance(passages: int) -> None:
        nonlocal done
        progress(stage, done := done + passages, total)

    with path.open("rb") as file:
        return listing.discover((pickle.load(file) for _ in range(count)), advance)
