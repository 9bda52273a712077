import json
from dataclasses import asdict, replace

import pytest
import torch
from safetensors.torch import load_file

from mcgnn import artifact
from mcgnn.config import PRESETS
from mcgnn.core.errors import UserError
from mcgnn.core.metrics import score
from mcgnn.core.pairs import Pair
from mcgnn.core.validation import validate
from mcgnn.inference import Predictor
from mcgnn.nn.geometric import use_geometric
from mcgnn.training import optimizer, train


class Killed(Exception):
    pass


def killed_at(step):
    def progress(stage, done, total):
        if stage == "Training" and done >= step:
            raise Killed

    return progress


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def predicted(folder, pairs):
    return [prediction.pair for prediction in Predictor.load(folder).predict(pairs)]


@pytest.fixture
def quick(tiny):
    return tiny(epochs=3, term_swap=0.5)


@pytest.mark.parametrize("name", sorted(PRESETS.keys() - {"cpu"}))
def test_every_preset_learns_its_training_pairs(tiny, pairs, tmp_path, name):
    few = sorted(pairs[:60], key=lambda pair: len(pair.zh))[:3]
    config = tiny(name, epochs=45, dropout=0.0, unit_dropout=0.0, learning_rate=0.01, encoder_learning_rate=0.005)
    train(few, [], tmp_path, config=config)
    found = predicted(tmp_path, few)
    for pair in found:
        validate(pair)
    scores = score(few, found)
    assert scores.spans.f1 > 0.8
    assert scores.link.f1 > 0.5


def test_the_folder_holds_a_manifest_and_safetensors_and_no_checkpoint(model_folder):
    names = {path.name for path in model_folder.iterdir()}
    assert names == {"LICENCES.txt", "manifest.json", "tables.json", "tokenizer.json", "weights.safetensors"}
    manifest = json.loads((model_folder / "manifest.json").read_bytes())
    assert manifest["format"] == 1
    assert "Pho" in manifest["labels"]
    assert manifest["report"]["curve"][-1]["loss"] < manifest["report"]["curve"][0]["loss"] / 2


def test_a_seed_repeats_a_run(quick, pairs, tmp_path):
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        train(pairs[:16], pairs[16:20], tmp_path / name, config=replace(quick, seed=seed))
    assert weights(tmp_path / "first") == weights(tmp_path / "again") != weights(tmp_path / "other")


@pytest.mark.parametrize("gap", [300, 0], ids=["from the end of an epoch", "from within an epoch"])
def test_a_killed_run_resumes_and_ends_as_if_it_had_not_been(quick, pairs, tmp_path, monkeypatch, gap):
    monkeypatch.setattr("mcgnn.training.checkpoint._LONGEST_GAP", gap)
    data = (pairs[:24], pairs[24:28])
    whole = train(*data, tmp_path / "whole", config=quick)
    with pytest.raises(Killed):
        train(*data, tmp_path / "cut", config=quick, progress=killed_at(5))
    with pytest.raises(UserError, match="has not finished"):
        Predictor.load(tmp_path / "cut")
    steps = []
    report = train(*data, tmp_path / "cut", config=quick, progress=lambda *now: steps.append(now))
    assert next(done for stage, done, _ in steps if stage == "Training") == (3 if gap else 5)
    assert report.resumed
    assert [epoch.loss for epoch in report.curve] == [epoch.loss for epoch in whole.curve]
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")


def test_a_finished_run_is_not_done_again(quick, pairs, tmp_path):
    report = train(pairs[:4], pairs[4:6], tmp_path, config=quick)
    assert train(pairs[:4], pairs[4:6], tmp_path, config=quick, progress=killed_at(0)) == report


def test_other_data_starts_afresh_and_the_old_model_serves_meanwhile(quick, pairs, tmp_path):
    train(pairs[:8], [], tmp_path, config=quick)
    before = predicted(tmp_path, pairs[:8])
    with pytest.raises(Killed):
        train(pairs[:16], [], tmp_path, config=quick, progress=killed_at(4))
    assert predicted(tmp_path, pairs[:8]) == before
    assert not train([pairs[0].with_spans([]), *pairs[1:16]], [], tmp_path, config=quick).resumed


def test_a_saved_model_reloads_to_the_same_predictions(tiny, pairs, tmp_path, monkeypatch):
    saved, save = [], artifact.save
    monkeypatch.setattr(artifact, "save", lambda model, *rest: (saved.append(model), save(model, *rest)))
    monkeypatch.setattr(artifact, "_LARGE", 1000)  # so that half precision is used, as in a real model
    train(pairs[:8], pairs[6:10], tmp_path, config=tiny(epochs=15, batch_size=4))
    texts = [replace(pair, spans=()) for pair in pairs[:20]]
    expected = saved[0].predict(texts)
    assert any(prediction.pair.links for prediction in expected)
    loaded = artifact.load(tmp_path)
    use_geometric(loaded.network)  # as in training: their equals sum in another order
    assert loaded.predict(texts) == expected


def test_no_dev_or_test_text_reaches_a_graph(tiny, pairs, marked, tmp_path):
    config = tiny("paper", epochs=1, semantic_threshold=0.2)
    dev = [marked("[龘靐||1]齉爩", "[zyzzyva||1] quux")] * 3 + pairs[50:60]
    train(pairs[:10], dev, tmp_path / "with", config=config)
    train(pairs[:10], [], tmp_path / "without", config=config)
    assert (tmp_path / "with/tables.json").read_bytes() == (tmp_path / "without/tables.json").read_bytes()
    assert weights(tmp_path / "with") == weights(tmp_path / "without")
    tensors = load_file(tmp_path / "with/weights.safetensors")
    assert len(tensors["graph.keys"])
    assert tensors["body.channels.semantic.vocabulary_neighbours"].any()

    model = artifact.load(tmp_path / "with")
    model.predict(dev)
    artifact.save(model, tmp_path / "after", {}, "")
    assert weights(tmp_path / "after") == weights(tmp_path / "with")


def test_training_stops_early_and_keeps_the_best_epoch(tiny, pairs, tmp_path):
    # Every dev term has a category that training lacks, so no epoch scores better than the first.
    dev = [
        pair.with_spans(replace(span, category="Other", align_id=None) for span in pair.spans) for pair in pairs[:30]
    ]
    report = train(pairs[:16], dev, tmp_path, config=tiny(patience=2))
    assert (len(report.curve), report.best_epoch) == (3, 1)


def test_a_small_corpus_gets_more_epochs_and_a_tiny_dev_set_chooses_none(tiny, pairs, tmp_path):
    report = train(pairs[:2], pairs[2:3], tmp_path, config=tiny(epochs=2, min_steps=7, patience=1))
    assert len(report.curve) == report.best_epoch == 7


def test_training_copes_with_what_a_new_user_has_and_reports_dropped_spans(tiny, marked, tmp_path):
    pairs = [
        marked("[主语||1]在前。", "The [subject||1] comes first.", id="plain"),
        marked("只有[宾语]", ""),
        marked("", "only an [ object ]"),
        marked(" ", "\n"),
        marked("[词||1]", "[morph||1]ology", id="cut"),
        marked("[韵|Pho|1]", "[rhyme|Pho|1]", id="retired"),
        marked("[动词||1]" + "很长的句子，" * 300, "[verb||1] " + "a long sentence, " * 300),
        marked("[" + "长" * 900 + "]", "long", id="huge"),
        Pair("没人看过", "unseen", labelled=False),
    ]
    stages = []
    report = train(
        pairs, [], tmp_path, config=tiny(epochs=1), labels=["Syn", "Sem"], progress=lambda *now: stages.append(now)
    )
    assert {(span.pair, span.reason) for span in report.dropped} == {
        ("cut", "it begins or ends inside a word"),
        ("retired", "its category Pho is not among the labels"),
        ("huge", "it is too long for a window"),
    }
    assert json.loads(json.dumps(asdict(report), allow_nan=False))["dev"] == {"zh": None, "en": None, "link": None}
    assert (report.train_pairs, Predictor.load(tmp_path).labels) == (8, ("Syn", "Sem"))
    (total,) = {total for stage, _, total in stages if stage == "Training"}
    assert [done for stage, done, _ in stages if stage == "Training"] == list(range(total + 1))


@pytest.mark.parametrize("pairs", [[], [Pair("主语", "subject")]])
def test_without_a_labelled_term_there_is_nothing_to_learn(tiny, pairs, tmp_path):
    with pytest.raises(UserError, match="nothing to learn"):
        train(pairs, [], tmp_path, config=tiny())


def test_other_files_in_the_folder_are_never_lost(tiny, pairs, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    train(pairs[:2], [], tmp_path, config=tiny("dictionary"))
    assert (tmp_path / "notes.txt").read_text() == "mine"
    (tmp_path / "manifest.json").write_text('{"name": "my web app"}')
    with pytest.raises(UserError, match="not a model's"):
        train(pairs[:2], [], tmp_path, config=tiny("dictionary"))


def test_running_out_of_gpu_memory_halves_the_batch(tiny, pairs, tmp_path, monkeypatch):
    sizes, loss, fits = [], optimizer.loss_of, 2

    def cramped(network, batch, chance):
        sizes.append(len(batch.examples))
        if sizes[-1] > fits:
            raise torch.OutOfMemoryError
        return loss(network, batch, chance)

    monkeypatch.setattr(optimizer, "loss_of", cramped)
    train(pairs[:8], [], tmp_path, config=tiny(epochs=2))
    assert sizes == [8, 4] + [2] * 8
    fits = 0
    with pytest.raises(UserError, match="too little free memory"):
        train(pairs[:8], [], tmp_path, config=tiny(epochs=1))


def test_weights_that_cannot_be_written_are_an_ordinary_file_error(tmp_path):
    with pytest.raises(OSError, match="could not be written"):
        artifact.write_tensors({"weight": torch.zeros(1)}, tmp_path / "no such folder" / "weights")
