"""What a job is declared as, and what its handler returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

DEFAULT_QUEUE = "default"
GPU_QUEUE = "gpu"  # all model work, on whatever device there is; a lane of its own, so imports never wait for training
QUEUES = (DEFAULT_QUEUE, GPU_QUEUE)


@dataclass(frozen=True)
class Kind:
    """Declared beside the service that enqueues it. Mark `title` with `gettext_noop`.

    `handler` is the dotted path of `function(run: Run, **arguments) -> Outcome`, named and not imported so that the
    web process stays free of torch. After a crash it is called again, so it must be safe to repeat.
    """

    title: str
    handler: str
    queue: str = DEFAULT_QUEUE


@dataclass(frozen=True)
class Outcome:
    message: str
    result: Mapping[str, Any] = field(default_factory=dict)
