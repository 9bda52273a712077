import random

import pytest

from mcgnn.core.metrics import Counts, calibration_error, paired_bootstrap, score, score_by_category, score_pair


def test_counts_add_and_give_the_ratios_of_equations_26_to_28():
    counts = Counts(hits=1, predicted=3, reference=2) + Counts(hits=2, predicted=1, reference=4)
    assert (counts.precision, counts.recall, counts.f1) == (3 / 4, 3 / 6, pytest.approx(0.6))


def test_nothing_to_score_is_none_and_all_wrong_is_zero():
    assert (Counts().precision, Counts().recall, Counts().f1) == (None, None, None)
    assert Counts(0, 0, 3).f1 == 0


def test_a_span_needs_its_category_and_a_link_only_its_offsets(marked):
    reference = marked("[主语|Syn|1]和[宾语|Syn|2]", "[subject|Syn|1] and [object|Syn|2]")
    predicted = marked("[主语|Sem|7]和[宾|Syn|3]语", "[subject|Sem|7] and [object|Syn|3]")
    scores = score_pair(reference, predicted)
    assert (scores.zh, scores.en, scores.link) == (Counts(0, 2, 2), Counts(1, 2, 2), Counts(1, 2, 2))
    assert scores.overall == Counts(2, 6, 6)


def test_crossed_links_are_wrong_though_every_span_is_right(marked):
    reference = marked("[动词||1]和[动词||2]", "[verb||1] and [verb||2]")
    scores = score([reference], [marked("[动词||2]和[动词||1]", "[verb||1] and [verb||2]")])
    assert scores.f1() == {"zh": 1, "en": 1, "link": 0}


def test_a_link_of_three_spans_counts_twice(marked):
    pair = marked("[动词||1]和[动词||1]", "[verbs||1]")
    assert score_pair(pair, pair).link == Counts(2, 2, 2)


def test_a_wrong_category_counts_against_both_categories(marked):
    scores = score_by_category([marked("[格|Mor]和[格|Mor]")], [marked("[格|Syn]和[格|Mor]")])
    assert {name: own.zh for name, own in scores.items()} == {"Mor": Counts(1, 1, 2), "Syn": Counts(0, 1, 0)}


def test_the_bootstrap_finds_a_real_difference():
    found = paired_bootstrap([Counts(1, 2, 2)] * 100, [Counts(2, 2, 2)] * 50 + [Counts(1, 2, 2)] * 50, resamples=2000)
    assert (found.first, found.second, found.difference) == (0.5, 0.75, 0.25)
    assert (found.low, found.high) == pytest.approx((0.20, 0.30), abs=0.01)  # 0.25 ± 1.96 · 0.025
    assert found.p_value < 0.002


def test_the_bootstrap_finds_none_between_equal_systems_and_repeats():
    first = [Counts(at % 3, 2, 2) for at in range(90)]
    second = random.Random(1).sample(first, len(first))
    found = paired_bootstrap(first, second, resamples=500)
    assert found.low < 0 < found.high
    assert found.p_value > 0.5
    assert found == paired_bootstrap(first, second, resamples=500)
    assert paired_bootstrap(first, first, resamples=50).p_value == 1


def test_the_bootstrap_of_nothing_is_none():
    assert paired_bootstrap([], []) is None
    assert paired_bootstrap([Counts()], [Counts()]) is None


def test_calibration_error_weighs_each_bin_by_its_size():
    sure_and_half_right = [(1.0, True), (1.0, False)]
    honest = [(0.5, True), (0.5, False)] * 3
    assert calibration_error(sure_and_half_right + honest) == pytest.approx(0.5 * 2 / 8)
    assert calibration_error([]) is None
