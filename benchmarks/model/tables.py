"""Draws the tables and the chart of docs/model-results.md from the results."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from benchmarks.model.runs import ABLATIONS, BASELINES, DEFAULT, PAPER, RESUME, RUNS, SEEDS, XSID, Run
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
    seeds = list(filter(None, map(result_of, SEEDS)))
    spreads = {}
    if len(seeds) > 1:
        scores = {measure: [_f1(seed, measure) or 0 for seed in seeds] for measure in MEASURES}
        spreads = {measure: max(own) - min(own) for measure, own in scores.items()}
    for table in (DEFAULT, BASELINES, ABLATIONS, RESUME, XSID, PAPER):
        yield f"## {table}\n"
        if table == ABLATIONS:
            yield "Each change in F1 from seed 0 with 12 layers, with its 95% bootstrap interval."
            yield "A change is within noise if its interval holds 0 or it is no larger than the seeds' spread.\n"
            yield from _table(MEASURES, ((run, _changes(result, spreads)) for run, result in _rows(table)))
            continue
        header = ["zh"] if table == RESUME else [*MEASURES, "link, unseen terms"]
        extra = {DEFAULT: ["ECE, spans", "ECE, links"], PAPER: ["AliF1, categories", "AliF1, terms"]}.get(table, [])
        yield from _table(
            header + extra, ((run, result and _cells(result, header + extra)) for run, result in _rows(table))
        )
        if table == DEFAULT and spreads:
            ranges = ", ".join(f"{spread:.1f} ({measure})" for measure, spread in spreads.items())
            yield f"The spread over {len(seeds)} seeds, from lowest to highest, is {ranges}.\n"


def _cells(result: Result, header: Sequence[str]) -> list[str]:
    values = {measure: _f1(result, measure) for measure in MEASURES} | {
        "link, unseen terms": _f1(result, "link", "unseen"),
        "AliF1, categories": result["alignment"]["category"]["f1"],
        "AliF1, terms": result["alignment"]["term"]["f1"],
    }
    cells = {name: "–" if value is None else f"{value:.1f}" for name, value in values.items()}
    cells |= {f"ECE, {name}": f"{(error or 0) / 100:.3f}" for name, error in result["calibration_error"].items()}
    return [cells[name] for name in header]


def _changes(result: Result | None, spreads: dict[str, float]) -> list[str] | None:
    if not (result and (default := result_of(SEEDS[0]))):
        return None
    first, second = ([Scores(*(Counts(*own) for own in row)) for row in one["counts"]] for one in (default, result))
    cells = []
    for measure, own in compare(first, second).items():
        is_noise = own["low"] <= 0 <= own["high"] or abs(own["difference"]) <= spreads.get(measure, 0)
        cells.append(f"{own['difference']:+.1f} ({own['low']:+.1f} to {own['high']:+.1f}){', within noise' * is_noise}")
    return cells


def _table(header: Sequence[str], rows: Iterable[tuple[Run, list[str] | None]]) -> Iterator[str]:
    yield f"| | {' | '.join(header)} |"
    yield f"|---|{'--:|' * len(header)}"
    for run, cells in rows:
        yield f"| {run.title} | {' | '.join(cells or [_NOT_RUN] + [''] * (len(header) - 1))} |"
    yield ""


def _chart() -> Iterator[str]:
    """A row of dots for each finished run on the linguistics data."""
    rows = [(run, result) for run in RUNS if run.data == "linguistics" and (result := result_of(run))]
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
