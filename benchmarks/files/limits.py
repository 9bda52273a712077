"""Imports at two sizes, a very large file, and files that must be refused: CPU time and peak memory of each.

python -m benchmarks.files.limits LABELLED.jsonl
"""

import argparse
import os
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path

from django.conf import settings

settings.configure(USE_I18N=False)

from mcgnn.core import jsonl  # noqa: E402
from mcgnn.core.pairs import Pair, State  # noqa: E402
from termbank.formats.notes import Notes  # noqa: E402
from termbank.formats.pairs import registry  # noqa: E402
from termbank.formats.pairs.base import Input  # noqa: E402
from tests.support.processes import Installation  # noqa: E402

UNIT = '<tu><prop type="note">{}</prop><tuv lang="zh"><seg>第{}句</seg></tuv><tuv lang="en"><seg>One</seg></tuv></tu>\n'


def write(path: Path, format_name: str, pairs: list[Pair], count: int) -> Path:
    many = (
        replace(p, id=str(n), en=f"{p.en} {n}", state=State.REVIEWED) for n, p in enumerate(islice(cycle(pairs), count))
    )
    with path.open("wb") as out:
        registry.WRITERS[format_name].write(many, out, Notes())
    return path


def reading(path: Path) -> float:
    """The best of three."""
    seconds = []
    for _attempt in range(3):
        began = time.process_time()
        with path.open("rb") as file:
            for _pair in registry.FORMATS[registry.detect(path.name, file)].read(Input(file)):
                pass
        seconds.append(time.process_time() - began)
    return min(seconds)


def importing(home: Installation, path: Path) -> tuple[float, str]:
    """The CPU seconds of the whole command, and a line about it."""
    command = [*home.command, "import_corpus", str(path), "--corpus", path.name, "--reviewed"]
    with subprocess.Popen(command, env=home.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        message = process.stdout.read().decode().splitlines()[0]
        usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    return (
        seconds,
        f"{path.stat().st_size / 1e6:7.1f} MB {seconds:5.1f} s {usage.ru_maxrss >> 10:4} MiB  {message[:110]}",
    )


def repeated(path: Path, head: str, blocks: Iterator[str], tail: str = "") -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.write(head)
        out.writelines(blocks)
        out.write(tail)
    return path


def refusals(folder: Path) -> Iterator[Path]:
    with (path := folder / "huge.tsv").open("wb") as out:
        out.truncate(1_100_000_000)
    yield path
    path = folder / "bomb.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/workbook.xml", "w") as member:
        member.writelines(b" " * 1_000_000 for _ in range(300))
    yield path
    laughs = (f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    yield repeated(folder / "entities.tmx", '<!DOCTYPE tmx [<!ENTITY e0 "ha">', laughs, "]><tmx>&e12;</tmx>")
    for name, head, block in [
        ("deep.tmx", "<tmx>", "<a>"),
        ("deep.jsonl", '{"zh": ', "["),
        ("line.tsv", "天\tsky\n地\t", "a "),
        ("line.jsonl", '{"zh": "', "a "),
        ("unit.tmx", "<tmx><body><tu>", "<a/>"),
        ("cells.csv", "zh,en\n天,sky", ","),
    ]:
        yield repeated(folder / name, head, (block * (1_000_000 // len(block)) for _ in range(100)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--count", type=int, default=500)
    arguments = parser.parse_args()
    pairs, counts = list(jsonl.read(arguments.pairs.read_bytes().splitlines())), (arguments.count, arguments.count * 10)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        home = Installation(folder / "home")
        home.run("migrate")
        for name, writer in registry.WRITERS.items():
            small, large = (write(folder / f"{name}-{n}.{writer.extension}", name, pairs, n) for n in counts)
            print(
                f"{name:14} ten times the pairs: {reading(large) / reading(small):4.1f} times the reading", flush=True
            )
        small, large = (importing(home, write(folder / f"{n}.jsonl", "jsonl", pairs, n * 2)) for n in counts)
        print(small[1], large[1], f"the whole command: {large[0] / small[0]:.1f} times", sep="\n", flush=True)
        units = (UNIT.format("A long note. " * 4000, number) for number in range(10_000))
        for path in chain([repeated(folder / "large.tmx", "<tmx><body>", units, "</body></tmx>")], refusals(folder)):
            print(importing(home, path)[1], flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
