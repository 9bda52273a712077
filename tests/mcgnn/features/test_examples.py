import json
import random

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from mcgnn.core.errors import InputError
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import Pair
from mcgnn.core.units import units_of
from mcgnn.core.validation import validate
from mcgnn.features.augmentation import stock_of_glossary, stock_of_links, swap_terms
from mcgnn.features.graphs import Vocabulary
from mcgnn.features.labels import LabelScheme, Mention, runs_of
from mcgnn.features.pieces import PieceTokenizer, pruned
from mcgnn.features.vectors import read_vectors
from mcgnn.training.data import Folds

NINE = ("Pho", "Pal", "Lex", "Syn", "Mor", "Sem", "Pra", "Soc", "His")


def test_a_piece_that_crosses_a_term_boundary_serves_each_of_its_characters():
    pieces = ["<unk>", "<s>", "</s>", "▁", "主", "语的作用", "▁sub", "ject"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 1))
    zh, en = "主语的作用", "subject"
    encoded = PieceTokenizer(tokenizer.to_str()).encode(zh, en, units_of(zh, "zh"), units_of(en, "en"))
    of_unit = [[pieces[encoded.ids[at]] for own, at in encoded.members if own == unit] for unit in range(7)]
    assert of_unit[0][-1] == "主"
    assert of_unit[1:5] == [["语的作用"]] * 4
    assert of_unit[6] == ["▁sub", "ject"]


def test_special_pieces_in_a_users_text_stay_text(untrained):
    ((example,),) = untrained().prepare([Pair("[SEP]", "[CLS] <sep>")])
    assert [piece for piece in example.pieces.ids if piece in (2, 3)] == [2, 3, 3]


def test_pruning_drops_words_of_other_scripts_and_keeps_their_letters():
    vocabulary = {"[UNK]": 0, "слово": 1, "word": 2, "с": 3, "##л": 4, "语": 5}
    definition, kept = pruned(Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]")).to_str())
    assert kept == [0, 2, 3, 4, 5]
    assert json.loads(definition)["model"]["vocab"] == {"[UNK]": 0, "word": 1, "с": 2, "##л": 3, "语": 4}


def test_the_syntax_graph_is_the_parsers_tree_on_each_side(untrained):
    model = untrained()
    ((example,),) = model.prepare([Pair("我们研究语法。", "We study grammar.")])
    assert example.syntax.words.tolist() == [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8]
    names = ["", *model.featurizer.tables.parser_labels.items]
    edges = {
        (*ends, names[kind // 2], kind % 2)
        for *ends, kind in zip(*example.syntax.edges.ends, example.syntax.edges.values, strict=True)
    }
    assert {(0, 1, "nsubj", 0), (1, 0, "nsubj", 1), (2, 1, "dobj", 0), (5, 6, "nsubj", 0), (7, 6, "dobj", 0)} <= edges
    assert all((source < 4) == (target < 4) and 4 not in (source, target) for source, target, *_ in edges)


def test_nine_categories_make_19_labels_or_18n_plus_1_composite_ones():
    assert (len(LabelScheme(NINE)), len(LabelScheme(NINE, numbers=4))) == (19, 73)


def test_composite_labels_tell_the_links_of_a_category_apart():
    mentions = [Mention(0, 2, "Syn", 9), Mention(2, 3, "Syn", 4), Mention(5, 6, "Syn", 4), Mention(6, 7, "Syn", 9)]
    assert runs_of(LabelScheme(("Pho", "Syn"), 2).tags(mentions, 8).tolist()) == [
        (0, 2, 2),
        (2, 3, 3),
        (5, 6, 3),
        (6, 7, 2),
    ]
    assert LabelScheme(("Pho", "Syn")).tags(mentions, 8).tolist() == [3, 4, 3, 0, 0, 3, 3, 0]


def test_a_training_pair_gets_no_hint_from_its_own_labels(marked):
    pairs = [marked("[主语||1]和[宾语||2]", "[subject||1] and [object||2]"), marked("[主语||1]", "[subjects||1]")]
    folds = Folds(pairs, [])
    assert {hint.key for hint in folds.lexicons[folds.of_pair[0]].hints(pairs[0])} == {"主语", "subject"}
    assert {hint.key for hint in folds.whole.hints(pairs[0])} == {"主语", "宾语", "subject", "object"}


def test_a_hint_is_as_reliable_as_its_string_was_in_training(marked):
    pairs = [marked("[格]"), marked("性格"), marked("合格"), marked("表格"), marked("[主格]")]
    glossary = [Entry(("体",), ("aspect",), "Mor", everyday=True), Entry(("时态",), ("tense",), "Mor")]
    hints = Folds(pairs, glossary).whole.hints(Pair("格、体、时态", ""))
    assert {hint.key: hint.reliability for hint in hints} == {"格": 1 / 4, "体": 1 / 2, "时态": 1}


def test_swapped_terms_keep_their_links_and_offsets(pairs):
    stocks = [stock_of_links(pairs[100:200]), stock_of_glossary([Entry(("反切",), ("fanqie",), "Pho")])]
    swapped = [swap_terms(pair, stocks, random.Random(at)) for at, pair in enumerate(pairs[:50])]
    for old, new in zip(pairs, swapped, strict=False):
        validate(new)
        assert [(span.category, span.align_id) for span in new.spans] == [(s.category, s.align_id) for s in old.spans]
    couples = [(link.zh[0].text, link.en[0].text) for pair in swapped for link in pair.links]
    assert ("反切", "fanqie") in couples
    assert all(en == "fanqie" for zh, en in couples if zh == "反切")


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_word_vectors_are_read_with_or_without_a_header(tmp_path, header):
    (tmp_path / "v").write_text(f"{header}语 1 2\nother 3 4\n\nVerb 5 6\n", encoding="utf-8")
    units = Vocabulary.of([["语", "verb"]])
    assert {units.items[at - 1]: list(own) for at, own in read_vectors(tmp_path / "v", units, 2).items()} == {
        "语": [1, 2],
        "verb": [5, 6],
    }
    with pytest.raises(InputError, match="expected a word and 300 numbers"):
        read_vectors(tmp_path / "v", units, 300)
