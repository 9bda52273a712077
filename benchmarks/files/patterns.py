"""Looks for text on which one of the source's regular expressions backtracks without end.

    python -m benchmarks.files.patterns

Each pattern's own matches are cut short, and their last characters repeated. The time may grow with the square of the
length, which the limits on a line allow for. A pattern whose time grows faster is named. Needs Linux or macOS.
"""

import ast
import gc
import importlib
import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import django
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

ROOT = Path(__file__).parents[2]
PACKAGES = ("annotation", "mcgnn", "termbank")
ALPHABET = sorted({*map(chr, range(32, 127)), *"\t\n音位第章，。、（）“”’–"})
LENGTH, PATIENCE = 400, 2  # characters; seconds
MOST_GROWTH = 36  # for four times the length, which gives 16 by the square and 64 by the cube


def patterns() -> dict[re.Pattern[str], str]:
    """Those that modules keep, alone or in collections, and those that stand in calls. With their files."""
    found = {}
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        name = path.relative_to(ROOT).with_suffix("")
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        if not (calls := [call for call in calls if ast.unparse(call.func).startswith("re.") and call.args]):
            continue
        kept = list(vars(importlib.import_module(".".join(name.parts))).values())
        for _depth in range(2):
            kept += gc.get_referents(*(each for each in kept if isinstance(each, list | tuple | dict)))
        kept += [re.compile(call.args[0].value) for call in calls if isinstance(call.args[0], ast.Constant)]
        found |= {each: str(name) for each in kept if isinstance(each, re.Pattern) and isinstance(each.pattern, str)}
    return found


def matches(pattern: re.Pattern[str]) -> list[str]:
    """Hypothesis knows no possessive quantifiers, and need not know what stands round a match."""
    plain = re.sub(r"(?<=[*+?}])(?<!\\.)\+", "", pattern.pattern)
    plain = re.sub(r"\(\?<?[=!](?:\\.|\[(?:\\.|[^]\\])*]|[^()[\\])*\)|\\b", "", plain)
    found = ["A a1", "音位，a.", "(1) -"]

    @settings(max_examples=25, derandomize=True, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.from_regex(re.compile(plain, pattern.flags), fullmatch=True, alphabet=ALPHABET))
    def collect(text: str) -> None:
        found.append(text[:40])

    try:
        collect()
    except Exception:
        print(f"tried only on general text: {pattern.pattern[:70]!r}", file=sys.stderr)
    return found


def pumps(pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """A start, and what is repeated after it."""
    starts = sorted({text[:end] for text in matches(pattern) for end in range(1, len(text) + 1)})
    return ((start, start[-size:]) for start in starts for size in range(1, min(len(start), 3) + 1))


def seconds(pattern: re.Pattern[str], start: str, unit: str, length: int) -> float:
    text = f"{start}{unit * (length // len(unit))}\0"
    began = time.process_time()
    signal.alarm(PATIENCE)
    try:
        pattern.search(text)
    except KeyboardInterrupt:
        return float("inf")
    finally:
        signal.alarm(0)
    return time.process_time() - began


def is_too_slow(pattern: re.Pattern[str], start: str, unit: str) -> bool:
    if (once := seconds(pattern, start, unit, LENGTH)) < 0.005:
        return False
    return once == float("inf") or seconds(pattern, start, unit, 4 * LENGTH) > once * MOST_GROWTH


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    found, slow = patterns(), 0
    for pattern, name in found.items():
        if pump := next((pump for pump in pumps(pattern) if is_too_slow(pattern, *pump)), None):
            slow += 1
            print(f"{name}: {pattern.pattern[:70]!r} on {pump[0]!r}, then {pump[1]!r} repeated", flush=True)
    print(f"{slow} of {len(found)} patterns grow faster than the square")
    sys.exit(slow > 0)


if __name__ == "__main__":
    main()
