from hypothesis import given
from hypothesis import strategies as st

from mcgnn.core.pairs import SIDES, Pair, Span
from mcgnn.core.units import units_of
from mcgnn.features.windows import joined, windows_of


def one_each(text, units):
    return [1] * len(units)


def test_a_pair_that_fits_is_one_window():
    pair = Pair("主语" * 10, "subject " * 20)
    assert [window.pair for window in windows_of(pair, 64, one_each)] == [pair]


@given(st.integers(0, 400), st.integers(0, 400), st.integers(32, 100))
def test_windows_keep_to_the_limit_and_each_unit_has_one_owner(characters, words, limit):
    pair = Pair("语" * characters, " word" * words)
    windows = windows_of(pair, limit, one_each)
    assert all(sum(len(units_of(one.pair.text(side), side)) for side in SIDES) + 3 <= limit for one in windows)
    for side in SIDES:
        owned = [
            unit.start + window.offsets[side]
            for window in windows
            for unit in units_of(window.pair.text(side), side)
            if window.owns(side, unit.start)
        ]
        assert owned == [unit.start for unit in units_of(pair.text(side), side)]


def test_every_window_has_its_share_of_both_sides_and_its_spans(marked):
    pair = marked("说到[主语]，" * 50, "on the [subject], " * 50)
    windows = windows_of(pair, 64, one_each)
    assert all(window.pair.zh and window.pair.en for window in windows)
    assert all(
        one.pair.text(span.side)[span.start : span.end] == span.text for one in windows for span in one.pair.spans
    )
    assert {window.in_whole(span) for window in windows for span in window.pair.spans} == set(pair.spans)


def test_joining_keeps_each_span_once(marked):
    pair = marked("说到[主语]，" * 50, "on the [subject], " * 50)
    results = [(window, [[span] for span in window.pair.spans]) for window in windows_of(pair, 64, one_each)]
    assert sorted(span.place for group in joined(results) for span in group) == sorted(s.place for s in pair.spans)


def test_a_span_that_two_links_claim_goes_to_the_surer():
    (window,) = windows_of(Pair("甲乙", "a"), 64, one_each)
    links = [
        [Span("zh", at, at + 1, "甲乙"[at], "Syn", link_confidence=sure), Span("en", 0, 1, "a", "Syn")]
        for at, sure in enumerate((0.5, 0.9))
    ]
    assert [[span.text for span in group] for group in joined([(window, links)])] == [["乙", "a"], ["甲"]]
