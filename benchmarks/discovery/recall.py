"""How much of a glossary made by people is near the top of `termbank export_candidates`.

    python -m benchmarks.discovery.recall TEXT GLOSSARY.tsv SCORER.py [--home DIR] [--no-encoder]

SCORER.py takes the glossary and the exported CSV. With --home, a copy of that home is used, such as one in which
`termbank retrain` has trained the first model.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def termbank(home: Path, *arguments: object, **variables: str) -> float:
    """Run a command, and return the seconds that it took."""
    began = time.monotonic()
    command = [sys.executable, "-m", "termbank.site", *map(str, arguments)]
    subprocess.run(command, env=os.environ | variables | {"TERMBANK_HOME": str(home)}, check=True)
    return time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("text", "glossary", "scorer"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--no-encoder", action="store_true", help="as on a machine that has downloaded nothing")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, out = Path(scratch) / "home", Path(scratch) / "terms.csv"
        if args.home:
            shutil.copytree(args.home, home)
        termbank(home, "import_corpus", args.text, "--corpus", "text")
        termbank(home, "preannotate", "text", **({"MCGNN_ENCODER": scratch} if args.no_encoder else {}))
        termbank(home, "export_candidates", "text", "--out", out)
        subprocess.run([sys.executable, args.scorer, args.glossary, out], check=True)


if __name__ == "__main__":
    main()
