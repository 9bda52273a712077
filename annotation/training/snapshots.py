"""The data of one training run, as it is kept with the model."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from mcgnn.core import jsonl
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair

SNAPSHOT_FILE = "snapshot.json"


@dataclass(frozen=True)
class Snapshot:
    """`train` begins with the starter's pairs. The fields with defaults are missing from older models' files."""

    train: Sequence[Pair]
    dev: Sequence[Pair]
    labels: Sequence[str]
    glossary: Sequence[Entry]
    starter_pairs: int
    last_revision: int
    last_decision: int = 0
    decided: str = ""  # a digest of the glossary and the decisions, before any were sampled or held back

    @property
    def starter(self) -> Sequence[Pair]:
        return self.train[: self.starter_pairs]

    @property
    def own(self) -> Sequence[Pair]:
        return self.train[self.starter_pairs :]

    @property
    def counts(self) -> dict[str, int]:
        partial = sum(pair.is_partial for pair in self.own)
        return {
            "reviewed": len(self.own) - partial,
            "partial": partial,
            "starter": self.starter_pairs,
            "dev": len(self.dev),
            "glossary": len(self.glossary),
        }

    def fingerprint(self, config: object) -> str:
        """The sample of partial pairs depends on the live model's suggestions, so what it was drawn from counts."""
        whole = [pair for pair in self.train if not pair.is_partial]
        return digest_of(whole, self.dev, self.labels, self.decided or self.glossary, config)

    def write(self, folder: Path) -> None:
        content = {
            **vars(self),
            "train": list(map(_record_of, self.train)),
            "dev": list(map(_record_of, self.dev)),
            "glossary": [asdict(entry) for entry in self.glossary],
        }
        partial = folder / f"{SNAPSHOT_FILE}.partial"
        partial.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
        partial.replace(folder / SNAPSHOT_FILE)

    @staticmethod
    def read(folder: Path) -> "Snapshot | None":
        """None for a model made by `mcgnn train`, which has no snapshot."""
        if not (folder / SNAPSHOT_FILE).exists():
            return None
        content = json.loads((folder / SNAPSHOT_FILE).read_text(encoding="utf-8"))
        return Snapshot(
            train=list(map(_pair_from, content["train"])),
            dev=list(map(_pair_from, content["dev"])),
            labels=content["labels"],
            glossary=[Entry(tuple(e["zh"]), tuple(e["en"]), e["category"], e["everyday"]) for e in content["glossary"]],
            starter_pairs=content["starter_pairs"],
            last_revision=content["last_revision"],
            last_decision=content.get("last_decision", 0),
            decided=content.get("decided", ""),
        )


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _record_of(pair: Pair) -> dict[str, Any]:
    return jsonl.record_of(pair) | ({"rejected": pair.rejected} if pair.rejected else {})


def _pair_from(record: dict[str, Any]) -> Pair:
    rejected = tuple((side, start, end) for side, start, end in record.pop("rejected", ()))
    return replace(jsonl.pair_from(record), rejected=rejected)
