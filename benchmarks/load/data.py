"""Large corpora made from a small one."""

import json
import sqlite3
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

SIZE = 22_828
WAITING = 3_000  # pairs added with suggestions, for the reviewers to work on
QUERIES = ("主语", "声母", "句法", "语义", "元音", "词汇", "隐喻", "方言", "语用", "结构")


def repeated(source: Path, target: Path, count: int, prefix: str = "p") -> Path:
    """The source's labelled pairs over and over, each made unique by a number at the end of both sides."""
    if not target.exists():
        records = [json.loads(line) for line in source.read_text(encoding="utf-8").splitlines()]
        with target.with_suffix(".partial").open("w", encoding="utf-8") as out:
            for number, record in enumerate(islice(cycle(records), count)):
                name = f"{prefix}{number}"
                texts = {"zh": f"{record['zh']}（{name}）", "en": f"{record['en']} ({name})"}
                pair = {"id": name, "document": f"{prefix}{number // 1000}", **texts, "terms": record["terms"]}
                out.write(json.dumps(pair, ensure_ascii=False) + "\n")
        target.with_suffix(".partial").rename(target)
    return target


def bare_load(file: Path, database: Path) -> float:
    """The seconds that json and sqlite3 alone take to store the pairs and spans, with no check and no index."""
    database.unlink(missing_ok=True)
    began = time.perf_counter()
    with closing(sqlite3.connect(database)) as link, link, file.open(encoding="utf-8") as lines:
        link.execute("CREATE TABLE pair (id INTEGER PRIMARY KEY, key, document, zh, en)")
        link.execute("CREATE TABLE span (pair, side, start, end, text, category, align_id)")
        for number, pair in enumerate(map(json.loads, lines)):
            row = (number, pair["id"], pair["document"], pair["zh"], pair["en"])
            link.execute("INSERT INTO pair VALUES (?, ?, ?, ?, ?)", row)
            spans = [
                (number, t["side"], t["start"], t["end"], t["text"], t["category"], t["align_id"])
                for t in pair["terms"]
            ]
            link.executemany("INSERT INTO span VALUES (?, ?, ?, ?, ?, ?, ?)", spans)
    seconds = time.perf_counter() - began
    database.unlink()
    return seconds
