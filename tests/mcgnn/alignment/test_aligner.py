import numpy as np
import pytest

from mcgnn.alignment import scoring, texts
from mcgnn.alignment.encoder import Encoder
from mcgnn.core.paragraphs import Paragraph
from mcgnn.text.passages import passage_of, sentences_of

SHAPES = [(1, 1), (1, 2), (2, 1), (1, 3), (1, 0), (0, 1), (2, 2)]


def constructed(shapes, seed=0, paragraphs=False):
    """Sentences whose vectors are sums of the ideas that they express, with noise, and their true pairs."""
    chance = np.random.default_rng(seed)
    vectors, own, reference = {}, ([], []), []
    for number, shape in enumerate(shapes):
        ideas = chance.normal(size=(max(shape) * 2, 96))
        pair = ["", ""]
        for side, count in enumerate(shape):
            shares = np.split(ideas, [1 + 2 * side]) if shape == (2, 2) else np.array_split(ideas, count or 1)
            for part, share in enumerate(shares[:count]):
                text = f"{side}-{number:05}-{part};".ljust(30 * len(share), "x")
                vectors[text] = share.sum(0) + chance.normal(size=96) * 0.6
                own[side].append(Paragraph(text, number=number * paragraphs))
                pair[side] += text
        reference.append(tuple(pair))
    return *own, lambda wanted: np.array([vectors[text] for text in wanted], np.float32), reference


def sides(pair):
    return passage_of(pair.zh, "zh").text, passage_of(pair.en, "en").text


def test_merges_omissions_and_a_long_missing_passage_are_found():
    shapes = [shape for _ in range(45) for each in SHAPES for shape in (each, (1, 1))]
    shapes[300:300] = [(0, 1)] * 150
    zh, en, embed, reference = constructed(shapes)
    found = texts.align(zh, en, embed)
    assert len({sides(pair) for pair in found} & set(reference)) > 0.97 * len(reference)
    assert [sentence for pair in found for sentence in pair.zh] == zh
    assert [sentence for pair in found for sentence in pair.en] == en


@pytest.mark.parametrize("size", [1, 6])
def test_a_table_that_stands_at_another_place_is_matched(size):
    zh, en, embed, reference = constructed([(1, 1)] * 30 + [(1, 0), (1, 1), (0, 1)], paragraphs=True)
    table, en[5 : 5 + size] = en[5 : 5 + size], []
    en[20:20] = table
    assert [sides(pair) for pair in texts.align(zh, en, embed)] == reference


def test_a_note_is_not_joined_to_prose_as_a_paragraph_would_be():
    zh, en, embed, reference = constructed([(1, 1)] * 5 + [(1, 3)], paragraphs=True)
    en[-1] = en[-1]._replace(number=9)
    assert sides(texts.align(zh, en, embed)[-1])[0] == reference[-1][0]
    en[-1] = en[-1]._replace(inset="note 1")
    assert sides(texts.align(zh, en, embed)[-1]) == ("", en[-1].text)


def test_a_pair_that_seems_to_hold_two_unsplit_sentences_is_doubtful():
    def scores(english):
        zh = sentences_of([Paragraph("这种口音在美国很常见。加拿大人很少这样说。声调是音高。")], "zh")
        en = sentences_of([Paragraph(f"{english} Canadians rarely have it. Tone is pitch.")], "en")
        vectors = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [0, 0, 1]], np.float32)
        return [pair.score > 0.5 for pair in texts.align(zh, en, lambda _texts: vectors)]

    assert scores("This accent is common in the U.S.") == [False, True]
    assert scores("This accent is common in America, but e.g.") == [True, True]


def test_the_work_grows_linearly(monkeypatch):
    points, scores = [], scoring.scores
    monkeypatch.setattr(scoring, "scores", lambda *given: points.append(len(given[3])) or scores(*given))
    counts = []
    for size in (500, 2000):
        texts.align(*constructed([(1, 1)] * size)[:3])
        counts.append(sum(points))
        points.clear()
    assert counts[1] < 4.8 * counts[0]


def test_a_lone_omission_and_an_unrelated_pair_are_doubtful():
    zh, en, embed, _reference = constructed([(1, 1)] * 5 + [(1, 0)] + [(1, 1)] * 5)
    assert [pair.score < 0.5 for pair in texts.align(zh, en, embed)] == [False] * 5 + [True] + [False] * 5
    zh, en, embed, _reference = constructed([(1, 0)] * 8 + [(0, 1)] * 8)
    assert all(pair.score < 0.5 for pair in texts.align(zh, en, embed) if pair.zh and pair.en)


@pytest.mark.parametrize("shapes", [[(1, 1)], [(1, 2)], [(1, 1)] + [(0, 1)] * 30])
def test_very_short_texts(shapes):
    zh, en, embed, reference = constructed(shapes)
    assert [sides(pair) for pair in texts.align(zh, en, embed)] == reference


def test_the_real_encoder_aligns_a_passage(real_encoder):
    pairs = [
        ("第一章 语音", "Chapter 1 Sounds"),
        ("普通话有四个声调。", "Mandarin has four tones."),
        (
            "声调能够区别意义，所以学习者必须掌握它们。",
            "Tones distinguish meanings. Learners must therefore master them.",
        ),
        ("作者去年搬到了上海。", ""),
        ("一个音节分为声母和韵母。", "A syllable divides into an initial and a final."),
        ("有些方言保留了入声。粤语就是一个例子。", "Some dialects, e.g. Cantonese, keep the entering tone."),
        ("", "The translator thanks her family for their patience."),
        ("下一章讨论词的结构。", "The next chapter discusses the structure of words."),
    ]
    zh, en = (
        sentences_of([Paragraph(own[0], 1), Paragraph(gap.join(filter(None, own[1:])))], side)
        for side, gap, own in zip(("zh", "en"), ("", " "), zip(*pairs, strict=True), strict=True)
    )
    found = texts.align(zh, en, Encoder())
    assert [sides(pair) for pair in found] == pairs
