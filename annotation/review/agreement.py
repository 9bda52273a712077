"""How far people who labelled the same pairs independently agree."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations, groupby

from annotation.models import Opinion
from mcgnn.core import metrics
from mcgnn.core import pairs as core
from termbank import taxonomy
from termbank.annotations import stored_spans

UNMARKED = ""  # in the confusion matrix: the other person did not mark this span


@dataclass
class Agreement:
    """F1 is the same whichever of two people is the reference."""

    pairs: int = 0
    overall: metrics.Scores = field(default_factory=metrics.Scores)
    by_reviewer: dict[str, metrics.Scores] = field(default_factory=lambda: defaultdict(metrics.Scores))
    pairs_by_reviewer: Counter[str] = field(default_factory=Counter)
    by_category: dict[str, metrics.Scores] = field(default_factory=lambda: defaultdict(metrics.Scores))
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # symmetric; counts spans


def measure(corpus_id: int) -> Agreement:
    """Over every two blind opinions of one pair, settled or not."""
    categories = taxonomy.load()
    opinions = Opinion.objects.filter(pair__corpus=corpus_id, complete=True, revision__blind=True).order_by("pair_id")
    rows = opinions.values_list("pair_id", "author__username", "revision__terms").iterator()
    found = Agreement()
    for _pair_id, given in groupby(rows, key=lambda row: row[0]):
        labelled = {name: core.Pair("", "", stored_spans(terms, categories)) for _pk, name, terms in given}
        if len(labelled) > 1:
            found.pairs += 1
            found.pairs_by_reviewer.update(labelled.keys())
        for one, other in combinations(labelled, 2):
            _add(found, labelled[one], labelled[other], (one, other))
    return found


def _add(found: Agreement, first: core.Pair, second: core.Pair, names: tuple[str, str]) -> None:
    scores = metrics.score_pair(first, second)
    found.overall += scores
    for name in names:
        found.by_reviewer[name] += scores
    for code, of_category in metrics.score_by_category([first], [second]).items():
        found.by_category[code] += of_category
    codes, others = ({span.place: span.category for span in pair.spans} for pair in (first, second))
    for place in codes.keys() | others.keys():
        one, other = codes.get(place, UNMARKED), others.get(place, UNMARKED)
        found.confusion.update({(one, other), (other, one)})
