"""How good the suggestions are as a user's reviewed data grows, measured through the real commands.

    python -m benchmarks.terms.curve TRAIN.jsonl DEV.jsonl --homes DIR [--point NAME ...] [--rescore]

Each point has a home of its own under DIR, with its result.json and predicted.jsonl. A run that was cut off goes on
after the last command that finished. --rescore suggests and scores again without training.

At the point "decisions" nobody reviews a sentence. It begins with a copy of the starter point's home and imports the
training text without its labels, and `benchmarks.terms.editor` decides the best rows of the Terms page. The dev text is
scored before and after the retraining, and is deleted in between so that it cannot train. To count the gestures of
reviewing 200 pairs with the same first model's help:

    python -m benchmarks.review.gestures TRAIN.jsonl --limit 200 --suggestions DIR/decisions/offered.jsonl
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from mcgnn.core import jsonl, metrics
from mcgnn.core.pairs import Pair

MANAGE = Path(__file__).parents[2] / "manage.py"

# Name: (whether a model is trained, how many reviewed pairs the user has; None is all of them).
POINTS: dict[str, tuple[bool, int | None]] = {
    "glossary": (False, 0),
    "starter": (True, 0),
    "decisions": (True, 0),
    "200": (True, 200),
    "all": (True, None),
}
ROWS = 300  # of the Terms page

_DECIDE = """
import dataclasses, json
from pathlib import Path
from benchmarks.terms import curve, editor
from termbank.models import Corpus, User
user, _ = User.objects.get_or_create(username="editor", is_superuser=True)
effort = editor.Editor(curve.read(Path({labels!r})), Corpus.objects.get(name="book"), user).decide({rows})
print(json.dumps(dataclasses.asdict(effort)))
"""


def read(path: Path) -> list[Pair]:
    with path.open("rb") as lines:
        return list(jsonl.read(lines))


def write(path: Path, records: list[dict[str, Any]]) -> Path:
    path.write_text("".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records), encoding="utf-8")
    return path


def unlabelled(pairs: list[Pair]) -> list[dict[str, Any]]:
    return [{"id": pair.id, "document": pair.document, "zh": pair.zh, "en": pair.en} for pair in pairs]


def scores_of(dev: list[Pair], predicted: Path) -> dict[str, dict[str, float]]:
    scores = metrics.score(dev, read(predicted))
    return {
        view: {part: round(100 * (getattr(scores[view], part) or 0), 1) for part in ("precision", "recall", "f1")}
        for view in metrics.MEASURES
    }


def measure(name: str, train: list[Pair], dev: list[Pair], folder: Path, *, rescore: bool) -> dict[str, Any]:
    folder.mkdir(parents=True, exist_ok=True)
    kept, predicted = folder / "result.json", folder / "predicted.jsonl"
    trains, count = POINTS[name]
    result = json.loads(kept.read_text(encoding="utf-8")) if kept.exists() else {"commands": {}}
    result.update(point=name, reviewed_pairs=len(train[:count]), scored_pairs=len(dev))

    def keep() -> None:
        kept.write_text(json.dumps(result, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")

    def run(step: str, *arguments: object, again: bool = False) -> None:
        if step in result["commands"] and not again:
            return
        print(f"{name}: {step}", file=sys.stderr, flush=True)
        environment = {**os.environ, "TERMBANK_HOME": str(folder / "home"), "DATABASE_URL": "", "REDIS_URL": ""}
        began = time.monotonic()
        command = [sys.executable, str(MANAGE), *map(str, arguments)]
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"{name}: {step} failed")
        # The first time is kept, since a repeat finds most of its work done.
        result["commands"].setdefault(
            step, {"seconds": round(time.monotonic() - began, 1), "said": done.stdout.strip()}
        )
        keep()

    def decide() -> None:
        if "import book" not in result["commands"]:
            measure("starter", train, dev, folder.with_name("starter"), rescore=False)
            shutil.rmtree(folder / "home", ignore_errors=True)
            shutil.copytree(folder.with_name("starter") / "home", folder / "home")
        run("import book", "import_corpus", write(folder / "book.jsonl", unlabelled(train)), "--corpus", "book")
        run("preannotate book", "preannotate", "book")
        run("export book", "export_corpus", "book", "--format", "jsonl", "--out", folder / "offered.jsonl")
        run("list", "export_candidates", "book", "--out", folder / "list.csv")  # it waits for the list
        labels = write(folder / "labels.jsonl", list(map(jsonl.record_of, train)))
        run("decide", "shell", "--no-imports", "-c", _DECIDE.format(labels=str(labels), rows=ROWS))
        run("preannotate before", "preannotate", "text")
        run("export before", "export_corpus", "text", "--format", "jsonl", "--out", folder / "before.jsonl")
        run("delete text", "delete_corpus", "text", "--yes")
        result["effort"] = json.loads(result["commands"]["decide"]["said"])
        result["before"] = scores_of(dev, folder / "before.jsonl")

    if name == "decisions":
        decide()
    if reviewed := [jsonl.record_of(pair) for pair in train[:count]]:
        run(
            "import reviewed",
            "import_corpus",
            write(folder / "train.jsonl", reviewed),
            "--corpus",
            "train",
            "--reviewed",
        )
    if trains:
        run("retrain", "retrain")
    texts = [{"id": pair.id, "zh": pair.zh, "en": pair.en} for pair in dev]
    run("import text", "import_corpus", write(folder / "text.jsonl", texts), "--corpus", "text")
    run("preannotate", "preannotate", "text", again=rescore)
    run("export", "export_corpus", "text", "--format", "jsonl", "--out", predicted, again=rescore)

    result["scores"] = scores_of(dev, predicted)
    keep()
    return dict(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--homes", type=Path, required=True)
    parser.add_argument("--point", action="append", choices=list(POINTS), help="default: all")
    parser.add_argument("--rescore", action="store_true")
    arguments = parser.parse_args()
    train, dev = read(arguments.train), read(arguments.dev)
    results = [
        measure(name, train, dev, arguments.homes.resolve() / name, rescore=arguments.rescore)
        for name in arguments.point or POINTS
    ]
    print("| Point | Reviewed pairs | Chinese F1 | English F1 | Link F1 | Seconds |\n|---|---|---|---|---|---|")
    for result in results:
        scores = " | ".join(str(result["scores"][view]["f1"]) for view in ("zh", "en", "link"))
        seconds = ", ".join(f"{step} {command['seconds']}" for step, command in result["commands"].items())
        print(f"| {result['point']} | {result['reviewed_pairs']} | {scores} | {seconds} |")
    for result in results:
        if effort := result.get("effort"):
            before = ", ".join(f"{view} {scores['f1']}" for view, scores in result["before"].items())
            print("\n{accepted} rows accepted and {rejected} rejected, in {gestures} gestures.".format(**effort))
            print(f"F1 before retraining: {before}. {result['commands']['retrain']['said']}")


if __name__ == "__main__":
    main()
