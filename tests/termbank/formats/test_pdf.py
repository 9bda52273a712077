import io
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcgnn.core.errors import InputError
from termbank.formats import books, limits
from termbank.formats.books.pairs import pairs_of
from termbank.formats.notes import Notes
from tests.support.documents import line, pdf

PROSE = "A syllable has an initial, a final and a tone. Each of them can tell two words apart in speech."
PICTURE = "q 100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def wrapped(text, y, x=50, width=40, size=10):
    return [line(each, y + 13 * at, x, size) for at, each in enumerate(textwrap.wrap(text, width))]


def pairs(data, side="en", notes=None):
    sentences = books.sentences_of(books.read("a.pdf", io.BytesIO(data), notes), side)
    return pairs_of("a.pdf", [([], [each]) if side == "en" else ([each], []) for each in sentences])


def test_heads_and_page_numbers_go_and_a_sentence_runs_over_the_page():
    first = [line("1.2 Tones", 60, size=14), *wrapped(PROSE, 90), line("Every syllable begins with some conso-", 140)]
    second = [line("nant, or it is a well-formed _bare final_.", 60), line("Such finals are rare, and also well-", 73)]
    third = [line("formed.", 60), *wrapped(PROSE, 90)]
    notes = Notes()
    found = pairs(pdf(first, [line("Phonology   42", 20), *second], [line("43   Tones", 20), *third]), notes=notes)
    assert [(pair.en, pair.extra["page"]) for pair in found[:6]] == [
        ("1.2 Tones", "41"),
        ("A syllable has an initial, a final and a tone.", "41"),
        ("Each of them can tell two words apart in speech.", "41"),
        ("Every syllable begins with some consonant, or it is a well-formed bare final.", "41"),
        ("Such finals are rare, and also well-formed.", "42"),
        ("A syllable has an initial, a final and a tone.", "43"),
    ]
    assert found[0].extra == {"heading": 2, "section": "1.2", "page": "41", "pages": {"en": "41"}}
    assert [found[3].en[start:end] for _side, start, end in found[3].extra["emphasis"]] == ["bare final"]
    assert notes.lines() == ["Running heads and page numbers left out: 2 (Phonology 42, 43 Tones)"]


def test_chinese_lines_join_with_no_space_and_an_indent_begins_a_paragraph():
    rows = [
        "标准语的每个音节都带有声调，开头的辅音叫",
        "作声母。两个音相遇时会互相影响，例子如下：",
        "同化是其中最常见的一种。",
    ]
    page = [line(rows[0], 60), line(rows[1], 75), line(rows[2], 90, x=70), line("- 7 -", 480, x=140)]
    assert [(pair.zh, pair.extra["page"]) for pair in pairs(pdf(page), "zh")] == [
        ("标准语的每个音节都带有声调，开头的辅音叫作声母。", "7"),
        ("两个音相遇时会互相影响，例子如下：", "7"),
        ("同化是其中最常见的一种。", "7"),
    ]


def test_a_footnote_leaves_the_page_but_a_tone_stays():
    first = [*wrapped(PROSE, 60), line("The word ma^55^ has a level tone,^1^ and it is", 110)]
    foot = [line("^1^Some say that it", 450, size=8)]
    second = [line("long.", 60), *wrapped(PROSE, 90), line("is merely high.", 450, size=8)]
    found = pairs(pdf([*first, *foot], second))
    assert found[2].en == "The word ma55 has a level tone, and it is long."
    assert [pair.en for pair in found if pair.extra.get("kind") == "note"] == ["Some say that it is merely high."]


def test_endnotes_are_told_from_exercises():
    calls = [line("Tones differ.^1^ Vowels do too.^2^", 60), *wrapped(PROSE, 90)]
    exercises = [line("1. Name a tone.", 150), line("2. Name a vowel.", 170), line("Stress varies.^3^", 190)]
    endnotes = [line(f"{n}. Remark {word}.", 220 + 20 * n) for n, word in enumerate(["one", "two", "three"], 1)]
    found = pairs(pdf([*calls, *exercises, *endnotes]))
    assert [pair.en for pair in found[:2]] == ["Tones differ.", "Vowels do too."]
    notes = [pair.en for pair in found if pair.extra.get("kind") == "note"]
    assert notes == ["Remark one.", "Remark two.", "Remark three."]


def test_two_columns_are_read_one_after_the_other():
    rows = textwrap.wrap(f"{PROSE} {PROSE}", 30)
    page = [line(text, 60 + 13 * (at % 4), x=50 + 200 * (at // 4)) for at, text in enumerate(rows)]
    assert [each.text for each in books.read("a.pdf", io.BytesIO(pdf(page)))] == [f"{PROSE} {PROSE}"]


@pytest.mark.parametrize("drawn_first", [True, False])
@pytest.mark.parametrize(("depth", "size"), [(2, 28), (3, 46)])
@pytest.mark.parametrize("opening", ["Tones differ.", '"Tones" differ.', "A final has one.", "Another tone is low."])
def test_a_large_first_letter_begins_its_paragraph(opening, depth, size, drawn_first):
    text = f"{opening} {PROSE} {PROSE}"
    cap, rest = text[: 1 + text.startswith('"')], text[1 + text.startswith('"') :]
    rows = enumerate(textwrap.wrap(rest.strip(), 40))
    lines = [line(row, 60 + 13 * at, x=50 + len(cap) * size * 0.6 * (at < depth)) for at, row in rows]
    lines.insert(0 if drawn_first else len(lines), line(cap, 47 + 13 * depth, size=size))
    assert " ".join(each.text for each in books.read("a.pdf", io.BytesIO(pdf(lines)))) == text


def test_a_heading_in_the_type_of_a_drop_cap_stays():
    page = [line("T", 73, size=28), *wrapped(f"ones differ. {PROSE}", 60, x=67), line("Stress", 73, x=400, size=28)]
    text = " ".join(each.text for each in books.read("a.pdf", io.BytesIO(pdf(page))))
    assert text.startswith("Tones differ.") and text.endswith("Stress")


def test_a_tall_sign_does_not_take_in_the_next_line():
    page = [line("{", 60, size=30), line("Tones tell words apart, and", 60, x=68), line("so do vowels.", 73)]
    assert "apart, and so do" in " ".join(each.text for each in books.read("a.pdf", io.BytesIO(pdf(page))))


def test_the_dash_of_a_list_goes_and_that_of_a_sentence_stays():
    dash = "\xb1"  # in a PDF's standard encoding
    page = [line("Tones tell words apart", 60), line(f"{dash} as vowels do.", 73), line(f"{dash} Stress is rare.", 120)]
    assert [pair.en for pair in pairs(pdf(page))] == ["Tones tell words apart – as vowels do.", "Stress is rare."]


def test_an_accent_that_is_drawn_apart_joins_its_letter():
    caron, diaeresis, dotless = "\xcf\xc8\xf5"  # in a PDF's standard encoding
    accents = [line(caron, 60, x=80), line(caron, 58, x=98), line(diaeresis, 60, x=98), line(caron, 60, x=116)]
    page = [line(f"Say ma lu n{dotless} with the sign {caron} above.", 60), *accents]
    assert [pair.en for pair in pairs(pdf(page))] == ["Say mǎ lǚ nǐ with the sign ˇ above."]


def test_characters_that_a_font_does_not_name_are_reported():
    found = pairs(pdf([line("Tones di\x0ber.", 60)]), notes=(notes := Notes()))
    assert found[0].en == "Tones di\ufffder."
    assert notes.lines() == ["Pages with characters that their fonts do not name, which are not read: 1 (1)"]


def test_the_contents_do_not_run_on_into_the_text():
    contents = [line(f"{title} ".ljust(36, ".") + " 12", 60 + 13 * at) for at, title in enumerate(["Tones", "Vowels"])]
    assert [each.text for each in books.read("a.pdf", io.BytesIO(pdf(contents, wrapped(PROSE, 60))))] == [PROSE]


def test_a_page_that_is_a_picture_is_reported():
    pairs(pdf(wrapped(PROSE, 60), [PICTURE]), notes=(notes := Notes()))
    assert notes.lines() == ["Pages with no text layer left out: 1 (2)"]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'01' * 32}>/U<{'02' * 32}>>>/ID[<00><00>]"
REFUSED = {
    "scan with no text layer": pdf([PICTURE], [PICTURE]),
    "is a scan": pdf(*[[PICTURE, line("Scanned by the library", 20)]] * 3),
    "encrypted": pdf(wrapped(PROSE, 60), trailer=LOCK),
    "damaged": pdf(wrapped(PROSE, 60))[:60],
    "more than 3 pages": pdf(*[wrapped(PROSE, 60)] * 4),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_says_why(cause, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 3)
    with pytest.raises(InputError, match=cause):
        pairs(REFUSED[cause])


WORDS = st.sampled_from(
    ["tone", "conso-", "声调。", "^1^", "^2^ a", "1.", "2. b", "(3)", "_it_", "7", " ", "1.1 A", "*"]
)
LINES = st.builds(
    line,
    st.lists(WORDS, min_size=1, max_size=4).map(" ".join),
    *map(st.sampled_from, ([20, 60, 73, 86, 450, 480], [50, 70, 300], [0, 8, 10, 14])),
)


@settings(max_examples=80)
@given(st.lists(st.lists(LINES, max_size=5), min_size=1, max_size=3))
def test_any_layout_gives_pairs_whose_hints_fit_their_text_or_a_message(pages):
    try:
        found = pairs(pdf(*pages))
    except InputError as error:
        assert "no text" in str(error)
        return
    for pair in found:
        assert pair.en.strip() and pair.extra["page"]
        assert all(0 <= start < end <= len(pair.en) for _side, start, end in pair.extra.get("emphasis", ()))
