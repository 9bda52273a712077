"""Learning from pairs of which only some places are decided, and from background pairs."""

from collections import Counter
from dataclasses import replace

from mcgnn.core.metrics import score
from mcgnn.core.pairs import State, from_groups, groups_of
from mcgnn.core.progress import silent
from mcgnn.features.windows import windows_of
from mcgnn.inference import Predictor
from mcgnn.training import data, train

PARTLY = State.PARTLY_REVIEWED
BARE = {"word_features": False, "syntax": False, "glossary_features": False, "dropout": 0.0, "unit_dropout": 0.0}


def found(folder, pairs):
    return [prediction.pair for prediction in Predictor.load(folder).predict(pairs)]


def texts(pair):
    return {span.text for span in pair.spans}


def test_undecided_text_is_not_learnt_as_no_term_and_a_rejected_place_is(tiny, marked, tmp_path):
    whole = [
        marked("[主语||1]在[宾语||2]前", "the [subject||1] precedes the [object||2]"),
        marked("[补语||1]在后", "the [complement||1] follows"),
    ]
    undecided = marked("[主语||1]在宾语前", "the [subject||1] precedes the object", state=PARTLY)
    rejected = marked("补语在后", "the complement follows", state=PARTLY, rejected=(("zh", 0, 2), ("en", 4, 14)))
    train([*whole, *[undecided, rejected] * 7], [], tmp_path, config=tiny(epochs=20, **BARE))
    assert [texts(pair) for pair in found(tmp_path, whole)] == [texts(whole[0]), set()]


def test_a_decision_needs_no_category(tiny, marked, tmp_path):
    decided = marked("[音位||1]很多", "many [phonemes||1]", state=PARTLY)
    decided = replace(decided, spans=tuple(replace(span, category="") for span in decided.spans))
    pairs = [marked("[主语||1]在前", "the [subject||1] comes first"), decided]
    report = train(pairs, [], tmp_path, config=tiny(epochs=30, **BARE))
    assert report.dropped == []
    assert texts(found(tmp_path, [decided])[0]) >= {"音位", "phonemes"}


def test_acceptances_alone_do_not_make_everything_a_term(tiny, pairs, tmp_path):
    few = pairs[:24]
    decided = [replace(pair, spans=from_groups(groups_of(pair.spans)[:2]), state=PARTLY) for pair in few]
    train(decided, [], tmp_path, config=tiny(epochs=15, **BARE))
    predicted = found(tmp_path, few)
    assert score(decided, predicted).spans.recall > 0.6
    covered = sum(len(span.text) for pair in predicted for span in pair.spans)
    assert covered < 0.4 * sum(len(pair.zh + pair.en) for pair in few)


def test_only_a_rejection_counts_against_a_known_term_in_a_partly_reviewed_pair(marked):
    known = marked("[主语]在前")

    def reliability(other):
        (hint,) = data.Folds([known, other], []).whole.hints(known)
        return hint.reliability

    assert reliability(marked("主语在后", state=PARTLY)) == 1
    assert reliability(marked("主语在后", state=PARTLY, rejected=(("zh", 0, 2),))) == 0.5
    assert reliability(marked("主语在后")) == 0.5


def test_the_windows_of_a_long_pair_stay_partly_reviewed_and_keep_their_rejections(marked):
    pair = marked("字" * 100 + "主语", state=PARTLY, rejected=(("zh", 100, 102),))
    parts = [window.pair for window in windows_of(pair, 40, lambda text, units: [1] * len(units))]
    assert all(part.is_partial for part in parts)
    assert {part.zh[start:end] for part in parts for _, start, end in part.rejected} == {"主语"}


def test_background_pairs_take_turns_beside_all_of_ones_own(untrained, pairs, monkeypatch):
    monkeypatch.setattr(data, "_BACKGROUND", 15)
    few = pairs[:40]
    chosen = data.TrainingSet(few, data.Folds(few, []), untrained(**BARE), silent, background=30)
    seen = Counter(one.window.pair.id for number in range(3) for step in chosen.epoch(number) for one in step)
    assert [seen[pair.id] for pair in few] == [3] * 10 + [1] * 30
