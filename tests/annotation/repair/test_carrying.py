import pytest

from annotation.repair import carrying
from mcgnn.core.pairs import SIDES, Pair
from mcgnn.core.validation import validate
from tests.support.corpora import labelled
from tests.support.reviewing import summary

ZH, EN = "这些动词很常见。", "Such verbs are common."


def after(old, zh, en):
    new = Pair(zh, en)
    carried = carrying.carry(
        [old.spans], [{side: carrying.corrected(old.text(side), new.text(side)) for side in SIDES}]
    )
    validate(new.with_spans(carried.spans[0]))
    return summary(carried.spans[0]), carried.reworded


@pytest.mark.parametrize(
    ("zh", "en", "kept", "reworded"),
    [
        (ZH, "Such Verbs are common.", ("动词", "Verbs"), 0),
        (ZH, "Verbs are common.", ("动词", "Verbs"), 0),
        (ZH, "SUCH VERBS ARE COMMON.", ("动词", "VERBS"), 0),
        (ZH, "Such a verb is common.", ("动词", "verb"), 0),
        ("這些動詞很常見。", EN, ("動詞", "verbs"), 0),
        ("这些动名词很常见。", EN, ("动名词", "verbs"), 1),
        (ZH, "Such adverbs are common.", ("动词", "adverbs"), 1),
    ],
)
def test_a_term_and_its_link_outlive_a_correction_inside_it(zh, en, kept, reworded):
    assert after(labelled(ZH, EN, ("动词", "verbs", "Syn")), zh, en) == ([(*kept, "Syn")], reworded)


@pytest.mark.parametrize("typo", ["vrebs", "erbs", "verb", "ver bs", "verbss"])
def test_a_mended_typo_is_marked_whole(typo):
    old = labelled(ZH, f"Such {typo} are common.", ("动词", typo, "Syn"))
    assert after(old, ZH, EN)[0] == [("动词", "verbs", "Syn")]


@pytest.mark.parametrize("en", ["Such things are common.", "Such are common."])
def test_a_word_that_was_replaced_or_deleted_is_no_longer_marked(en):
    assert after(labelled(ZH, EN, ("动词", "verbs", "Syn")), ZH, en)[0] == [("动词", "", "Syn")]
