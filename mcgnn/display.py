"""Progress bars and tables for the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Table

from mcgnn.core.metrics import MEASURES
from mcgnn.core.progress import Progress

_RATIOS = ("precision", "recall", "f1")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each stage, on stderr. In a log, each tenth of a stage gets a line instead."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    logged: set[tuple[str, int]] = set()
    with progress.Progress(
        *columns, console=console, disable=not console.is_terminal, speed_estimate_period=300
    ) as bars:

        def report(stage: str, done: int, total: int, /) -> None:
            if stage not in tasks:
                for task in bars.tasks:
                    bars.update(task.id, visible=task.total is not None)
                tasks[stage] = bars.add_task(stage, total=None, completed=done)
            bars.update(tasks[stage], completed=done, total=total or None)
            if not console.is_terminal and (tenth := (stage, 10 * done // (total or 10_000))) not in logged:
                logged.add(tenth)
                console.print(f"{stage}: {done} of {total}" if total else stage)

        yield report


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[_cell(value) for value in row] for row in rows]
    drawn = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, min_width=len(title))
    for at, name in enumerate(header):
        is_text = any(not row[at].lstrip("+-–").replace(".", "").isdigit() and row[at] != "–" for row in cells)
        drawn.add_column(name, justify="left" if is_text else "right", overflow="fold")
    for row in cells:
        drawn.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(drawn)


def _cell(value: object) -> str:
    return "–" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def evaluation(result: Mapping[str, Any]) -> None:
    table(
        f"Spans and links in {result['pairs']} pairs, in percent (equations 26-28)",
        ["", "Precision", "Recall", "F1", "In the reference"],
        ([name, *(own[ratio] for ratio in _RATIOS), own["reference"]] for name, own in result["overall"].items()),
    )
    parts = [
        *result["categories"].items(),
        *((f"{name} terms", result[name]) for name in ("seen", "unseen") if name in result),
    ]
    table(
        "F1 by category" + (", and by whether training had the term" if "seen" in result else ""),
        ["", *MEASURES, "Spans in the reference"],
        (
            [name, *(own[measure]["f1"] for measure in MEASURES), own["zh"]["reference"] + own["en"]["reference"]]
            for name, own in parts
        ),
    )
    table(
        "The paper's alignment measures, which ignore offsets (equations 29-32)",
        ["Level", "Accuracy", "Precision", "Recall", "F1"],
        ([level, own["accuracy"], *(own[ratio] for ratio in _RATIOS)] for level, own in result["alignment"].items()),
    )
    table("Expected calibration error, in points", ["", "Error"], result["calibration_error"].items())
    errors = result["errors"].items()
    table("Errors", ["Type", "Count", "Share"], ([kind, own["count"], own["share"]] for kind, own in errors))
    table(
        "Examples",
        ["Type", "Pair", "Expected", "Found"],
        ([kind, *(text or None for text in one.values())] for kind, own in errors for one in own["examples"]),
    )


def comparison(result: Mapping[str, Any], resamples: int) -> None:
    table(
        f"F1 in percent; paired bootstrap with {resamples:,} resamples",
        ["", "A", "B", "B − A", "95% interval", "p"],
        (
            [
                name,
                own["first"],
                own["second"],
                f"{own['difference']:+.1f}",
                f"{own['low']:+.1f} to {own['high']:+.1f}",
                f"{own['p_value']:.4f}",
            ]
            for name, own in result.items()
        ),
    )
