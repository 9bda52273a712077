import json
import shutil
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path

import pytest

from mcgnn.core import jsonl
from mcgnn.core.errors import UserError
from mcgnn.core.glossary import Entry
from mcgnn.core.metrics import score
from mcgnn.core.pairs import Pair
from mcgnn.core.validation import validate
from mcgnn.inference import Predictor
from mcgnn.training import train
from tests.support.models import starter_glossary


@pytest.fixture
def predictor(model_folder):
    return Predictor.load(model_folder)


def found(predictor, pairs):
    return [prediction.pair for prediction in predictor.predict(pairs)]


def test_predictions_are_valid_and_carry_confidences(predictor, pairs):
    predicted = found(predictor, pairs[:100])
    assert score(pairs[:100], predicted).overall.f1 > 0.7
    assert [pair.id for pair in predicted] == [pair.id for pair in pairs[:100]]
    for pair in predicted:
        validate(pair, predictor.labels)
        assert all(0 < span.confidence < 1 for span in pair.spans)
        assert all((span.align_id is None) == (span.link_confidence is None) for span in pair.spans)
        assert all(len({span.category for span in link.spans}) == 1 for link in pair.links)


def test_the_inputs_labels_are_ignored(predictor, pairs):
    assert found(predictor, pairs[:5]) == found(predictor, [replace(pair, spans=()) for pair in pairs[:5]])


def test_predictions_stream(predictor):
    taken = count()
    endless = (Pair(f"元音{next(taken)}", "vowel") for _ in cycle("x"))
    assert [one.pair.zh for one in islice(predictor.predict(endless), 2)] == ["元音0", "元音1"]
    assert next(taken) < 1000
    assert found(predictor, []) == []


def test_hard_text_keeps_its_offsets(predictor):
    with (Path(__file__).parents[1] / "inputs" / "hard-text.jsonl").open("rb") as lines:
        hard = list(jsonl.read(lines))
    hard += [Pair("", ""), Pair(" \n", "\u200b"), Pair("\u200b\x07", "x" * 5000), Pair("元音", ""), Pair("", "vowel")]
    for pair, prediction in zip(hard, predictor.predict(hard), strict=True):
        validate(prediction.pair)
        assert (prediction.pair.zh, prediction.pair.en) == (pair.zh, pair.en)
        for one in prediction.alignment:
            assert pair.zh[one.zh_start : one.zh_end].strip()
            assert pair.en[one.en_start : one.en_end].strip()
            assert 0 < one.score <= 1


def test_a_long_pair_has_terms_links_and_alignment_up_to_its_end(predictor, pairs):
    zh = en = ""
    spans = []
    for number, pair in enumerate(pairs[:60]):
        for span in pair.spans:
            shift = len(zh if span.side == "zh" else en)
            link = span.align_id and 100 * number + span.align_id
            spans.append(replace(span, start=span.start + shift, end=span.end + shift, align_id=link))
        zh, en = zh + pair.zh, en + pair.en + " "
    reference = Pair(zh, en).with_spans(spans)
    (prediction,) = predictor.predict([reference])
    validate(prediction.pair)
    late = score([reference], [prediction.pair], lambda span: span.start > 0.8 * len(reference.text(span.side)))
    assert min(late.zh.recall, late.en.recall) > 0.4
    assert late.link.recall > 0.3
    assert max(one.zh_end for one in prediction.alignment) > 0.95 * len(zh)


def test_a_term_added_today_helps_without_retraining(predictor, pairs):
    new = pairs[130:200]
    before = score(new, found(predictor, new)).overall.f1
    predictor.set_glossary(starter_glossary())
    assert score(new, found(predictor, new)).overall.f1 > before + 0.1
    predictor.set_glossary([])
    assert score(new, found(predictor, new)).overall.f1 == before


def test_the_saved_model_keeps_its_glossary_beside_a_new_one(tiny, marked, tmp_path):
    own, added = Entry(("宾语",), ("object",), "Syn"), Entry(("谓语",), ("predicate",), "Syn")
    train([marked("[主语||1]", "[subject||1]")], [], tmp_path, config=tiny("dictionary"), glossary=[own])
    (pair,) = found(Predictor.load(tmp_path, glossary=[added]), [Pair("主语谓语宾语", "object predicate subject")])
    assert [(link.zh[0].text, link.en[0].text) for link in pair.links] == [
        ("主语", "subject"),
        ("谓语", "predicate"),
        ("宾语", "object"),
    ]


def test_a_model_loads_without_its_encoders_folder(tiny, encoder, pairs, tmp_path):
    shutil.copytree(encoder, tmp_path / "encoder")
    train(pairs[:4], [], tmp_path / "model", config=tiny(epochs=1, encoder=str(tmp_path / "encoder")))
    shutil.rmtree(tmp_path / "encoder")
    assert len(found(Predictor.load((tmp_path / "model").rename(tmp_path / "moved")), pairs[:2])) == 2


@pytest.mark.parametrize("name", ["weights.safetensors", "tables.json", "tokenizer.json", "manifest.json"])
def test_a_damaged_model_is_a_message(model_folder, tmp_path, name):
    copy = shutil.copytree(model_folder, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes()[:100])
    with pytest.raises(UserError, match=r"is damaged|There is no model"):
        Predictor.load(copy)


def test_a_model_of_another_format_is_a_message(model_folder, tmp_path):
    manifest = json.loads((model_folder / "manifest.json").read_bytes())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(UserError, match="format 99"):
        Predictor.load(tmp_path)


def test_a_missing_parser_is_an_error_and_not_an_empty_channel(model_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MCGNN_PARSERS", str(tmp_path))
    with pytest.raises(UserError, match="zh_core_web_sm is not in"):
        Predictor.load(model_folder)


@pytest.mark.parametrize(
    ("change", "loads"),
    [
        ({"auto_map": {"AutoModel": "own.Model"}, "attn_implementation": "own"}, True),
        ({"model_type": "resnet"}, False),
        ({"hidden_size": 16}, False),
    ],
)
def test_a_manifest_cannot_bring_its_own_code_or_a_network_that_does_not_fit(model_folder, tmp_path, change, loads):
    copy = shutil.copytree(model_folder, tmp_path / "copy")
    manifest = json.loads((copy / "manifest.json").read_bytes())
    (copy / "manifest.json").write_text(json.dumps(manifest | {"encoder": manifest["encoder"] | change}))
    (copy / "own.py").write_text("raise SystemExit")
    if loads:
        assert "Pho" in Predictor.load(copy).labels
    else:
        with pytest.raises(UserError, match="is damaged"):
            Predictor.load(copy)
