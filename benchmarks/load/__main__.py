"""Measure Termbank under load, beside Label Studio. Each part's result is kept, so a run can be resumed."""

import argparse
import json
from pathlib import Path

from benchmarks.load.parts import PARTS, Run
from benchmarks.load.report import tables


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("source", type=Path, help="labelled pairs in jsonl, which are repeated to make the corpora")
    parser.add_argument("folder", type=Path, help="for the data, the installations and the results; about 3 GB")
    parser.add_argument("--label-studio", type=Path, metavar="PROGRAM", help="without it, Termbank is measured alone")
    parser.add_argument("--parts", nargs="*", choices=PARTS, help="run these, even if they have a result")
    options = parser.parse_args()
    run = Run(options.folder.resolve(), options.source, options.label_studio)
    results = run.folder / "results"
    results.mkdir(parents=True, exist_ok=True)
    missing = [name for name in PARTS if not (results / f"{name}.json").exists()]
    for name in missing if options.parts is None else options.parts:
        if run.program or not name.startswith("peer"):
            print(name, flush=True)
            (results / f"{name}.json").write_text(json.dumps(PARTS[name](run), indent=1))
    print(tables({path.stem: json.loads(path.read_text()) for path in results.glob("*.json")}))


main()
