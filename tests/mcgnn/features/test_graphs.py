from math import hypot, log

import pytest

from mcgnn.features.graphs import Cooccurrences, Vocabulary, edges_within

UNITS = Vocabulary.of(["abc"])


def weights(edges):
    return {
        (int(source), int(target)): float(weight)
        for source, target, weight in zip(*edges.ends, edges.values, strict=True)
    }


def graph(threshold):
    return Cooccurrences.of([UNITS.ids("abc"), UNITS.ids("ab")], window=1, threshold=threshold)


def test_cooccurrences_follow_equations_18_to_20():
    # C is [[0 2 0] [2 0 1] [0 1 0]]. Rows a and c have one entry each, which is 1 once normalised,
    # and an edge takes the greater of its two directions.
    assert weights(graph(0.3).edges(UNITS.ids("abc"), 1)) == {(0, 1): 1, (1, 0): 1, (1, 2): 1, (2, 1): 1}

    # In "abc" with a window of 2 and "ab", C is [[0 2 1] [2 0 1] [1 1 0]] and every column has the same idf.
    wide = Cooccurrences.of([UNITS.ids("abc"), UNITS.ids("ab")], window=2, threshold=0.3)
    found = weights(wide.edges(UNITS.ids("abc"), 2))
    assert (found[0, 1], found[0, 2]) == pytest.approx((2 / hypot(2, 1), 1 / hypot(1, 1)))


def test_a_unit_with_many_partners_weighs_less_and_falls_under_the_threshold():
    units = Vocabulary.of(["abcd"])
    sentences = [units.ids(text) for text in ("ab", "ac", "ad", "bc")]
    three, two, one = (log(5 / (1 + rows)) + 1 for rows in (3, 2, 1))
    a_in_row_b = three / hypot(three, two)
    assert a_in_row_b > two / hypot(two, two, one)
    kept = Cooccurrences.of(sentences, 1, threshold=a_in_row_b - 0.01).edges(units.ids("ab"), 1)
    assert weights(kept)[0, 1] == pytest.approx(a_in_row_b)
    assert weights(Cooccurrences.of(sentences, 1, threshold=a_in_row_b + 0.01).edges(units.ids("ab"), 1)) == {}


def test_what_training_never_saw_together_has_no_edge():
    assert weights(graph(0.3).edges(UNITS.ids("acxb"), 1)) == {}


def test_the_inductive_graph_counts_within_the_sentence():
    assert weights(edges_within("xyxz", 1)) == {(0, 1): 2, (1, 0): 2, (1, 2): 2, (2, 1): 2, (2, 3): 1, (3, 2): 1}


def test_empty_sentences_and_an_empty_graph_have_no_edges():
    assert weights(edges_within([], 5)) == weights(graph(0.3).edges(UNITS.ids(""), 5)) == {}
    assert weights(Cooccurrences.of([], 5, 0.3).edges(UNITS.ids("ab"), 5)) == {}
