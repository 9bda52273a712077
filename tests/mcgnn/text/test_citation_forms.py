import pytest

from mcgnn.text.folding import citation_form

PLURALS = {
    "Morphemes": "morpheme",
    "clitics": "clitic",
    "word tokens": "word token",
    "fricatives": "fricative",
    "relative clauses": "relative clause",
    "parts of speech": "part of speech",
    "Neogrammarians": "Neogrammarian",
}


@pytest.mark.parametrize(("written", "listed"), PLURALS.items())
def test_a_plural_is_listed_in_the_singular(written, listed):
    assert citation_form([written]) == listed


@pytest.mark.parametrize(
    "term",
    [
        "modus ponens",
        "explanans",
        "topos",
        "semiotics",
        "litotes",
        "hendiadys",
        "niches",
        "Wade-Giles",
        "six scripts",
        "has",
    ],
)
def test_no_form_is_invented(term):
    assert citation_form([term]) == term


def test_a_singular_that_the_text_has_is_preferred():
    assert citation_form(["zeros", "zero"]) == "zero"
