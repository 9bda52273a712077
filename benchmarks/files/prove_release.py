"""Load a dataset release with Hugging Face `datasets`, in any environment that has it.

termbank export_corpus NAME --format release --out release.zip
python benchmarks/files/prove_release.py release.zip
"""

import hashlib
import json
import os
import sys
import tempfile
import zipfile
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

from datasets import load_dataset

with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(sys.argv[1]) as archive:
    folder = Path(scratch) / "release"
    archive.extractall(folder)
    for line in (folder / "SHA256SUMS").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest, name
    dataset = load_dataset(str(folder), cache_dir=f"{scratch}/cache")
    assert len(dataset) == len(list(folder.glob("*.jsonl")))
    for split, rows in dataset.items():
        lines = (folder / f"{split.replace('validation', 'dev')}.jsonl").read_bytes().splitlines()
        assert rows.to_list() == [json.loads(line) for line in lines], split
        print(f"{split}: {len(rows)} pairs, equal to the file")
