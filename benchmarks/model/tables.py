"""Draws the tables and the chart of docs/model-results.md from the results."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

from benchmarks.model import runs
from benchmarks.model.runs import ALL_OFF, BASELINES, DEFAULT, ONE_OFF, PAPER, RESUME, RUNS, XSID, Run
from mcgnn.config import preset
from mcgnn.core.metrics import MEASURES, Counts, Scores
from mcgnn.evaluation import compare

RESULTS = Path(__file__).parent / "results"
PAGE = Path(__file__).parents[2] / "docs" / "model-results.md"
CHART = PAGE.parent / "images" / "model-results.svg"
START, END = "<!-- drawn by benchmarks/model/experiments.py -->", "<!-- end of what is drawn -->"

Result = dict[str, Any]

_COLOURS = {"zh": "#0072b2", "en": "#e69f00", "link": "#009e73"}
_NOT_RUN = "not run"
_EXTRA_COLUMNS = {DEFAULT: ["ECE, spans", "ECE, links"], PAPER: ["AliF1, categories", "AliF1, terms"]}
_NOISE = (
    "In brackets is the 95% bootstrap interval.\n"
    "A change is within noise if that holds 0, or if it is no larger than the spread of the base model's seeds."
)


def result_of(run: Run) -> Result | None:
    path = RESULTS / f"{run.name}.json"
    result = json.loads(path.read_bytes()) if path.exists() else None
    return result if result and result["config"] == asdict(preset(run.preset, **run.settings)) else None


def draw() -> None:
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
    drawn = "\n".join(_sections())
    PAGE.write_text(f"{before}{START}\n\n{drawn}\n{END}{rest.partition(END)[2]}", encoding="utf-8")
    CHART.write_text("\n".join(_chart()) + "\n", encoding="utf-8")


def _rows(table: str) -> list[tuple[Run, Result | None]]:
    return [(run, result_of(run)) for run in RUNS if run.table == table]


def _f1(result: Result, measure: str, part: str = "overall") -> float | None:
    f1: float | None = result[part][measure]["f1"]
    return f1


def _sections() -> Iterator[str]:
    for table in (DEFAULT, ALL_OFF, BASELINES, ONE_OFF, RESUME, XSID, PAPER):
        yield f"## {table}\n"
        if table != ONE_OFF:
            header = ["zh"] if table == RESUME else [*MEASURES, "link, unseen terms"]
            header += _EXTRA_COLUMNS.get(table, [])
            yield from _table(header, ((run.title, result and _cells(result, header)) for run, result in _rows(table)))
        if table == ALL_OFF:
            yield f"The change from the default, over the three seeds of each. {_NOISE}\n"
            changes = (
                (title, _changes(runs.DEFAULT_SEEDS, seeds, _spreads(runs.DEFAULT_SEEDS)))
                for title, seeds in runs.ALL_OFF_SEEDS.items()
            )
            yield from _table(MEASURES, changes)
        if table == ONE_OFF:
            yield "The change from seed 0 with 12 layers, judged in the same way.\n"
            changes = (
                (run.title, _changes(runs.TWELVE_SEEDS[:1], [run], _spreads(runs.TWELVE_SEEDS)))
                for run, _ in _rows(table)
            )
            yield from _table(MEASURES, changes)


def _spreads(seeds: Sequence[Run]) -> dict[str, float]:
    results = list(filter(None, map(result_of, seeds)))
    scores = {measure: [_f1(result, measure) or 0 for result in results] or [0] for measure in MEASURES}
    return {measure: max(own) - min(own) for measure, own in scores.items()}


def _cells(result: Result, header: Sequence[str]) -> list[str]:
    values = {measure: _f1(result, measure) for measure in MEASURES} | {
        "link, unseen terms": _f1(result, "link", "unseen"),
        "AliF1, categories": result["alignment"]["category"]["f1"],
        "AliF1, terms": result["alignment"]["term"]["f1"],
    }
    cells = {name: "–" if value is None else f"{value:.1f}" for name, value in values.items()}
    cells |= {f"ECE, {name}": f"{(error or 0) / 100:.3f}" for name, error in result["calibration_error"].items()}
    return [cells[name] for name in header]


def _counts(seeds: Sequence[Run]) -> list[Scores] | None:
    """For each pair, summed over the seeds, so that the bootstrap draws a pair with all that was said of it."""
    results = [result["counts"] for result in map(result_of, seeds) if result]
    if len(results) < len(seeds):
        return None
    return [Scores(*(Counts(*own) for own in row)) for row in np.sum(results, axis=0).tolist()]


def _changes(before: Sequence[Run], after: Sequence[Run], spreads: dict[str, float]) -> list[str] | None:
    if not ((first := _counts(before)) and (second := _counts(after))):
        return None
    cells = []
    for measure, own in compare(first, second).items():
        is_noise = own["low"] <= 0 <= own["high"] or abs(own["difference"]) <= spreads[measure]
        cells.append(f"{own['difference']:+.1f} ({own['low']:+.1f} to {own['high']:+.1f}){', within noise' * is_noise}")
    return cells


def _table(header: Sequence[str], rows: Iterable[tuple[str, list[str] | None]]) -> Iterator[str]:
    yield f"| | {' | '.join(header)} |"
    yield f"|---|{'--:|' * len(header)}"
    for title, cells in rows:
        yield f"| {title} | {' | '.join(cells or [_NOT_RUN] + [''] * (len(header) - 1))} |"
    yield ""


def _chart() -> Iterator[str]:
    """A row of dots for each finished run on the linguistics data, but for the ablations."""
    rows = [(run, result) for table in (DEFAULT, BASELINES, PAPER) for run, result in _rows(table) if result]
    left, scale, top, step = 210, 4.6, 46, 24
    bottom = top + step * len(rows)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {bottom + 24}" font-family="sans-serif">'
    yield "<style>text { font-size: 13px }</style>"
    yield '<title>F1 on the linguistics dev set</title><rect width="100%" height="100%" fill="#fff"/>'
    for at, (measure, colour) in enumerate(_COLOURS.items()):
        x = left + 90 * at
        yield f'<circle cx="{x}" cy="18" r="5" fill="{colour}"/><text x="{x + 10}" y="22">{measure} F1</text>'
    for tick in range(0, 101, 20):
        x = round(left + tick * scale)
        yield f'<path d="M{x} {top - 10}V{bottom}" stroke="#ddd"/>'
        yield f'<text x="{x}" y="{bottom + 16}" text-anchor="middle" fill="#555">{tick}</text>'
    for at, (run, result) in enumerate(rows):
        y = top + step * at + 4
        title = run.title.replace("`", "")
        yield f'<text x="{left - 12}" y="{y + 4}" text-anchor="end">{escape(title)}</text>'
        for lift, (measure, colour) in zip((-4, 0, 4), _COLOURS.items(), strict=True):
            x = round(left + (_f1(result, measure) or 0) * scale)
            yield f'<circle cx="{x}" cy="{y + lift}" r="4" fill="{colour}"/>'
    yield "</svg>"
