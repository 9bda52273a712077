"""What a model learns from, and what it is judged on."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from annotation.suggesters import termbase
from annotation.training import gate, hiding
from mcgnn.core import jsonl
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from mcgnn.core.glossary import Entry
from termbank import starter, taxonomy
from termbank.corpus import records
from termbank.db.transactions import snapshot
from termbank.models import Pair, Revision, Split

SNAPSHOT_FILE = "snapshot.json"


@dataclass(frozen=True)
class Snapshot:
    """The data of one training run. It is kept with the model."""

    train: Sequence[core.Pair]
    dev: Sequence[core.Pair]
    labels: Sequence[str]
    glossary: Sequence[Entry]
    starter_pairs: int
    last_revision: int

    @property
    def counts(self) -> dict[str, int]:
        reviewed = len(self.train) - self.starter_pairs
        return {
            "reviewed": reviewed,
            "starter": self.starter_pairs,
            "dev": len(self.dev),
            "glossary": len(self.glossary),
        }

    def fingerprint(self, config: object) -> str:
        parts = (self.train, self.dev, self.labels, self.glossary, config)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def write(self, folder: Path) -> None:
        content = {
            **vars(self),
            "train": [jsonl.record_of(pair) for pair in self.train],
            "dev": [jsonl.record_of(pair) for pair in self.dev],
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
            train=[jsonl.pair_from(record) for record in content["train"]],
            dev=[jsonl.pair_from(record) for record in content["dev"]],
            labels=content["labels"],
            glossary=[Entry(tuple(e["zh"]), tuple(e["en"]), e["category"], e["everyday"]) for e in content["glossary"]],
            starter_pairs=content["starter_pairs"],
            last_revision=content["last_revision"],
        )


@dataclass(frozen=True)
class Exam:
    """The pairs on which two models are compared, and the glossary that both get."""

    pairs: Sequence[core.Pair]
    glossary: Sequence[Entry]
    scarce: bool
    blind: bool


def reviewed(*splits: Split) -> QuerySet[Pair]:
    return Pair.objects.filter(state=core.State.REVIEWED, split__in=splits or Split.values)


def take_snapshot() -> Snapshot:
    with snapshot():
        categories = taxonomy.load()
        own = _labelled(records.records(reviewed(Split.TRAIN), "reviewed"), categories)
        dev = _labelled(records.records(reviewed(Split.DEV), "reviewed"), categories)
        last_revision = Revision.objects.aggregate(last=Max("pk"))["last"] or 0
        entries = termbase.entries(without=hiding.from_training())
        shipped = _labelled(starter.pairs(), categories) if termbase.starter_enabled() else []
    corrected = {_sentence(pair) for pair in own}
    shipped = [pair for pair in shipped if _sentence(pair) not in corrected]
    train = [*shipped, *own]
    if not any(pair.spans for pair in train):
        raise UserError(_("There is nothing to learn from yet. Review some pairs that have terms, then train."))
    return Snapshot(
        train, _unseen(dev, set(map(_sentence, train))), categories.codes, entries, len(shipped), last_revision
    )


def take_exam(trained_on: Iterable[Snapshot | None]) -> Exam:
    """Blind test pairs if there are enough, else all test pairs; none that trained or calibrated one of the models."""
    seen = {_sentence(pair) for data in trained_on if data for pair in (*data.train, *data.dev)}
    test = reviewed(Split.TEST)
    with snapshot():
        categories = taxonomy.load()
        glossary = termbase.entries(without=hiding.from_exam())

        def usable(rows: QuerySet[Pair]) -> list[core.Pair]:
            return _unseen(_labelled(records.records(rows, "reviewed"), categories), seen)

        if len(pairs := usable(test.filter(revision__blind=True))) >= gate.ENOUGH_PAIRS:
            return Exam(pairs, glossary, scarce=False, blind=True)
        pairs = usable(test)
        return Exam(pairs, glossary, scarce=len(pairs) < gate.ENOUGH_PAIRS, blind=False)


def current_spans(spans: Iterable[core.Span], categories: taxonomy.Taxonomy) -> tuple[core.Span, ...]:
    """In today's categories: merged ones renamed, retired ones left out."""
    codes = categories.codes
    groups = core.groups_of(categories.update(spans))
    return core.from_groups([span for span in group if span.category in codes] for group in groups)


def _labelled(pairs: Iterable[core.Pair], categories: taxonomy.Taxonomy) -> list[core.Pair]:
    return [
        core.Pair(pair.zh, pair.en, current_spans((replace(s, source="") for s in pair.spans), categories), pair.id)
        for pair in pairs
    ]


def _sentence(pair: core.Pair) -> str:
    return pair.zh.strip() or pair.en.strip()


def _unseen(pairs: Iterable[core.Pair], seen: Collection[str]) -> list[core.Pair]:
    return [pair for pair in pairs if _sentence(pair) not in seen]
