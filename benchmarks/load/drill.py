"""The fault drill: kill Termbank at random while it saves, imports and trains, and check that nothing is lost.

It signals only processes that it started, and a limit on the size of their files stands in for a full disk (Linux).
"""

import argparse
import json
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from contextlib import ExitStack, suppress
from http.client import HTTPException
from importlib import import_module
from pathlib import Path

import django
import psutil

from benchmarks.load import data
from benchmarks.load.client import Refused
from benchmarks.load.ours import CORPUS, Reviewer, Site
from tests.support.models import STARTER, tiny_environment
from tests.support.servers import Postgres, Redis, free_port, until

LANES = {"import worker": "default", "model worker": "gpu"}
VICTIMS = ["web"] * 5 + ["import worker"] * 4 + ["model worker"]
ROOM = 100_000  # bytes that a file may hold while the disk is "full"
PATIENCE = 900


class Drill:
    def __init__(self, site: Site, folder: Path, servers: list, seed: int) -> None:
        self.site, self.folder, self.servers, self.random = site, folder, servers, random.Random(seed)
        self.port = free_port()
        self.commands = {
            "web": ["serve", "--no-worker", "--port", str(self.port)],
            **{name: ["worker", "--queues", lane] for name, lane in LANES.items()},
            **({"beat": ["beat"]} if servers else {}),
        }
        self.processes: dict[str, subprocess.Popen] = {}
        self.done = threading.Event()
        self.acknowledged: dict[str, dict] = {}
        self.refusals: list[str] = []
        self.faults: Counter[str] = Counter()
        site.run("import_corpus", self._pairs(60, "t"), "--corpus", "training", "--reviewed")
        site.run("import_corpus", self._pairs(3000, "w"), "--corpus", CORPUS)
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="termbank.site.settings")
        django.setup()
        self.witness = import_module("benchmarks.load.witness").Witness(self._pairs(1000, "i"))

    def run(self, kills: int, minutes: float) -> dict:
        end = time.monotonic() + 60 * minutes
        plan = [VICTIMS[number % len(VICTIMS)] for number in range(kills)]
        plan += ["full disk", *self.servers] * max(1, kills // 25)
        self.random.shuffle(plan)
        reviewer = threading.Thread(target=self._review, args=(self.site.reviewers(self.port)[0],), daemon=True)
        try:
            self._start_missing()
            reviewer.start()
            for number, fault in enumerate(plan, 1):
                self.faults[what := self._inflict(fault)] += 1
                print(f"{number}/{len(plan)} {what}", flush=True)
                self._start_missing()
                self.witness.inspect()
                if time.monotonic() > end:
                    break
            self.done.set()
            reviewer.join()
            until(lambda: not self.witness.stages(), PATIENCE, pause=1)
        finally:
            for process in self.processes.values():
                process.terminate()
                process.wait()
        verdict = self.witness.verdict(self.acknowledged)
        for folder in self.witness.model_folders():
            try:
                import_module("mcgnn.inference").Predictor.load(folder)
            except Exception as error:
                verdict["problems"].append(f"a model that went live does not load: {error}")
        verdict["problems"] += self.refusals
        return {"faults": dict(sorted(self.faults.items())), **verdict}

    def _inflict(self, fault: str | Postgres | Redis) -> str:
        if fault not in VICTIMS:
            self.witness.stages(*LANES.values())
        stage = self._wait_for_work(LANES.get(fault))
        if fault == "full disk":
            self._limit_files(ROOM)
            time.sleep(self.random.uniform(3, 6))
            self._limit_files(resource.RLIM_INFINITY)
            return fault
        if fault in self.servers:
            fault.stop(signal.SIGQUIT if isinstance(fault, Postgres) else signal.SIGKILL)  # as in a crash
            time.sleep(self.random.uniform(0, 2))
            fault.start()
            return f"{type(fault).__name__} restarted"
        self.processes[fault].kill()
        self.processes[fault].wait()
        if fault in LANES:
            self.witness.end_lease(LANES[fault])
        return f"{fault} killed: {stage}"

    def _wait_for_work(self, lane: str | None) -> str:
        """Until the victim is at work, and then a random while. Returns what it was last known to be doing."""
        if lane is None:
            saved = len(self.acknowledged)
            until(lambda: self._start_missing() or len(self.acknowledged) > saved, PATIENCE)
            time.sleep(self.random.uniform(0, 0.5))
            return "saving"
        # A short training spends most of its time loading libraries, so a later stage is waited for.
        stages = self.random.choice([("Training", "Compar"), ("Compar", "Saving")]) if lane == "gpu" else ("",)

        def at_work() -> bool:
            self._start_missing()
            stage = self.witness.stages(lane).get(lane)
            return bool(stage) and stage.startswith(stages)

        until(at_work, PATIENCE, pause=0.3)
        time.sleep(self.random.expovariate(1 / (2 if lane == "gpu" else 0.5)))
        return self.witness.stages().get(lane) or "between jobs"

    def _limit_files(self, size: int) -> None:
        for process in self.processes.values():
            with suppress(psutil.NoSuchProcess, ProcessLookupError):
                for member in [process, *psutil.Process(process.pid).children(recursive=True)]:
                    resource.prlimit(member.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def _start_missing(self) -> None:
        """Also one that gave up with a message because it started while the disk was full or the database away."""
        for name, arguments in self.commands.items():
            if name not in self.processes or self.processes[name].poll() is not None:
                command, silent = [*self.site.command, *arguments], subprocess.DEVNULL
                self.processes[name] = subprocess.Popen(
                    command, env=self.site.environment, stdout=silent, stderr=silent
                )

    def _review(self, reviewer: Reviewer) -> None:
        """A save that gets no answer is sent again under its id, as the editor does."""
        item, last = None, None
        while not self.done.wait(0.5):
            try:
                if item is None:
                    item, save_id = reviewer.next(after=last), str(uuid.uuid4())
                # Few are finished, so that each training has new data and stays short.
                state = "partly_reviewed" if len(self.acknowledged) % 20 else "reviewed"
                self.acknowledged[save_id] = reviewer.save(item, id=save_id, state=state)
                item, last = None, item["id"]
            except Refused as refusal:
                if refusal.status < 500:
                    self.refusals.append(f"a request was refused with {refusal}")
                    item = None
            except (OSError, HTTPException):
                pass

    def _pairs(self, count: int, prefix: str) -> Path:
        return data.repeated(STARTER / "pairs.jsonl", self.folder / f"{prefix}.jsonl", count, prefix)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load.drill", description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="inflict no more faults after this")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--services", action="store_true", help="on PostgreSQL and Celery, which are restarted too")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="termbank-drill-")))
        servers = [stack.enter_context(each) for each in (Postgres(durable=True), Redis())] if options.services else []
        database, broker = [server.url() for server in servers] or ["", ""]
        site = Site(folder / "home", DATABASE_URL=database, REDIS_URL=broker, **tiny_environment(folder))
        result = Drill(site, folder, servers, options.seed).run(options.kills, options.minutes)
    print(json.dumps(result, indent=1, ensure_ascii=False))
    return bool(result["problems"])


if __name__ == "__main__":
    sys.exit(main())
