import numpy as np
import pytest

from mcgnn.core.glossary import Entry
from mcgnn.core.metrics import calibration_error
from mcgnn.decoding.agreement import calibrate, decode
from mcgnn.decoding.calibration import Calibration, regress, sigmoid, starting_weights
from mcgnn.decoding.candidates import Candidates
from mcgnn.features.lexicon import Lexicon
from mcgnn.text.matching import Matcher

CATEGORIES = ("Mor", "Syn")
YES, MAYBE, NO = 6.0, 3.0, -8.0
LARGE = 5000


@pytest.fixture(scope="module")
def candidates(untrained):
    """`candidates(pair, kinds, links)` offers the spans of a marked pair with these scores."""
    model = untrained("bilstm")

    def offered(pair, kinds, links, extents=None):
        ((example,),) = model.prepare([pair])
        extents = extents or [(mention.start, mention.end) for mention in example.mentions]
        chinese = sum(start < example.separator for start, _ in extents)
        links = np.array(links, dtype=float).reshape(chinese, len(extents) - chinese)
        return Candidates(example, extents, chinese, np.array(kinds).reshape(-1, 2), links)

    return offered


def groups(offered, glossary_size=0):
    found = decode(offered, starting_weights(glossary_size), CATEGORIES)
    return sorted([(span.text, span.start) for span in group] for group in found)


def test_a_repeated_term_gets_one_link_for_each_mention(candidates, marked):
    offered = candidates(marked("[格]和[格]", "[case] or [case]"), [[0.95, 0.01]] * 4, [[MAYBE, YES], [YES, MAYBE]])
    assert groups(offered) == [[("格", 0), ("case", 8)], [("格", 2), ("case", 0)]]


def test_two_mentions_may_share_one_counterpart(candidates, marked):
    offered = candidates(marked("[格]和[格]", "[cases]"), [[0.95, 0.01]] * 3, [[YES], [YES]])
    assert groups(offered) == [[("格", 0), ("格", 2), ("cases", 0)]]


def test_a_sure_term_without_a_counterpart_stays_unlinked(candidates, marked):
    offered = candidates(marked("[格]", "[verb]"), [[0.98, 0.01]] * 2, [[NO]])
    assert groups(offered) == [[("verb", 0)], [("格", 0)]]


@pytest.mark.parametrize(("link", "found"), [(YES, True), (NO, False)])
def test_the_other_side_decides_a_doubtful_span(candidates, marked, link, found):
    offered = candidates(marked("[格]", "[case]"), [[0.2, 0.01], [0.98, 0.01]], [[link]])
    assert any(("格", 0) in group for group in groups(offered)) is found


def test_the_other_side_decides_between_two_extents(candidates, marked):
    extents = [(0, 2), (0, 4), (5, 7)]
    offered = candidates(marked("元音和谐", "vowel harmony"), [[0.55, 0], [0.4, 0], [0.95, 0]], [[-2], [YES]], extents)
    assert groups(offered) == [[("元音和谐", 0), ("vowel harmony", 0)]]


def test_linked_spans_take_the_category_that_both_sides_favour(candidates, marked):
    offered = candidates(marked("[格]", "[case]"), [[0.45, 0.5], [0.9, 0.05]], [[YES]])
    ((zh, en),) = decode(offered, Calibration(), CATEGORIES)
    assert zh.category == en.category == "Mor"


def known(offered, *entries):
    example = offered.example
    example.set_hints(Lexicon({}, [Matcher(entries)]).hints(example.window.pair))
    return offered


def test_the_glossary_decides_where_the_network_doubts_but_not_where_it_is_sure(candidates, marked):
    def offered(chance):
        return candidates(marked("[主语]", "[subject]"), [[chance, 0]] * 2, [[MAYBE]])

    entry = Entry(("主语",), ("subject",))
    assert groups(offered(0.2), LARGE) == []
    assert groups(known(offered(0.2), entry), LARGE) == [[("主语", 0), ("subject", 0)]]
    assert groups(known(offered(0.002), entry), LARGE) == []


def test_only_a_large_glossarys_silence_counts_against_a_common_word(candidates, marked):
    offered = candidates(marked("[问题]", "[question]"), [[0.8, 0]] * 2, [[YES]])
    assert (len(groups(offered, 50)), len(groups(offered, LARGE))) == (1, 0)


def test_a_known_term_counts_against_its_own_parts(candidates, marked):
    def offered():
        extents, kinds = [(0, 2), (0, 4), (5, 6), (5, 7)], [[0.7, 0], [0.25, 0]] * 2
        return candidates(marked("元音和谐", "vowel harmony"), kinds, [[YES, NO], [NO, YES]], extents)

    vowel, harmony = Entry(("元音",), ("vowel",)), Entry(("元音和谐",), ("vowel harmony",))
    assert groups(known(offered(), vowel), LARGE) == [[("元音", 0), ("vowel", 0)]]
    assert groups(known(offered(), vowel, harmony), LARGE) == [[("元音和谐", 0), ("vowel harmony", 0)]]


def test_a_stored_model_with_fewer_weights_ignores_the_later_features(candidates, marked):
    def chances(*entries):
        offered = known(candidates(marked("[主语]", "[subject]"), [[0.5, 0]] * 2, [[MAYBE]]), *entries)
        stored = Calibration(zh=(0.5,) * 6, en=(0.5,) * 6, link=(0.5,) * 7)
        return stored.spans(offered).tolist(), stored.links(offered).tolist()

    assert chances(Entry(("主语",), ("subject",))) == chances()


def test_calibration_corrects_an_overconfident_tagger(candidates, marked):
    right, wrong = marked("[格|Mor|1]", "[case|Mor|1]"), marked("格", "case")
    offers = [candidates(pair, [[0.98, 0.001]] * 2, [[YES]], [(0, 1), (2, 3)]) for pair in (right, right, wrong)]

    def errors(calibration):
        found = [
            (span, offer is not offers[2]) for offer in offers for span in decode(offer, calibration, CATEGORIES)[0]
        ]
        names = ("confidence", "link_confidence")
        return [calibration_error((getattr(span, name), hit) for span, hit in found) for name in names]

    assert min(errors(Calibration())) > 0.25
    assert max(errors(calibrate(offers * 50, CATEGORIES, Calibration()))) < 0.05


def test_without_a_dev_set_the_calibration_keeps_its_starting_weights():
    assert calibrate([], CATEGORIES, starting_weights(LARGE)) == starting_weights(LARGE)


def test_the_regression_recovers_known_weights():
    chance = np.random.default_rng(0)
    x = np.stack([np.ones(20_000), chance.normal(size=20_000) * 2], axis=1)
    cases = list(zip(x, chance.random(20_000) < sigmoid(x @ (-1, 0.5)), strict=True))
    assert regress(cases, (0, 8)) == pytest.approx((-1, 0.5), abs=0.06)
