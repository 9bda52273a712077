"""The `mcgnn` command. Torch is imported only by the commands that need it, and after their input has been checked."""

import argparse
import atexit
import gc
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcgnn import display, downloads, evaluation, files
from mcgnn.config import PRESETS, preset
from mcgnn.core import starter
from mcgnn.core.errors import UserError
from mcgnn.core.metrics import MEASURES, score_pair
from mcgnn.core.pairs import Pair, State
from mcgnn.core.streams import write_utf8
from mcgnn.downloads import packs, sources

_RESAMPLES = 10_000
_DROPPED_SHOWN = 10


def main(arguments: Sequence[str] | None = None) -> int:
    write_utf8()
    gc.set_threshold(100_000)  # importing torch and spaCy makes a million objects, which all stay
    atexit.register(gc.freeze)  # or leaving would search them all once more
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except UserError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("Out of memory. Close other programs, or train with a smaller --set batch_size=N.")
    except KeyboardInterrupt:
        return _fail("Stopped." + (" The same command resumes the training." if options.run is _train else ""), 130)
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(f"mcgnn: {message}", file=sys.stderr)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mcgnn", description="Finds terms in Chinese and English, and links them.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Any, summary: str, *paths: str) -> argparse.ArgumentParser:
        own = commands.add_parser(run.__name__.lstrip("_"), help=summary, description=summary)
        own.set_defaults(run=run)
        for path in paths:
            own.add_argument(path.lower(), metavar=path, type=Path)
        return own

    download = command(_download, "fetch the encoder and the parsers that the defaults need")
    download.add_argument(
        "--mirror",
        choices=sources.NAMED,
        help=f"download from here, from now on; {' and '.join(sources.VARIABLES.values())} name any other",
    )
    way = download.add_mutually_exclusive_group()
    way.add_argument("--pack", type=Path, metavar="FILE", help="also put them into one file, for another computer")
    way.add_argument("--from", type=Path, metavar="FILE", dest="packed", help="take them from such a file")
    way.add_argument("--parsers-only", action="store_true", help="enough to predict with a trained model")

    train = command(_train, "train a model on jsonl, BIO or BMES; the same command resumes after a stop", "TRAIN")
    train.add_argument("--dev", type=Path, help="labelled pairs that stop the training and calibrate the confidences")
    train.add_argument("--out", type=Path, required=True, metavar="DIR")
    train.add_argument("--preset", metavar="NAME", help=f"{', '.join(PRESETS)} (default: cpu or gpu)")
    train.add_argument("--seed", type=int, metavar="N")
    train.add_argument("--no-starter", action="store_true", help="leave out the starter glossary of linguistics")
    train.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="a setting, such as epochs=3"
    )

    predict = command(_predict, "write a model's spans and links for some pairs, as jsonl", "DIR", "INPUT")
    predict.add_argument("--out", type=Path, required=True, metavar="FILE")
    for own in (train, predict):
        own.add_argument("--glossary", type=Path, metavar="FILE", help="tab-separated: zh, en, category, everyday")

    evaluate = command(_evaluate, "score predictions and sort their errors", "REFERENCE", "PREDICTED")
    evaluate.add_argument("--train", type=Path, help="the training file, to score seen and unseen terms apart")
    compare = command(_compare, "test whether two systems really differ", "REFERENCE", "PREDICTED_A", "PREDICTED_B")
    for own in (evaluate, compare):
        own.add_argument("--json", action="store_true", help="print JSON instead of tables")
    return parser


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name.strip(), json.loads(value.lower())
    except ValueError:
        return name.strip(), value


def _download(options: argparse.Namespace) -> None:
    if options.mirror:
        sources.choose(sources.NAMED[options.mirror])
        for variable in sources.overriding():
            print(f"{variable} is set, and comes before --mirror.", file=sys.stderr)
    if options.packed:
        with display.progress_bars() as progress, options.packed.open("rb") as pack:
            packs.install(pack, progress)
    for need in downloads.needs():
        if not need.is_here and not (options.parsers_only and need.purpose == "encoder"):
            known = f": {need.megabytes:,} MB, licence {need.licence}" if need.megabytes else ""
            print(f"To be downloaded: {need.name}{known}", flush=True)
    with display.progress_bars() as progress:
        paths = (downloads.download_parsers if options.parsers_only else downloads.download_all)(progress)
        if options.pack:
            packs.save(options.pack, progress)
    heading = "The parsers are here:" if options.parsers_only else "Everything that the defaults need is here:"
    print(heading, *paths, sep="\n  ")
    if options.pack:
        print(f"Copy {options.pack} to the other computer, and there run: mcgnn download --from FILE")


def _train(options: argparse.Namespace) -> None:
    pairs = _reviewed(options.train)
    dev = _reviewed(options.dev) if options.dev else []
    glossary = files.read_glossary(options.glossary) if options.glossary else []
    config = preset(options.preset, **dict(options.set) | ({} if options.seed is None else {"seed": options.seed}))
    if config.glossary_features and not options.no_starter and (added := starter.additions(glossary, pairs)):
        print(f"Using {len(added)} model-written entries of the starter glossary; --no-starter leaves them out.")
        glossary += added
    from mcgnn.training import train

    with display.progress_bars() as progress:
        report = train(pairs, dev, options.out, config=config, glossary=glossary, progress=progress)
    rows = [[one.number, one.loss, one.seconds, *_percents(one.dev)] for one in report.curve]
    display.table(
        f"Trained on {report.train_pairs} pairs ({report.device}); F1 on {report.dev_pairs} dev pairs",
        ["Epoch", "Loss", "Seconds", *MEASURES],
        [*rows, [f"{report.best_epoch}, as saved" if rows else "as saved", None, None, *_percents(report.dev)]],
    )
    if report.dropped:
        display.table(
            f"Spans that could not be learnt: {len(report.dropped)} (manifest.json lists them all)",
            ["Pair", "Span", "Why"],
            ([one.pair, one.text, one.reason] for one in report.dropped[:_DROPPED_SHOWN]),
        )
    print(f"The model is in {options.out}.")


def _percents(scores: dict[str, float | None]) -> list[float | None]:
    return [None if f1 is None else 100 * f1 for f1 in scores.values()]


def _reviewed(path: Path) -> list[Pair]:
    """Unlabelled pairs and unchecked suggestions would teach the model that their mistakes are right."""
    pairs = list(files.read_pairs(path))
    kept = [pair for pair in pairs if pair.labelled and pair.state in (None, State.REVIEWED)]
    if len(kept) < len(pairs):
        print(f"{path}: left out {len(pairs) - len(kept)} pairs that are unlabelled or not reviewed.", file=sys.stderr)
    return kept


def _predict(options: argparse.Namespace) -> None:
    if options.out.is_file() and options.out.samefile(options.input):
        raise UserError("--out names the input file, whose labels would be lost. Choose another.")
    # Reading a file twice finds a bad line before any work is done, and tells the progress bar where the end is.
    total = 0 if options.input.is_fifo() else sum(1 for _ in files.read_pairs(options.input))
    glossary = files.read_glossary(options.glossary) if options.glossary else []
    from mcgnn.inference import Predictor

    with display.progress_bars() as progress:
        predictor = Predictor.load(options.dir, glossary=glossary, progress=progress)

        def predicted() -> Iterator[Pair]:
            progress("Predicting", 0, total)
            for done, prediction in enumerate(predictor.predict(files.read_pairs(options.input)), 1):
                yield replace(prediction.pair, state=prediction.pair.state and State.UNREVIEWED)
                progress("Predicting", done, total)

        files.write_pairs(predicted(), options.out)


def _evaluate(options: argparse.Namespace) -> None:
    references, predictions = _scored(options.reference, options.predicted)
    train = list(files.read_pairs(options.train)) if options.train else []
    result = evaluation.evaluate(references, predictions, train)
    if options.json:
        print(json.dumps(result, indent=1))  # in ASCII, since PowerShell recodes what it redirects
    else:
        display.evaluation(result)


def _compare(options: argparse.Namespace) -> None:
    first, second = (
        list(map(score_pair, *_scored(options.reference, path))) for path in (options.predicted_a, options.predicted_b)
    )
    result = evaluation.compare(first, second, _RESAMPLES)
    if options.json:
        print(json.dumps(result, indent=1))
    else:
        display.comparison(result, _RESAMPLES)


def _scored(reference: Path, predicted: Path) -> tuple[list[Pair], list[Pair]]:
    """The labelled pairs of the reference, and the prediction for each."""
    references = list(files.read_pairs(reference))
    predictions = evaluation.matched(references, list(files.read_pairs(predicted)))
    labelled = [at for at, pair in enumerate(references) if pair.labelled]
    return [references[at] for at in labelled], [predictions[at] for at in labelled]
