import io

import pytest
from openpyxl import load_workbook

from mcgnn.core.pairs import Pair as Text
from termbank.deliverables import consistency
from tests.support.corpora import labelled, make_corpus
from tests.support.terms import add


@pytest.fixture
def book(db):
    add("语素", "morpheme|!moneme", "Mor")
    add("主位", "theme", "Pra")
    add("主语", "subject|!theme", "Syn")
    pairs = [
        labelled("语素一", "Morphemes one", ("语素", "Morphemes", "Mor"), id="1"),
        labelled("语素二", "morpheme two", ("语素", "morpheme", "Mor"), id="2"),
        labelled("语素三", "moneme three", ("语素", "moneme", "Mor"), id="3"),
        labelled("语素四", "formative four", ("语素", "formative", "Mor"), id="4"),
        labelled("语素五", "=it, five", ("语素", "", "Mor"), id="5"),
        labelled("语素六", "unlinked morphemes", ("语素", "", "Mor"), id="6"),
        labelled("主位七", "theme seven", ("主位", "theme", "Pra"), id="7"),
        Text("语素八", "unit eight", id="8", labelled=False),
        labelled("语素九", "", ("语素", "", "Mor"), id="9"),
    ]
    make_corpus([labelled("语素", "elsewhere", ("语素", "elsewhere", "Mor"))], "other", reviewed=True)
    return make_corpus(pairs, reviewed=True)


def findings(corpus, **options):
    return {
        (finding.kind, finding.term): {
            use.text: [pair.key + "?" * (not sure) for pair, sure in consistency.sentences(use.places)]
            for use in finding.uses
        }
        for finding in consistency.report(corpus, **options)
    }


def test_competing_deprecated_and_missing_renderings_come_with_their_places(book):
    assert findings(book) == {
        ("competing", "语素"): {"morpheme": ["1", "2"], "moneme": ["3"], "formative": ["4"]},
        ("deprecated", "moneme"): {"语素": ["3"]},
        ("missing", "语素"): {"formative": ["4"], "": ["8?", "5"]},
    }


def test_unreviewed_pairs_can_be_left_out(book):
    assert findings(book, confirmed_only=True)["missing", "语素"][""] == ["5"]


def test_the_workbook_gives_the_translator_each_sentence(book):
    consistency.write(consistency.report(book), out := io.BytesIO())
    sheets = load_workbook(out)
    assert ("Competing renderings", "语素", "moneme", "deprecated", "morpheme", 1) in sheets["Summary"].values
    assert ("语素", None, "morpheme", "yes", "chapter", "5", "语素五", "=it, five") in sheets.worksheets[3].values
