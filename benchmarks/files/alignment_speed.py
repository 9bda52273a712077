"""How long sentence alignment takes, from loading the encoder to the pairs, beside an earlier checkout's code.

python -m benchmarks.files.alignment_speed textbook-unlabelled.jsonl --earlier FOLDER
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.files.alignment_texts import one_sentence_pairs

BOOK = 6000  # pairs

# Run in the folder whose code is to be timed.
PROGRAM = """
import json, sys, time
pairs, began = json.load(sys.stdin), time.perf_counter()
from mcgnn.alignment import texts
from mcgnn.core.paragraphs import Paragraph
encoder = texts.Encoder()
loaded = time.perf_counter()
texts.align(*([Paragraph(text) for text in side] for side in zip(*pairs)), encoder)
print(loaded - began, time.perf_counter() - loaded)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--count", type=int, default=500, help="how many pairs, taken evenly from the file")
    parser.add_argument("--earlier", type=Path, help="a checkout of the code to compare with")
    arguments = parser.parse_args()
    pairs = one_sentence_pairs(arguments.pairs)
    pairs = pairs[:: max(len(pairs) // arguments.count, 1)][: arguments.count]
    for name, folder in (("earlier", arguments.earlier), ("now", Path(__file__).parents[2])):
        if folder:
            output = subprocess.check_output(
                [sys.executable, "-c", PROGRAM], cwd=folder, input=json.dumps(pairs).encode()
            )
            loading, aligning = map(float, output.split())
            book = loading + aligning * BOOK / len(pairs)
            print(f"{name:8}load {loading:.1f} s, {len(pairs)} pairs {aligning:.1f} s; so {BOOK} in {book:.0f} s")


if __name__ == "__main__":
    main()
