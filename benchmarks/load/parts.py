"""The parts of a run, in order. Each builds on the installations that the earlier ones left in the work folder."""

import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from benchmarks.load import data, label_studio, workloads
from benchmarks.load.client import Client
from benchmarks.load.data import SIZE, WAITING
from benchmarks.load.ours import CORPUS, Site
from mcgnn.core.pairs import State
from tests.support.models import tiny_environment
from tests.support.processes import ROOT
from tests.support.servers import Postgres, free_port, until

CROWD_SECONDS = 10
BOOK = 6_000  # pairs


@dataclass(frozen=True)
class Run:
    folder: Path
    source: Path
    program: Path | None

    def pairs(self, count: int, prefix: str = "p") -> Path:
        return data.repeated(self.source, self.folder / f"{prefix}{count}.jsonl", count, prefix)

    @contextmanager
    def site(self, database: str, size: int, *, new: bool = False) -> Iterator[Site]:
        home = self.folder / f"{database}-{size}"
        if new:
            shutil.rmtree(home, ignore_errors=True)
        if database == "sqlite":
            yield Site(home)
        else:
            with Postgres(durable=True, folder=home / "server") as server:
                yield Site(home, DATABASE_URL=server.url())


def prepare(run: Run) -> dict:
    """Nothing here is timed."""
    run.pairs(10 * SIZE)
    label_studio.tasks_of(run.pairs(SIZE), State.REVIEWED)
    label_studio.tasks_of(run.pairs(WAITING, "w"), State.UNREVIEWED)
    if run.program:
        shutil.rmtree(run.folder / "label-studio", ignore_errors=True)
        with label_studio.serving(run.program, run.folder / "label-studio") as reviewers:
            reviewers[0].create_project()
    with run.pairs(SIZE).open(encoding="utf-8") as lines:
        return {"spans": sum(line.count('"side"') for line in lines)}


def peer_transfer(run: Run) -> dict:
    with label_studio.serving(run.program, run.folder / "label-studio") as (reviewer, *_):
        return {"import": reviewer.load(run.pairs(SIZE).with_suffix(".json"), SIZE), "export": reviewer.export(SIZE)}


def peer_review(run: Run) -> dict:
    with label_studio.serving(run.program, run.folder / "label-studio") as reviewers:
        reviewers[0].load(run.pairs(WAITING, "w").with_suffix(".json"), WAITING)
        alone = workloads.alone(reviewers[0], 40)
        return {**alone, "crowd": workloads.together(reviewers, workloads.for_seconds(CROWD_SECONDS))}


def transfer(database: str, size: int, run: Run) -> dict:
    file, out = run.pairs(size), run.folder / "export.jsonl"
    with run.site(database, size, new=True) as site:
        site.run("doctor", "--only", "database")
        result = {
            "bare": statistics.median(
                data.bare_load(file, run.folder / "bare") for _ in range(3 if size == SIZE else 1)
            ),
            "import": site.measured("import_corpus", file, "--corpus", CORPUS, "--reviewed"),
            "export": site.measured("export_corpus", CORPUS, "--format", "jsonl", "--out", out),
        }
    with out.open("rb") as lines:
        assert sum(1 for _ in lines) == size
    return result


def review(database: str, size: int, run: Run) -> dict:
    with run.site(database, size) as site:
        site.run("import_corpus", run.pairs(WAITING, "w"), "--corpus", CORPUS)
        with site.reviewing() as reviewers:
            alone = workloads.alone(reviewers[0], 100)
            return {**alone, "crowd": workloads.together(reviewers, workloads.for_seconds(CROWD_SECONDS))}


def busy(database: str, run: Run) -> dict:
    """Two reviewers save for as long as an import lasts, while the default model trains on the starter pairs."""
    with run.site(database, WAITING, new=True) as site, ExitStack() as stack:
        site.run("import_corpus", run.pairs(WAITING, "w"), "--corpus", CORPUS)
        reviewers = stack.enter_context(site.reviewing())
        training = site.evaluate("from annotation.training import retraining; result = retraining.request(None).pk")
        job = f"from termbank.jobs import queue; from termbank.models import Job; job = Job.objects.get(pk={training})"
        trains = f"{job}; result = job.status == 'running' and job.stage == 'Training'"
        try:
            until(lambda: site.evaluate(trains), seconds=600, pause=3)
            with site.running("import_corpus", run.pairs(SIZE), "--corpus", "large", "--reviewed") as command:
                result = workloads.together(reviewers[:2], lambda: command.poll() is None, pause=0.2)
            assert command.returncode == 0
            assert site.evaluate(trains)
        finally:
            site.evaluate(f"{job}; result = queue.cancel(job)")
        return result


def jobs(database: str, run: Run) -> dict:
    """One reviewer saves while each kind of job runs. The model is tiny, so that its jobs write as fast as they can."""
    with run.site(database, 0, new=True) as site, ThreadPoolExecutor(1) as pool:
        site.environment |= {**tiny_environment(tempfile.mkdtemp(dir=run.folder)), "PYTHONPATH": str(ROOT)}
        site.run("import_corpus", run.pairs(WAITING, "w"), "--corpus", CORPUS)
        with site.reviewing() as (reviewer, *_):
            code = f"from benchmarks.load import chores; result = chores.run({str(run.pairs(BOOK))!r})"
            chores = pool.submit(site.evaluate, code, seconds=3600)
            saves = workloads.steadily(reviewer, lambda: not chores.done())
    during: dict[str, list[float]] = {kind: [] for kind in chores.result()["kinds"]}
    for kind, began, ended in chores.result()["runs"]:
        during[kind] += [seconds for at, seconds in saves if began <= at + seconds and at <= ended]
    return {kind: workloads.percentiles(times) if len(times) > 1 else None for kind, times in during.items()}


def start(run: Run) -> dict:
    """From the command to the first page: in a new home, and then in one that holds the corpus."""
    result = {}
    with tempfile.TemporaryDirectory() as new, run.site("sqlite", SIZE) as used:
        for name, site in {"new": Site(new), "used": used}.items():
            port, began = free_port(), time.perf_counter()
            with site.running("serve", "--port", port) as process:
                until(partial(Client(port).answers, "/login/"), pause=0.02)
                result[name] = {"seconds": time.perf_counter() - began}
                if name == "used":
                    workloads.alone(site.reviewers(port)[0], 5)
                time.sleep(1)
                result[name]["MiB"] = psutil.Process(process.pid).memory_info().rss / 2**20
    return result


PARTS: dict[str, Callable[[Run], dict]] = {
    "prepare": prepare,
    "peer-transfer": peer_transfer,
    "peer-review": peer_review,
}
for _size, _name in ((SIZE, ""), (10 * SIZE, "-10x")):
    for _database in ("sqlite", "postgresql"):
        PARTS[f"{_database}{_name}-transfer"] = partial(transfer, _database, _size)
        PARTS[f"{_database}{_name}-review"] = partial(review, _database, _size)
PARTS |= {f"{_database}-jobs": partial(jobs, _database) for _database in ("sqlite", "postgresql")}
PARTS |= {"start": start, "sqlite-busy": partial(busy, "sqlite"), "postgresql-busy": partial(busy, "postgresql")}
