import pytest

from mcgnn.core.pairs import Pair as Text
from termbank import suggestions
from termbank.models import Pair, Suggestion
from termbank.suggestions import table
from tests.support.corpora import exported, labelled, make_corpus

PROPOSAL = suggestions.Proposal(
    labelled("甲乙和元音", "foo and vowel", ("甲乙", "foo", "Syn"), ("和元音", "and vowel", "Syn")).spans
)


@pytest.fixture
def book(db):
    return make_corpus([Text("甲乙和元音", "foo and vowel", labelled=False)])


def test_one_line_makes_a_suggester_show_where_those_above_it_leave_room(book, monkeypatch):
    monkeypatch.setattr(table, "SUGGESTERS", (*table.SUGGESTERS, table.Listing("further", "Further")))
    suggestions.store("further", "", {Pair.objects.get().pk: PROPOSAL})
    assert [(span.text, span.source) for span in exported(book)[0].spans_on("en")] == [
        ("foo", "further"),
        ("vowel", "starter"),
    ]


def test_a_suggester_that_is_not_in_the_table_is_an_error(book):
    with pytest.raises(LookupError, match="further"):
        suggestions.store("further", "", {Pair.objects.get().pk: PROPOSAL})
    assert not Suggestion.objects.filter(suggester="further").exists()
