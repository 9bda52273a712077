import pytest

from mcgnn.features.parsing import Parser


@pytest.mark.parametrize(("side", "text"), [("zh", "主语qzxv在动词前面。"), ("en", "The qzxv precedes the verb.")])
def test_a_parser_keeps_none_of_the_words_that_it_reads(side, text):
    parser = Parser(side)
    strings = parser._pipeline.vocab.strings
    before = len(strings)
    (first,) = parser.parse([text])
    assert len(strings) == before
    assert {word.tag for word in first} | {word.relation for word in first} <= set(parser.labels)
    assert parser.parse([text]) == [first]
