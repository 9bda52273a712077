"""The reviewed pairs, and which few of them are held back from training."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from annotation.training import gate
from annotation.training.marking import sentence_of
from mcgnn.core import pairs as core
from termbank import taxonomy
from termbank.annotations import stored_spans
from termbank.corpus import lineage
from termbank.db.bulk import chunks
from termbank.models import Pair, Split

MOST_TEST = 100  # halving the doubt that chance leaves would take four times as many, all lost to training
MOST_DEV = 60
FEW = 600  # with fewer reviewed pairs, a model gains more from learning its dev pairs than from being tuned on them


@dataclass(frozen=True)
class Reviewed:
    pk: int
    pair: core.Pair
    split: str
    blind: bool
    revision: int
    digest: str

    @property
    def sentence(self) -> str:
        return sentence_of(self.pair)


def read(categories: taxonomy.Taxonomy) -> list[Reviewed]:
    """In the order of their corpora."""
    pairs = Pair.objects.filter(state=core.State.REVIEWED).order_by("corpus_id", "position")
    about = ("split", "revision__blind", "revision", "digest")
    return [
        Reviewed(pk, core.Pair(zh, en, current_spans(stored_spans(terms, categories), categories), key, name), *rest)
        for pk, zh, en, terms, key, name, *rest in pairs.values_list(
            "pk", "zh", "en", "revision__terms", "key", "document__name", *about
        ).iterator()
    ]


def for_testing(rows: Sequence[Reviewed], seen: Collection[str]) -> list[Reviewed]:
    """Of the test pairs whose sentences no model has `seen`: blind ones, alone if they are enough, then the newest."""
    free = sorted(_free(rows, Split.TEST, seen), key=lambda row: (not row.blind, -row.revision))
    if len(blind := [row for row in free if row.blind]) >= gate.ENOUGH_PAIRS:
        free = blind
    return sorted(free[:MOST_TEST], key=lambda row: row.pk)


def for_tuning(rows: Sequence[Reviewed], seen: Collection[str]) -> list[Reviewed]:
    return sorted(_free(rows, Split.DEV, seen), key=lambda row: row.digest)[: MOST_DEV if len(rows) >= FEW else 0]


def with_twins(chosen: Iterable[Reviewed], rows: Sequence[Reviewed]) -> set[int]:
    """Their ids, and those of the pairs that repeat their sentences."""
    sentences = {row.sentence for row in chosen}
    return {row.pk for row in rows if row.sentence in sentences}


def with_repairs(sentences: Collection[str]) -> set[str]:
    """These sentences, and what they have since been corrected, split or joined to."""
    superseded = Pair.stored.filter(superseded=True).only("zh", "en")
    repaired = [pair.pk for pair in superseded.iterator() if sentence_of(pair) in sentences]
    heirs = (heir for chunk in chunks(repaired, 500) for each in lineage.living_on(chunk).values() for heir in each)
    return {*sentences, *map(sentence_of, heirs)}


def current_spans(spans: Iterable[core.Span], categories: taxonomy.Taxonomy) -> tuple[core.Span, ...]:
    """In today's categories: merged ones renamed, retired ones left out."""
    codes = {"", *categories.codes}
    groups = core.groups_of(categories.update(spans))
    return core.from_groups([span for span in group if span.category in codes] for group in groups)


def _free(rows: Sequence[Reviewed], split: Split, seen: Collection[str]) -> list[Reviewed]:
    """A sentence that also stands in the training split always trains."""
    training = {row.sentence for row in rows if row.split == Split.TRAIN}
    return [row for row in rows if row.split == split and row.sentence not in seen and row.sentence not in training]
