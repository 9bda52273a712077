"""Send generated requests to every API operation of a scratch server, and fail on any server error.

python -m benchmarks.api.fuzz PATH_TO_SCHEMATHESIS [--examples N]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.processes import ROOT, Installation

PEOPLE = """
from termbank.people import tokens
administrator = User.objects.create_superuser("administrator")
curator = User.objects.create_user("curator")
Membership.objects.create(user=curator, corpus=Corpus.objects.get(), role=3)
print(tokens.issue(administrator, "fuzz"), tokens.issue(curator, "fuzz"))
"""

# Generated ids rarely name a row that exists, so the second pass supplies them and reaches the code behind the lookup.
KNOWN_IDS = "[parameters]\n" + "".join(f'"path.{name}" = 1\n' for name in ("id", "corpus_id", "pair_id"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemathesis", type=Path)
    parser.add_argument("--examples", default="25")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch, "home"))
        installation.run("import_corpus", ROOT / "tests/inputs/hard-text.jsonl", "--corpus", "hard")
        installation.run("import_terms", ROOT / "tests/inputs/glossary-gb18030.csv")
        administrator, curator = installation.run("shell", "-c", PEOPLE).stdout.split()[-2:]
        failures = 0
        with installation.serving("--no-worker", new=False) as server:
            for token, settings in ((curator, ""), (administrator, KNOWN_IDS)):
                Path(scratch, "schemathesis.toml").write_text(settings)
                command = [options.schemathesis.absolute(), "run", f"{server.url}/api/v1/schema/", "--seed", "1"]
                command += ["--header", f"Authorization: Bearer {token}", "--checks", "not_a_server_error"]
                command += ["--max-examples", options.examples, "--phases", "coverage,fuzzing"]
                failures += subprocess.run(command, cwd=scratch).returncode
        if (log := installation.home / "termbank.log").exists():
            print(log.read_text(encoding="utf-8"), file=sys.stderr)
    return failures


if __name__ == "__main__":
    sys.exit(main())
