import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcgnn.core.alignment import Alignment
from mcgnn.core.pairs import Pair
from mcgnn.discovery import equivalents, listing, survey, tallies
from mcgnn.discovery.equivalents import Equivalent
from mcgnn.discovery.linking import Passage
from tests.support.beekeeping import TERMS, book
from tests.support.corpora import hard_text, labelled
from tests.support.models import tiny_encoder


def passages(pairs):
    return [Passage(pair, number=at) for at, pair in enumerate(pairs)]


def found(*pairs, background=80):
    return {(term.zh, term.en): term for term in listing.discover(passages([*pairs, *book(background)]))}


def kinds(term):
    return [evidence.kind for evidence in term.evidence]


def suggested(pair, source, confidence=None):
    return pair.with_spans(replace(span, source=source, confidence=confidence) for span in pair.spans)


def test_the_books_own_terms_lead_and_are_counted():
    terms = found()
    assert set(list(terms)[:4]) == set(TERMS.items())
    assert terms["巢础", "comb foundation"].count == sum("巢础" in pair.zh for pair in book())
    assert {term.source for term in terms.values()} == {"discovery"}


def test_a_piece_of_a_longer_term_is_no_row():
    assert {en for _zh, en in found()}.isdisjoint({"jelly", "excluder", "queen", "comb"})


def test_one_gloss_is_enough_and_says_where_it_stands():
    term = found(Pair("我们使用摇蜜机（honey extractor）。", "We use a honey extractor."))["摇蜜机", "honey extractor"]
    assert term.evidence == (("gloss", 0),)


@pytest.mark.parametrize("bracket", ["Frisch 1967", "Frisch and Lindauer", "Seeley et al.", "see below", "Seeley"])
def test_a_citation_is_no_gloss(bracket):
    terms = found(Pair(f"他们研究摆尾舞（{bracket}）。", f"They study the waggle dance ({bracket})."))
    assert not any("gloss" in kinds(term) for term in terms.values())


@pytest.mark.parametrize(
    "zh", ["蜂群崩溃失调症（Colony Collapse Disorder，简称CCD）很严重。", "蜂群崩溃失调症（CCD）很严重。"]
)
def test_an_abbreviation_goes_with_its_term_and_is_no_row(zh):
    terms = found(Pair(zh, "Colony Collapse Disorder (CCD) is serious."), *[Pair("CCD很严重。", "CCD is serious.")] * 5)
    assert terms["蜂群崩溃失调症", "Colony Collapse Disorder"].abbreviation == "CCD"
    assert not {("CCD", "CCD"), ("", "CCD"), ("CCD", "")} & set(terms)


def test_a_chinese_short_form_is_noted():
    terms = found(Pair("这是蜂王浆（简称“王浆”）。", "This is the royal jelly."))
    assert terms["蜂王浆", "royal jelly"].short == "王浆"


@pytest.mark.parametrize(
    ("pair", "kind"),
    [
        (Pair("这是蜂胶。", "This is propolis.", extra={"emphasis": [["en", 8, 16]]}), "emphasis"),
        (Pair("这是**蜂胶**。", "This is propolis."), "emphasis"),
        (Pair("这是“蜂胶”。", "This is propolis."), "quoted"),
        (Pair("3.1 蜂胶", "3.1 Propolis", extra={"heading": 2}), "heading"),
        (Pair("这是蜂胶。", "This is called propolis."), "definition"),
        (Pair("这叫做蜂胶。", "This is propolis."), "definition"),
        (Pair("这是蜂胶。", "This is propolis.", extra={"index": [["en", "propolis"]]}), "index"),
    ],
)
def test_what_the_text_says_outright_raises_a_term(pair, kind):
    plain, marked = (found(one)["蜂胶", "propolis"] for one in (Pair("这是蜂胶。", "This is propolis."), pair))
    assert (kinds(plain), kinds(marked)) == ([], [kind])
    assert marked.score > plain.score + 0.3


def test_hints_of_another_shape_are_ignored():
    extra = {"emphasis": [["en", 900, 5], "x", ["zh"]], "index": 7, "heading": None}
    assert kinds(found(Pair("这是蜂胶。", "This is propolis.", extra=extra))["蜂胶", "propolis"]) == []


def test_the_headword_is_the_commonest_spelling_without_a_headings_capitals():
    headings = [Pair("隔王板", "Queen Excluders", extra={"heading": 1})] * 40
    terms = found(*headings, Pair("这是隔王板。", "This is the queen-excluder."))
    assert [en for zh, en in terms if zh == "隔王板"] == ["queen excluder"]


def test_a_text_without_translation_gives_terms_and_takes_equivalents_from_glosses():
    pairs = [Pair("这是巢础（comb foundation）。", ""), *(replace(pair, en="") for pair in book())]
    terms = {(term.zh, term.en): term for term in listing.discover(passages(pairs))}
    assert terms["巢础", "comb foundation"].count == sum("巢础" in pair.zh for pair in pairs)
    assert terms["蜂胶", ""].one_sided == "zh"
    english = listing.discover(passages(replace(pair, zh="") for pair in book()))
    assert {term.en for term in english[:4]} == set(TERMS.values())


def test_a_term_that_is_seldom_translated_is_listed_with_its_likeliest_counterpart():
    lone = [Pair(f"{start}蜂蜡。", "") for start in ("这是", "我们需要", "没有", "他们找到了") * 2]
    term = found(*lone, Pair("这是蜂蜡。", "This is the beeswax."))["蜂蜡", "beeswax"]
    assert (term.one_sided, term.count) == ("zh", 9)


def test_the_glossary_and_the_model_raise_a_pair_and_give_its_commonest_category():
    pairs = [labelled("这是房子。", "This is the house.", ("房子", "house", code)) for code in ("Lex", "Syn", "Lex")]
    alone = found(*(pair.with_spans(()) for pair in pairs))["房子", "house"]
    modelled = found(*(suggested(pair, "model", 0.8) for pair in pairs))["房子", "house"]
    own = found(*(suggested(pair, "glossary", 0.9) for pair in pairs))["房子", "house"]
    assert alone.score < modelled.score < own.score
    assert alone.count == modelled.count == own.count
    assert (modelled.source, modelled.category, modelled.probability) == ("model", "Lex", pytest.approx(0.8))
    assert (own.source, own.probability) == ("glossary", None)


@pytest.mark.parametrize("zh", ["花粉", "花蜜"])
def test_the_encoders_alignment_decides_where_counting_cannot(zh):
    pair = Pair("这是花粉，那是花蜜。", "This is the pollen, or the nectar.")
    other = {"花粉": "花蜜", "花蜜": "花粉"}[zh]
    links = [
        Alignment(pair.zh.index(one), pair.zh.index(one) + 2, pair.en.index(en), pair.en.index(en) + 6, 1.0)
        for one, en in ((zh, "pollen"), (other, "nectar"))
    ]
    terms = listing.discover([Passage(pair, links)] * 2 + passages(book()))
    assert [term.zh for term in terms if term.en == "pollen"] == [zh]


def test_the_encoder_aligns_stretches_of_both_sides_and_skips_what_it_cannot_read(tmp_path):
    from mcgnn.discovery.encoder import WordAligner

    pair = Pair("主语（subject）是NP。", "The subject is an NP.")
    links, long, empty = WordAligner(tiny_encoder(tmp_path))([pair, Pair("主" * 600, "subject"), Pair("主语", "")])
    texts = {(pair.zh[link.zh_start : link.zh_end], pair.en[link.en_start : link.en_end]) for link in links}
    assert ("NP", "NP") in texts
    assert ("subject", "subject") not in texts
    assert long == empty == []


def test_a_corpus_read_in_blocks_keeps_its_counts_and_a_bounded_memory(monkeypatch):
    whole = found(background=400)
    monkeypatch.setattr(survey, "BLOCK_CELLS", 15_000)
    monkeypatch.setattr(tallies, "MOST_KEPT", 40)
    noise = [Pair(f"这是{chr(0x7000 + at)}子。", f"This is the word{at}.") for at in range(200)]
    pairs = [*noise, *book(400)]
    assert len(survey.survey(passages(pairs)).couples) < 100
    parts = {(term.zh, term.en): term for term in listing.discover(passages(pairs))}
    assert [parts[one].count for one in TERMS.items()] == [whole[one].count for one in TERMS.items()]


def test_named_terms_get_their_equivalents():
    chinese = equivalents.find(["Queen excluders", "drone"], "en", passages(book()))
    assert chinese == {"Queen excluders": [Equivalent("隔王板", sum("隔王板" in p.zh for p in book()))], "drone": []}
    assert equivalents.find(["蜂王漿"], "zh", passages(book()))["蜂王漿"][0].text == "royal jelly"
    glossed = passages([Pair("这是巢础（comb foundation）。", "")])
    assert equivalents.find(["巢础"], "zh", glossed)["巢础"] == [Equivalent("comb foundation", 1)]


PIECES = st.sampled_from(
    [*"蜂胶韻𠮷的（）()“”*-， \n\u200b\u0301ﬁ㈱½_'", "wax", "NP", "简称", "'s", "称为", "İ", "3", "の"]
)
TEXTS = st.lists(PIECES, max_size=14).map("".join)


@settings(max_examples=150)
@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=3))
def test_any_text_can_be_read(texts):
    pairs = [Pair(zh, en) for zh, en in texts] * 2
    for term in listing.discover(passages(pairs)):
        assert (term.zh or term.en) and any(term.zh in pair.zh for pair in pairs)
    for side in ("zh", "en"):
        named = [pair.text(side)[:2] for pair in pairs]
        assert set(equivalents.find(named, side, passages(pairs))) == set(named)


def test_hard_and_very_long_pairs_are_read():
    terms = found(*(suggested(pair, "imported") for pair in hard_text()), Pair("蜂胶，" * 400, "propolis, " * 400))
    assert {span.text for pair in hard_text() for span in pair.spans_on("zh")} & {zh for zh, _en in terms}


def test_the_first_list_needs_no_heavy_library():
    code = "import sys, mcgnn.discovery.listing, mcgnn.discovery.equivalents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"torch", "spacy", "transformers", "django"}.isdisjoint(loaded)
