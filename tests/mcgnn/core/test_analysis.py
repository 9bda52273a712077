import pytest

from mcgnn.core.analysis import aligned_categories, aligned_terms, mistakes, score_alignment
from mcgnn.core.metrics import Counts


def test_the_category_level_compares_only_sets_of_categories(marked):
    references = [
        marked("[主语|Syn|1][宾语|Syn|2][音位|Pho|3]", "[subject|Syn|1] [object|Syn|2] [phoneme|Pho|3]"),
        marked("[格|Mor|1]", "[case|Mor|1]"),
        marked("[格|Mor]", "case"),  # nothing aligned, so it is not counted
    ]
    predictions = [
        marked("[主|Syn|1]语宾语[音位|Pho|2]", "subject [object|Syn|1] [phoneme|Pho|2]"),
        marked("[格|Syn|1]", "[case|Syn|1]"),
        marked("[格|Mor|1]", "[case|Mor|1]"),
    ]
    categories = score_alignment(references, predictions, aligned_categories)
    assert (categories.counts, categories.accuracy) == (Counts(2, 3, 3), 0.5)
    terms = score_alignment(references, predictions, aligned_terms)
    assert (terms.counts, terms.accuracy) == (Counts(2, 3, 4), 0)


@pytest.mark.parametrize(
    ("zh", "kinds"),
    [
        ("[主语||1]和[宾语||2]", []),
        ("[主||1]语和[宾语||2]", ["boundary"]),
        ("[主语|Sem|1]和[宾语||2]", ["type"]),
        ("主语和[宾语||2]", ["omission"]),
        ("[主语||2]和[宾语||1]", ["misalignment", "misalignment"]),
        ("[主语]和[宾语||2]", ["misalignment"]),
        ("[主语||1][和][宾语||2]", ["spurious"]),
    ],
)
def test_each_error_has_one_type(marked, zh, kinds):
    english = "[subject||1] and [object||2]"
    found = mistakes(marked("[主语||1]和[宾语||2]", english), marked(zh, english))
    assert [mistake.kind for mistake in found] == kinds
