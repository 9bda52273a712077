"""A dataset release: train, dev and test files with checksums and a card, as one zip archive."""

import hashlib
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import IO, Any

from mcgnn.core.pairs import SIDES, Pair, State
from mcgnn.core.tags import tags_of
from mcgnn.text.languages import LANGUAGES
from termbank.formats.notes import Notes
from termbank.formats.pairs.base import REVIEWED, note_other_keys

HUB_SPLITS = {"train": "train", "dev": "validation", "test": "test"}
COLUMNS = ("Number of samples", "Total terms", "B labels", "I labels")

# Declared, since `datasets` would otherwise guess the types from the first rows, which may have no spans or links.
_TERM = {"side": "string", "start": "int64", "end": "int64", "text": "string", "category": "string"}
_TERM |= {"align_id": "int64", "no_equivalent": "bool", "source": "string"}
_FEATURES = [
    *({"name": name, "dtype": "string"} for name in ("id", "document", "zh", "en", "state")),
    {"name": "terms", "list": [{"name": name, "dtype": kind} for name, kind in _TERM.items()]},
]


@dataclass
class _Counts:
    states: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by split
    categories: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    sources: Counter[str] = field(default_factory=Counter)
    links: int = 0

    def add(self, split: str, pair: Pair) -> None:
        self.states[split][pair.state or State.UNREVIEWED] += 1
        self.sources.update(span.source for span in pair.spans)
        self.links += len(pair.links)
        for category in {span.category for span in pair.spans}:
            self.categories[category]["samples"] += 1
        for side in SIDES:
            if spans := pair.spans_on(side):
                for tag in tags_of(LANGUAGES[side].units(pair.text(side), spans), spans):
                    if tag.prefix != "O":
                        self.categories[tag.category][tag.prefix] += 1


def write(name: str, splits: Mapping[str, Iterable[Pair]], out: IO[bytes], notes: Notes, *, is_demo: bool) -> None:
    """`splits` are read one after the other. An empty one gets no file, which `datasets` would refuse."""
    counts, sums = _Counts(), {}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for split, pairs in splits.items():
            rest = iter(pairs)
            if (first := next(rest, None)) is None:
                continue
            digest = hashlib.sha256()
            with archive.open(f"{split}.jsonl", "w", force_zip64=True) as member:
                for pair in chain([first], rest):
                    note_other_keys(pair, notes)
                    counts.add(split, pair)
                    line = json.dumps(_record(pair), ensure_ascii=False).encode() + b"\n"
                    digest.update(line)
                    member.write(line)
            sums[f"{split}.jsonl"] = digest.hexdigest()
        card = _card(name, counts, is_demo).encode()
        archive.writestr("README.md", card)
        sums["README.md"] = hashlib.sha256(card).hexdigest()
        archive.writestr("SHA256SUMS", "".join(f"{digest}  {file}\n" for file, digest in sums.items()))


def _record(pair: Pair) -> dict[str, Any]:
    terms = [{key: getattr(span, key) for key in _TERM} for span in pair.spans]
    return {"id": pair.id, "document": pair.document, "zh": pair.zh, "en": pair.en, "state": pair.state, "terms": terms}


def _card(name: str, counts: _Counts, is_demo: bool) -> str:
    files = [{"split": HUB_SPLITS[split], "path": f"{split}.jsonl"} for split in counts.states]
    metadata = {  # JSON is YAML, and keeps any name a string
        "pretty_name": name,
        "language": ["zh", "en"],
        "task_categories": ["token-classification"],
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": _FEATURES},
    }
    by_state = [[split, states.total(), *(states[state] for state in State)] for split, states in counts.states.items()]
    by_category = [
        [category or "(none yet)", found["samples"], found["B"] + found["I"], found["B"], found["I"]]
        for category, found in sorted(counts.categories.items())
    ]
    pairs = sum(states.total() for states in counts.states.values())
    labels = sum(counts.categories.values(), Counter[str]())
    total = ["Total", pairs, labels["B"] + labels["I"], labels["B"], labels["I"]]
    suggested = ", ".join(f"{source} {count:,}" for source, count in counts.sources.items() if source != REVIEWED)
    paragraphs = [
        "---\n"
        + "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in metadata.items())
        + "---",
        "# " + re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", name),
        f"{pairs:,} Chinese-English sentence pairs with {counts.sources.total():,} spans of terms and {counts.links:,}"
        " links between the sides, exported from Termbank. Offsets count code points, end exclusive; the spans of a"
        " pair that share an `align_id` translate each other. `sha256sum -c SHA256SUMS` checks the files.",
        "## Which labels were reviewed",
        *(["The demo corpus's sentences and first labels were written by a language model."] if is_demo else []),
        f"{counts.sources[REVIEWED]:,} spans, those whose `source` is `reviewed`, were confirmed in Termbank or"
        " imported as reviewed. "
        + (f"The others are suggestions that nobody has checked, by source: {suggested}. " if suggested else "")
        + "Only in a pair whose `state` is `reviewed` are all terms marked.",
        _table(["Split", "Pairs", *(state.value.replace("_", " ").capitalize() for state in State)], by_state),
        "## Terms and labels by category",
        "A sample is a pair with a span of the category, so one pair can count in several rows; the total is all pairs."
        " Each Chinese character and English word of a span has one label: B for the first and I for the others."
        " B labels therefore count spans, and total terms is B plus I.",
        _table(["Category", *COLUMNS], [*by_category, total]),
        "## Rights",
        "Termbank does not know who holds the rights to the texts. State their sources and licence here.",
    ]
    return "\n\n".join(paragraphs) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [
        header,
        ["---"] * len(header),
        *([f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
