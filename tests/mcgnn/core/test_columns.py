import pytest

from mcgnn.core import columns
from mcgnn.core.errors import InputError


def read(text):
    return [
        (pair.zh, pair.en, [(one.text, one.category) for one in pair.spans]) for pair in columns.read(text.split("\n"))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "吴 B-NAME\n重 M-NAME\n阳 E-NAME\n王 S-NAME\n， O\n",
        "吴\tB-NAME\n重\tI-NAME\n阳\tI-NAME\n王\tB-NAME\n，\tO",
        "\n\n吴  b-NAME\r\n重 i-NAME\r\n阳 e_NAME\r\n王 s-NAME\r\n， o\r\n\r\n\r\n",
        "token\tlabel\n吴重阳\tB-NAME\n王\tB-NAME\n，\tO\n",
        "# text = 吴重阳王，\n1\t吴重\tx\tB-NAME\n2\t阳\tx\tI-NAME\n3\t王\tx\tB-NAME\n4\t，\tx\tO\n",
    ],
)
def test_every_layout_gives_the_same_sentence(text):
    assert read(text) == [("吴重阳王，", "", [("吴重阳", "NAME"), ("王", "NAME")])]


def test_english_goes_on_the_english_side_with_spaces():
    text = "-DOCSTART- -X- O\n\nin IN O\nNew NNP I-LOC\nYork NNP I-LOC\n\n# O\n1 B-NUM\n"
    assert read(text) == [("", "in New York", [("New York", "LOC")]), ("", "# 1", [("1", "NUM")])]


def test_a_sentence_that_starts_with_a_digit_is_not_taken_for_numbered():
    assert read("1 B-DATE\n2 M-DATE\n月 E-DATE") == [("12月", "", [("12月", "DATE")])]


def test_a_line_without_a_tag_is_refused_by_number():
    with pytest.raises(InputError, match="line 2: expected a token and its tag"):
        read("吴 B-NAME\n重 NAME\n")
