from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from django.core.files.storage import default_storage
from django.core.management.base import BaseCommand

from annotation.suggesters import model_files, preannotation
from mcgnn.core.errors import UserError
from mcgnn.downloads import needs
from termbank.operations import health
from termbank.operations.health import GIB, Finding, Level
from termbank.site.schema import prepare_database


def database() -> Finding:
    prepare_database()
    return health.database()


def downloads() -> Finding:
    if wanted := [need for need in needs() if not need.is_here]:
        names = ", ".join(f"{need.name} ({need.megabytes:,} MB)" if need.megabytes else need.name for need in wanted)
        return Finding(Level.WARNING, f"{names} will be fetched on first need, or by `mcgnn download`")
    return Finding(Level.OK, "the encoder and both parsers are on this machine")


def model() -> Finding:
    live = preannotation.live_model()
    if live is None:
        return Finding(Level.WARNING, "none is trained, so only the glossary suggests; run `termbank retrain`")
    for name, size in live.files.items():
        stored = model_files.stored_name(live.folder, name)
        if not default_storage.exists(stored) or default_storage.size(stored) != size:
            return Finding(Level.FAILED, f"{stored} is missing or damaged; check TERMBANK_FILES, or roll back")
    return Finding(Level.OK, f"{live} is live, and its {live.size / 1e6:.0f} MB are in place")


def device() -> Finding:
    torch = import_module("torch")  # seconds, which the other checks need not wait for
    devices = import_module("mcgnn.devices")
    if problem := devices.gpu_problem():
        return Finding(Level.WARNING, problem)
    if devices.best_device().type == "cuda":
        card = torch.cuda.get_device_properties(0)
        return Finding(Level.OK, f"cuda: {card.name}, {card.total_memory / GIB:.0f} GiB")
    return Finding(Level.OK, f"cpu, {torch.get_num_threads()} threads (torch {torch.__version__} finds no CUDA device)")


_IN_ORDER = (database, health.storage, health.broker, health.workers, health.scheduler, downloads, model, device)
CHECKS = {check.__name__: check for check in (*_IN_ORDER, health.disk)}


class Command(BaseCommand):
    help = "Check the parts of this installation, and say what to do about those that are not well."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
        parser.add_argument("--strict", action="store_true", help="fail on warnings too")

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for name in options["only"]:
            if "database" in failed and name in ("workers", "scheduler", "model"):
                continue
            finding = health.examine(CHECKS[name])
            self.stdout.write(f"{finding.level:8} {name:10} {finding.text}")
            if finding.level is Level.FAILED or (options["strict"] and finding.level is Level.WARNING):
                failed.append(name)
        if failed:
            raise UserError(f"needs attention: {', '.join(failed)}")
