"""What reviewers do, the same for both products."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from benchmarks.load.client import Refused
from benchmarks.load.data import QUERIES

WARM_UP = 3


def percentiles(seconds: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=20, method="inclusive")
    return {"p50": 1000 * cuts[9], "p95": 1000 * cuts[18], "max": 1000 * max(seconds), "count": len(seconds)}


def alone(reviewer, rounds: int) -> dict[str, dict[str, float]]:
    """Milliseconds for each of the four requests, one at a time."""
    times = defaultdict(list)

    def timed(name: str, request: Callable, *arguments: object):
        began = time.perf_counter()
        answer = request(*arguments)
        times[name].append(time.perf_counter() - began)
        assert answer, f"{name} gave nothing"
        return answer

    for number in range(WARM_UP + rounds):
        timed("save", reviewer.save, timed("next", reviewer.next))
        timed("list", reviewer.page, 1 + number % 20)
        timed("search", reviewer.search, QUERIES[number % len(QUERIES)])
    return {name: percentiles(seconds[WARM_UP:]) for name, seconds in times.items()}


def together(reviewers: list, goes_on: Callable[[], bool], pause: float = 0) -> dict[str, object]:
    """Each takes a pair and saves it, again and again."""
    handed, saves, errors = [], [], []

    def work(reviewer) -> None:
        while goes_on():
            try:
                item = reviewer.next()
                handed.append(item["id"])
                began = time.perf_counter()
                reviewer.save(item)
                saves.append(time.perf_counter() - began)
            except (Refused, OSError) as error:
                errors.append(str(error))
            time.sleep(pause)

    began = time.perf_counter()
    with ThreadPoolExecutor(len(reviewers)) as pool:
        list(pool.map(work, reviewers))
    return {
        "items_a_second": len(saves) / (time.perf_counter() - began),
        "save": percentiles(saves),
        "errors": len(errors),
        "first_error": errors[:1],
        "handed_out_twice": len(handed) - len(set(handed)),
    }


def steadily(reviewer, goes_on: Callable[[], bool]) -> list[tuple[float, float]]:
    """The moment and the seconds of each save, about five a second. Pairs are left open, so the queue never ends."""
    saves, after = [], None
    while goes_on():
        item = reviewer.next(after=after if len(saves) % 1000 else None)
        at, began = time.time(), time.perf_counter()
        reviewer.save(item, state="partly_reviewed")
        saves.append((at, time.perf_counter() - began))
        after = item["id"]
        time.sleep(0.15)
    return saves


def for_seconds(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end
