"""What a job is declared as, and what its handler returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from django.utils.translation import gettext_noop

DEFAULT_QUEUE = "default"
GPU_QUEUE = "gpu"  # all model work, on whatever device there is; a lane of its own, so imports never wait for training
QUEUES = (DEFAULT_QUEUE, GPU_QUEUE)

DECLARED_IN = [
    __name__,
    "termbank.taxonomy.kinds",
    "termbank.suggestions.kinds",
    "termbank.concepts.kinds",
    "termbank.corpus.kinds",
    "termbank.deliverables.kinds",
    "annotation.suggesters.kinds",
    "annotation.training.kinds",
    "annotation.terms.kinds",
]


@dataclass(frozen=True)
class Kind:
    """Declared in its subject's `kinds.py`. Rows store `name`, so it never changes. Mark `title` with `gettext_noop`.

    `handler` is the dotted path of `function(run: Run, **arguments) -> Outcome`, named and not imported so that the
    web process stays free of torch. After a crash it is called again, so it must be safe to repeat.
    """

    name: str
    title: str
    handler: str
    queue: str = DEFAULT_QUEUE
    lengthy: bool = False  # a polling worker runs these beside the queue's other jobs, which then need not wait


@dataclass(frozen=True)
class FollowUp:
    """Work that a commit makes necessary; see `follow_ups`. It is declared as a `Kind` is.

    `handler` names `function(progress, **arguments)`. It may run twice, at once too, and after its subject has gone.
    """

    name: str
    handler: str


FINISH = Kind("finish", gettext_noop("Finish interrupted work"), "termbank.jobs.follow_ups.run_finish")


@dataclass(frozen=True)
class Outcome:
    """The result may say where to go next: by `url`, or by `page`, a route's name and arguments.

    The second spares a command the loading of every view, which is a twentieth of a large import.
    """

    message: str
    result: Mapping[str, Any] = field(default_factory=dict)


def declared() -> list[Kind]:
    return [value for value in _declarations() if isinstance(value, Kind)]


def named(name: str) -> Kind:
    return {kind.name: kind for kind in declared()}[name]


def follow_up_named(name: str) -> FollowUp:
    return {value.name: value for value in _declarations() if isinstance(value, FollowUp)}[name]


def _declarations() -> list[object]:
    return [value for module in DECLARED_IN for value in vars(import_module(module)).values()]
