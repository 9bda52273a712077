from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcgnn.core.pairs import Pair, Span, State, from_groups
from mcgnn.core.validation import validate
from termbank.annotations import Annotation
from termbank.suggestions.ranking import APPROVED_LINK, open_suggestions
from tests.support.corpora import labelled

ZH, EN = "元音和谐与主语", "vowel harmony and subjects"
VOWEL, HARMONY, SUBJECT = ("元音", "vowel", "Pho"), ("元音和谐", "vowel harmony", "Pho"), ("主语", "subjects", "Syn")


def spans(*terms, **fields):
    return [replace(span, **fields) for span in labelled(ZH, EN, *terms).spans]


def merged(decided=None, weighed=(), **proposals):
    decided = decided or Annotation()
    found = open_suggestions(decided, proposals, weighed)
    validate(Pair(ZH, EN, (*decided.spans, *found)))
    return [(span.text, span.category, span.source) for span in found if span.side == "zh"]


def test_imported_labels_outrank_everything():
    assert merged(imported=spans(VOWEL), model=spans(HARMONY, SUBJECT), glossary=spans(HARMONY)) == [
        ("元音", "Pho", "imported"),
        ("主语", "Syn", "model"),
    ]


def test_the_users_category_outranks_the_models_and_the_models_the_starters():
    mine = ("主语", "subjects", "Pra")
    assert merged(model=spans(SUBJECT), glossary=spans(mine)) == [("主语", "Pra", "glossary")]
    assert merged(model=spans(SUBJECT), glossary=spans(mine, source="starter")) == [("主语", "Syn", "model")]


def test_the_longer_term_wins_between_the_user_and_the_model():
    assert merged(model=spans(HARMONY), glossary=spans(VOWEL)) == [("元音和谐", "Pho", "model")]
    assert merged(model=spans(VOWEL), glossary=spans(HARMONY)) == [("元音和谐", "Pho", "glossary")]


def test_the_starters_longer_term_outranks_the_models_shorter_one():
    assert merged(model=spans(VOWEL), glossary=spans(HARMONY, source="starter")) == [("元音和谐", "Pho", "starter")]


def test_where_the_model_agrees_with_the_users_term_its_confidence_is_shown():
    assert merged(model=spans(SUBJECT), glossary=spans(SUBJECT)) == [("主语", "Syn", "model")]


def places(*terms):
    return {span.place for span in spans(*terms)}


@pytest.mark.parametrize("source", ["starter", "glossary"])
def test_the_model_has_the_last_word_on_an_unapproved_link_that_it_knew_of(source):
    known = spans(HARMONY, SUBJECT, source=source, link_confidence=0.8)
    assert merged(weighed=places(HARMONY, SUBJECT), model=spans(VOWEL), glossary=known) == [("元音", "Pho", "model")]
    assert merged(weighed=places(HARMONY), model=[], glossary=known) == [("主语", "Syn", source)]


def test_an_approved_link_stands_whatever_the_model_thinks():
    approved = spans(SUBJECT, link_confidence=APPROVED_LINK)
    assert merged(weighed=places(SUBJECT), model=[], glossary=approved) == [("主语", "Syn", "glossary")]


def test_a_link_that_the_model_weighed_and_took_keeps_the_users_category():
    mine = spans(("主语", "subjects", "Pra"), link_confidence=0.8)
    assert merged(weighed=places(SUBJECT), model=spans(SUBJECT), glossary=mine) == [("主语", "Pra", "glossary")]


def test_a_link_outranks_a_lone_span():
    starter = spans(SUBJECT, source="starter")
    assert merged(model=spans(("主语", "", "Syn")), glossary=starter) == [("主语", "Syn", "starter")]


def test_a_lone_starter_term_counts_only_until_a_model_has_read_the_pair():
    starter = spans(("元音", "", "Pho"), source="starter", confidence=0.45)
    assert (len(merged(glossary=starter)), len(merged(glossary=starter, model=[]))) == (1, 0)


def test_decisions_and_rejections_hold_against_every_suggester():
    decided = Annotation(tuple(spans(VOWEL)), State.PARTLY_REVIEWED, frozenset({("zh", 5, 7)}))
    assert merged(decided, imported=spans(HARMONY), model=spans(SUBJECT), glossary=spans(SUBJECT)) == []


@st.composite
def annotations(draw):
    groups = {}
    for side, text in (("zh", ZH), ("en", EN.replace(" ", "_"))):
        cuts = sorted(draw(st.sets(st.sampled_from([at for at in range(len(text)) if text[at] != "_"]), max_size=6)))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False):
            span = Span(side, start, end, (ZH if side == "zh" else EN)[start:end], "Syn")
            groups.setdefault(draw(st.integers(0, 2)), []).append(span)
    return from_groups(groups.values())


@given(annotations(), annotations(), annotations(), annotations())
def test_any_merge_is_a_valid_annotation_that_keeps_every_imported_label(decided, imported, model, glossary):
    merged(Annotation(decided, State.PARTLY_REVIEWED), imported=imported, model=model, glossary=glossary)
    found = open_suggestions(Annotation(), {"imported": imported, "model": model, "glossary": glossary})
    assert tuple(replace(span, source="") for span in found if span.source == "imported") == imported
